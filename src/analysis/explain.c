#include "analysis/explain.h"

#include "analysis/attributes.h"
#include "analysis/glossary.h"
#include "analysis/parameters.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>

enum { DRIVER_CONSTANTS = 8, ABSENT = -1 };

/* What the driver puts ahead of the parameters, in the order of the names below. */
static const struct {
    unsigned first_sm, last_sm;
    int64_t offsets[DRIVER_CONSTANTS];
} driver_layouts[] = {
    {50, 62, {0x8, 0xc, 0x10, 0x14, 0x18, 0x1c, 0x20, ABSENT}},
    {70, 75, {0x0, 0x4, 0x8, 0xc, 0x10, 0x14, 0x28, ABSENT}},
    {80, 89, {0x0, 0x4, 0x8, 0xc, 0x10, 0x14, 0x28, 0x118}},
    {90, 90, {0x0, 0x4, 0x8, 0xc, 0x10, 0x14, 0x28, 0x208}},
    {100, 121, {0x360, 0x364, 0x368, 0x370, 0x374, 0x378, 0x37c, 0x358}},
};

static const char *driver_constant(unsigned sm, uint32_t offset)
{
    static const char *const names[DRIVER_CONSTANTS] = {
        "blockDim.x", "blockDim.y", "blockDim.z",           "gridDim.x",
        "gridDim.y",  "gridDim.z",  "the top of the stack", "the descriptor of global memory"};
    for (size_t row = 0; row < G_N_ELEMENTS(driver_layouts); row++) {
        if (sm < driver_layouts[row].first_sm || sm > driver_layouts[row].last_sm)
            continue;
        for (size_t i = 0; i < DRIVER_CONSTANTS; i++)
            if (driver_layouts[row].offsets[i] == offset)
                return names[i];
    }
    return NULL;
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
        const char *known = driver_constant(kernel->module->cubin->sm, offset);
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
