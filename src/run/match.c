#include "run/match.h"

#include "listing/names/names.h"

#include <string.h>

bool kernel_answers_to(const Kernel *kernel, const char *name)
{
    if (g_str_equal(name, kernel->symbol))
        return true;
    g_autofree char *full = name_full(name);
    if (!g_str_equal(full, name))
        return g_str_equal(full, kernel->name);
    g_autofree char *identifier = name_identifier(kernel->symbol);
    if (!strstr(name, identifier))
        return false;
    /* "void <unnamed>::scale<(int)4>(float *)" has the identifier "scale". */
    g_autofree char *escaped = g_regex_escape_string(identifier, -1);
    g_autofree char *pattern = g_strdup_printf("^(?:void )?(?:[\\w<>]+::)*%s(?:[<(]|$)", escaped);
    return g_regex_match_simple(pattern, name, G_REGEX_RAW, 0);
}

static void skip_relocated(const CubinSection *code, bool *is_skipped, size_t count)
{
    for (unsigned i = 0; code->relocations && i < code->relocations->len; i++) {
        uint64_t index =
            g_array_index(code->relocations, CubinRelocation, i).offset / SASS_INSTRUCTION_BYTES;
        if (index < count)
            is_skipped[index] = true;
    }
}

bool kernels_have_same_bits(const Kernel *a, const Kernel *b)
{
    if (!g_str_equal(a->name, b->name) || !a->code || !b->code || !a->code->data ||
        !b->code->data || a->code->size != b->code->size)
        return false;
    size_t count = a->code->size / SASS_INSTRUCTION_BYTES;
    g_autofree bool *is_skipped = g_new0(bool, count + 1);
    skip_relocated(a->code, is_skipped, count);
    skip_relocated(b->code, is_skipped, count);
    for (size_t i = 0; i < count; i++)
        if (!is_skipped[i] &&
            memcmp(a->code->data + i * SASS_INSTRUCTION_BYTES,
                   b->code->data + i * SASS_INSTRUCTION_BYTES, SASS_INSTRUCTION_BYTES) != 0)
            return false;
    return true;
}
