#include "analysis/memory/arrays.h"

#include "base/words.h"
#include "listing/names/names.h"

#include <stdlib.h>
#include <string.h>

struct SharedArrays {
    const Kernel *kernel;
    GPtrArray *all;
    GHashTable *by_name; /* of an array, or of a PTX register that points into one */
};

static void array_free(SharedArray *array)
{
    g_free(array->name);
    g_free(array);
}

/* Like ".shared .align 4 .b8 tile[4096];". Returns where the next may begin. */
static uint32_t read_declaration(SharedArrays *arrays, const char *text, GHashTable *used,
                                 uint32_t next)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("\\.shared +\\.align (\\d+) +\\.[a-z](\\d+) +([\\w$]+)(?:\\[(\\d*)\\])?",
                    G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(pattern, text, 0);
    enum { ALIGNMENT = 1, BITS, SYMBOL, COUNT };
    if (g_strv_length(parts) <= COUNT || !g_hash_table_contains(used, parts[SYMBOL]))
        return next;
    uint32_t alignment = MAX((uint32_t)strtoul(parts[ALIGNMENT], NULL, 10), 1);
    uint32_t count = MAX((uint32_t)strtoul(parts[COUNT], NULL, 10), 1);
    GString *name = g_string_new("");
    append_readable(name, parts[SYMBOL], (Readability){.demangle = true});
    SharedArray *array = g_new(SharedArray, 1);
    *array =
        (SharedArray){g_string_free(name, FALSE), (next + alignment - 1) / alignment * alignment};
    g_ptr_array_add(arrays->all, array);
    g_hash_table_insert(arrays->by_name, g_strdup(parts[SYMBOL]), array);
    return array->address + count * (uint32_t)strtoul(parts[BITS], NULL, 10) / 8;
}

/* The first array that the operands of a statement lead to. `result` is its first operand. */
static SharedArray *find_in_line(const SharedArrays *arrays, uint32_t line, char **result)
{
    Scanner scanner = ptx_scanner(arrays->kernel->module->ptx, line);
    for (Token token; scan_token(&scanner, &token);) {
        if (!scanner.in_operands || token.kind == TOKEN_PLAIN || token.kind == TOKEN_MODIFIER ||
            token.kind == TOKEN_OPCODE)
            continue;
        g_autofree char *name = g_strndup(token.start, token.length);
        SharedArray *array = g_hash_table_lookup(arrays->by_name, name);
        if (result && !*result)
            *result = g_steal_pointer(&name);
        else if (array)
            return array;
    }
    return NULL;
}

static void follow_pointers(SharedArrays *arrays, const PtxFunction *function)
{
    for (uint32_t line = function->first; line <= function->last; line++) {
        const char *text = ptx_line(arrays->kernel->module->ptx, line)->text;
        if (!opcode_in(text, "mov add sub mad cvt cvta xor or and selp"))
            continue;
        g_autofree char *result = NULL;
        SharedArray *array = find_in_line(arrays, line, &result);
        if (array)
            g_hash_table_insert(arrays->by_name, g_steal_pointer(&result), array);
    }
}

SharedArrays *shared_arrays_new(const Kernel *kernel)
{
    enum { FIRST_SM_TO_RESERVE = 90, RESERVED_BYTES = 1024 };
    SharedArrays *arrays = g_new(SharedArrays, 1);
    *arrays = (SharedArrays){.kernel = kernel,
                             .all = g_ptr_array_new_with_free_func((GDestroyNotify)array_free),
                             .by_name = string_table_new(NULL)};
    if (!kernel->ptx_functions->len)
        return arrays;
    const Ptx *ptx = kernel->module->ptx;
    const PtxFunction *function = kernel->ptx_functions->pdata[0];
    g_autoptr(GHashTable) used = string_table_new(NULL);
    ptx_collect_names(ptx, function, used);
    uint32_t next = kernel->module->cubin->sm >= FIRST_SM_TO_RESERVE ? RESERVED_BYTES : 0;
    /* The dynamic arrays come last, and all at one place. */
    for (int is_dynamic = 0; is_dynamic <= 1; is_dynamic++) {
        for (uint32_t line = 1; line <= function->last; line++) {
            const PtxLine *each = ptx_line(ptx, line);
            if (each->kind != PTX_DIRECTIVE || !strstr(each->text, ".shared ") ||
                (strstr(each->text, ".extern") != NULL) != is_dynamic)
                continue;
            uint32_t end = read_declaration(arrays, each->text, used, next);
            next = is_dynamic ? next : end;
        }
    }
    /* Twice, for what a loop carries round. */
    follow_pointers(arrays, function);
    follow_pointers(arrays, function);
    return arrays;
}

void shared_arrays_free(SharedArrays *arrays)
{
    g_ptr_array_unref(arrays->all);
    g_hash_table_unref(arrays->by_name);
    g_free(arrays);
}

const SharedArray *shared_array_of(const SharedArrays *arrays, uint32_t instruction)
{
    if (arrays->all->len == 1)
        return arrays->all->pdata[0];
    uint32_t line = kernel_instruction(arrays->kernel, instruction)->ptx_line;
    return arrays->all->len ? find_in_line(arrays, line, NULL) : NULL;
}
