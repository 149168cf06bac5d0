#include "listing/resources/dynamic.h"

#include "base/words.h"

#include <string.h>

enum { DYNAMIC_ALIGNMENT = 16 };

/* The names in declarations like ".extern .shared .align 16 .b8 tile[];". */
static GPtrArray *declared_names(const Ptx *ptx)
{
    GPtrArray *names = words_new();
    for (uint32_t number = 1; number < ptx->lines->len; number++) {
        const PtxLine *line = ptx_line(ptx, number);
        const char *end = line->kind == PTX_DIRECTIVE ? strstr(line->text, "[]") : NULL;
        if (!end || !strstr(line->text, ".shared"))
            continue;
        const char *start = end;
        while (start > line->text && !g_ascii_isspace(start[-1]))
            start--;
        g_ptr_array_add(names, g_strndup(start, (size_t)(end - start)));
    }
    return names;
}

/* An address can also be a mere number: a kernel with no shared memory of its own then uses the
 * dynamic. */
static bool ptx_uses(const Kernel *kernel, const GPtrArray *names)
{
    const Ptx *ptx = kernel->module->ptx;
    bool has_none = kernel->is_entry && !kernel->resources[RESOURCE_SHARED_BYTES] &&
                    kernel->bounds[RESOURCE_SHARED_BYTES] == EXACTLY;
    g_autoptr(GArray) numbers = kernel_ptx_lines(kernel);
    FOR_EACH_VALUE(const uint32_t, number, numbers) {
        const char *text = ptx_line(ptx, *number)->text;
        if (has_none && strstr(text, ".shared") && strchr(text, '[') &&
            has_modifier(text, ".shared .shared::cta .shared::cluster"))
            return true;
        FOR_EACH(const char, name, names)
            if (ptx_line_mentions(ptx, *number, name))
                return true;
    }
    return false;
}

static bool has_instruction(const Kernel *kernel, const char *opcodes, const char *operand)
{
    for (uint32_t i = 0; i < kernel->length; i++) {
        const char *text = kernel_instruction(kernel, i)->text;
        if (opcode_in(text, opcodes) || (operand && strstr(text, operand)))
            return true;
    }
    return false;
}

/* Where any kernel has dynamic shared memory, ptxas gives all of them a shared section. nvlink,
 * which leaves .nv_debug.shared behind, gives one only to those that need it. */
static bool rules_out_dynamic(const Cubin *cubin)
{
    if (cubin_section(cubin, ".nv_debug.shared", ""))
        return false;
    FOR_EACH_VALUE(const CubinSymbol, symbol, cubin->symbols)
        if (symbol->is_entry && !cubin_section(cubin, ".nv.shared.", symbol->name))
            return true;
    return false;
}

/* A linked cubin does not say. Dynamic memory follows the static, which is aligned for it. */
static bool code_may_use(const Kernel *kernel, bool is_ruled_out)
{
    const CubinSection *shared =
        cubin_section(kernel->module->cubin, ".nv.shared.", kernel->symbol);
    const char *accesses = "LDS STS ATOMS LDSM STSM LDGSTS UBLKCP UTMALDG UTMASTG";
    /* After QSPC, an access is only one case of a generic one. */
    if (kernel->is_entry && !kernel->resources[RESOURCE_SHARED_BYTES] &&
        has_instruction(kernel, accesses, NULL) && !has_instruction(kernel, "QSPC", NULL))
        return true;
    if (is_ruled_out || !shared || shared->alignment < DYNAMIC_ALIGNMENT)
        return false;
    return !kernel->length || has_instruction(kernel, accesses, "SR_SWIN");
}

/* Shared variables that are not the kernel's own get their room from the linker. */
static void read_relocations(Kernel *kernel)
{
    const GArray *relocations = kernel->code ? kernel->code->relocations : NULL;
    const CubinSection *own = cubin_section(kernel->module->cubin, ".nv.shared.", kernel->symbol);
    for (unsigned i = 0; relocations && i < relocations->len; i++) {
        const CubinSymbol *symbol = g_array_index(relocations, CubinRelocation, i).symbol;
        if (symbol->is_shared && !symbol->section && !symbol->size)
            kernel->uses_dynamic_shared = true;
        else if (symbol->is_shared && !(own && own->index == symbol->section))
            kernel->bounds[RESOURCE_SHARED_BYTES] = AT_LEAST;
    }
}

void dynamic_shared_mark(GHashTable *kernels, const Module *module)
{
    const Cubin *cubin = module->cubin;
    g_autoptr(GPtrArray) names = declared_names(module->ptx);
    bool is_ruled_out = !cubin || rules_out_dynamic(cubin);
    GHashTableIter each;
    g_hash_table_iter_init(&each, kernels);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        Kernel *kernel = value;
        if (cubin && cubin->is_relocatable)
            read_relocations(kernel);
        else if (!kernel->ptx_functions->len)
            kernel->uses_dynamic_shared = code_may_use(kernel, is_ruled_out);
        kernel->uses_dynamic_shared |= ptx_uses(kernel, names);
    }
}
