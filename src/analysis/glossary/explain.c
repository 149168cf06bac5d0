#include "analysis/glossary/explain.h"

#include "analysis/attributes.h"
#include "analysis/glossary/glossary.h"
#include "analysis/glossary/mma.h"
#include "analysis/parameters.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>

static const char *driver_constant(const Kernel *kernel, uint32_t offset)
{
    static const char *const names[DRIVER_CONSTANTS] = {
        "blockDim.x", "blockDim.y", "blockDim.z",           "gridDim.x",
        "gridDim.y",  "gridDim.z",  "the top of the stack", "the descriptor of global memory"};
    int which = driver_constant_at(kernel, offset);
    return which < 0 ? NULL : names[which];
}

static void add_constants(GPtrArray *parts, const Listing *listing, const Kernel *kernel,
                          const char *text)
{
    enum { TYPE_LENGTH_LIMIT = 60 };
    for (const char *at = text; kernel->module->cubin && (at = strstr(at, "c[0x0][")); at++) {
        const char *inside = at + strlen("c[0x0][");
        if (!g_ascii_isdigit(*inside) && !after_prefix(inside, "RZ]") &&
            !after_prefix(inside, "URZ]"))
            continue;
        uint32_t offset = (uint32_t)strtoul(inside, NULL, 16);
        unsigned ordinal, within;
        const char *known = driver_constant(kernel, offset);
        if (kernel_parameter_at(kernel, offset, &ordinal, &within)) {
            g_autofree char *type = parameter_describe(listing, kernel, ordinal);
            GString *part = g_string_new("");
            g_string_printf(part, "c[0x0][0x%x] is parameter %u", offset, ordinal + 1);
            if (type && strlen(type) <= TYPE_LENGTH_LIMIT)
                g_string_append_printf(part, " (%s)", type);
            if (within)
                g_string_append_printf(part, " from byte %u", within);
            g_ptr_array_add(parts, g_string_free(part, FALSE));
        } else if (known) {
            words_add_printf(parts, "c[0x0][0x%x] is %s", offset, known);
        }
    }
}

static GPtrArray *explain(const char *text, Glossary *opcodes, Glossary *modifiers)
{
    GPtrArray *parts = words_new();
    Token opcode = scan_opcode(text);
    const Term *term = glossary_find(opcodes, NULL, opcode);
    if (!term)
        return parts;
    words_add_printf(parts, "%.*s: %s", (int)opcode.length, opcode.start, term->meaning);
    Scanner scanner = scan_after(opcode);
    bool is_on_opcode = true;
    for (Token token; scan_token(&scanner, &token) && scanner.in_operands;) {
        is_on_opcode &= token.kind == TOKEN_MODIFIER;
        /* On a barrier, these mean something else; see mma.c. */
        if (token_is(opcode, "SYNCS"))
            break;
        term = is_on_opcode || token_is(token, ".reuse")
                   ? glossary_find(modifiers, &opcode, token)
                   : glossary_find(&special_registers, NULL, token);
        if (!term)
            continue;
        g_autofree char *part =
            g_strdup_printf("%.*s %s%s", (int)token.length, token.start,
                            token.kind == TOKEN_MODIFIER ? "" : "is ", term->meaning);
        words_add_once(parts, part);
    }
    return parts;
}

char *explain_sass(const Listing *listing, const Kernel *kernel, uint32_t index)
{
    const char *text = kernel_instruction(kernel, index)->text;
    g_autoptr(GPtrArray) parts = explain(text, &sass_opcodes, &sass_modifiers);
    mma_explain(parts, text);
    add_constants(parts, listing, kernel, text);
    return words_join(parts, "; ");
}

char *explain_ptx(const char *text)
{
    g_autoptr(GPtrArray) parts = explain(text, &ptx_opcodes, &ptx_modifiers);
    return words_join(parts, "; ");
}

char *explain_ptx_line(const Ptx *ptx, uint32_t number)
{
    const PtxLine *line = ptx_line(ptx, number);
    return explain_ptx(line->kind == PTX_INSTRUCTION && line->statement == number ? line->text
                                                                                  : "");
}
