#include "analysis/parameters.h"

#include "analysis/attributes.h"
#include "base/words.h"
#include "listing/names/names.h"

#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_LINES = 40 };

static int nesting(char character)
{
    return (strchr("(<[{", character) != NULL) - (strchr(")>]}", character) != NULL);
}

/* The items of the list that begins after an opening bracket; none if it is never closed. */
static GPtrArray *split_list(const char *start)
{
    GPtrArray *items = words_new();
    int depth = 0;
    for (const char *at = start; *at; at++) {
        depth += nesting(*at);
        if (depth > 0 || (depth == 0 && *at != ','))
            continue;
        g_autofree char *item = g_strndup(start, at - start);
        GString *squeezed = g_string_new("");
        append_squeezed(squeezed, item);
        g_ptr_array_add(items, g_string_free(squeezed, FALSE));
        if (depth < 0)
            return items;
        start = at + 1;
    }
    g_ptr_array_set_size(items, 0);
    return items;
}

/* The last brackets of a demangled name hold the parameters. */
static GPtrArray *types_of(const char *name)
{
    const char *at = strrchr(name, ')');
    for (int depth = -1; at && at > name && depth < 0;)
        depth += nesting(*--at);
    return split_list(at ? at + 1 : "");
}

static GPtrArray *declarations_of(const Listing *listing, const Kernel *kernel)
{
    FrameId id = kernel_first_frame(kernel, listing->sources);
    unsigned first = sources_frame(listing->sources, id)->line;
    g_autoptr(GString) lines = g_string_new("");
    for (unsigned i = 0; id && i < SIGNATURE_LINES; i++)
        g_string_append_printf(lines, "%s\n",
                               text_line(frame_file(listing->sources, id)->text, first + i));
    g_autoptr(GRegex) comment = g_regex_new("//[^\n]*|/\\*.*?\\*/|\n", G_REGEX_DOTALL, 0, NULL);
    g_autofree char *code = g_regex_replace_literal(comment, lines->str, -1, 0, " ", 0, NULL);

    g_autofree char *name = name_identifier(kernel->symbol);
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    /* It must be the definition that begins on this line, with no preprocessor lines inside. */
    g_autofree char *pattern = g_strdup_printf("^[^;{#]*\\b%s *\\(([^;{#]*)\\{", escaped);
    g_auto(GStrv) parts = g_regex_split_simple(pattern, code, G_REGEX_RAW, 0);
    return split_list(parts && g_strv_length(parts) > 1 ? parts[1] : "");
}

bool has_parameter_of_type(const Kernel *kernel, const char *type)
{
    g_autoptr(GPtrArray) types = types_of(kernel->name);
    return words_contain(types, type);
}

/* "ld.param.u64 %rd1, [k_param_2+8]": the register, and the key of that place. */
static void note_load(GHashTable *loads, const char *text)
{
    const char *name = strchr(text, '%');
    const char *number = g_strrstr(text, "_param_");
    if (!name || !number)
        return;
    char *rest;
    unsigned ordinal = (unsigned)strtoul(number + strlen("_param_"), &rest, 10);
    unsigned within = *rest == '+' ? (unsigned)strtoul(rest + 1, NULL, 10) : 0;
    g_hash_table_insert(loads, g_strndup(name, strcspn(name, ",")), parameter_key(ordinal, within));
}

GHashTable *parameters_find_pointers(const Kernel *kernel)
{
    GHashTable *pointers = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) types = types_of(kernel->name);
    FOR_EACH(const char, type, types)
        if (g_regex_match_simple("\\*( ?(const|restrict|volatile))*$", type, G_REGEX_RAW, 0))
            g_hash_table_add(pointers, parameter_key(type_index, 0));
    if (!kernel->ptx_functions->len)
        return pointers;
    const PtxFunction *function = kernel->ptx_functions->pdata[0];
    g_autoptr(GHashTable) loads = string_table_new(NULL);
    for (uint32_t number = function->first; number <= function->last; number++) {
        const char *text = ptx_line(kernel->module->ptx, number)->text;
        const char *ordinal = strstr(text, "_param_");
        if (ordinal && strstr(text, ".ptr "))
            g_hash_table_add(
                pointers,
                parameter_key((unsigned)strtoul(ordinal + strlen("_param_"), NULL, 10), 0));
        else if (ordinal && strstr(text, "ld.param."))
            note_load(loads, text);
        const char *source = strstr(text, "cvta.to.global") ? strrchr(text, '%') : NULL;
        g_autofree char *name = source ? g_strndup(source, strcspn(source, ";")) : NULL;
        if (name && g_hash_table_contains(loads, name))
            g_hash_table_add(pointers, g_hash_table_lookup(loads, name));
    }
    return pointers;
}

char *parameter_describe(const Listing *listing, const Kernel *kernel, unsigned ordinal)
{
    g_autoptr(GPtrArray) declared = declarations_of(listing, kernel);
    g_autoptr(GPtrArray) types = types_of(kernel->name);
    /* A macro or a pack may stand for any number of parameters. */
    g_autofree char *all = words_join(declared, ",");
    bool is_certain = declared->len == kernel_parameter_count(kernel) && !strstr(all, "...");
    const GPtrArray *list = is_certain ? declared : types;
    return ordinal < list->len ? g_strdup(list->pdata[ordinal]) : NULL;
}
