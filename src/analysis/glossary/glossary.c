#include "analysis/glossary/glossary.h"

#include <string.h>

const void *row_named(GHashTable **index, const void *rows, size_t row_size, Token name)
{
    if (g_once_init_enter(index)) {
        GHashTable *filled = g_hash_table_new(g_str_hash, g_str_equal);
        for (const char *row = rows; *(char *const *)row; row += row_size) {
            g_autofree char **names = g_strsplit(*(char *const *)row, " ", -1);
            for (char **each = names; *each; each++)
                g_hash_table_insert(filled, *each, (char *)row);
        }
        g_once_init_leave(index, filled);
    }
    char key[64];
    g_strlcpy(key, name.start, MIN(name.length + 1, sizeof key));
    return g_hash_table_lookup(*index, key);
}

const Term *glossary_find(Glossary *glossary, const Token *opcode, Token name)
{
    g_autofree char *own = opcode ? g_strdup_printf("%.*s%.*s", (int)opcode->length, opcode->start,
                                                    (int)name.length, name.start)
                                  : NULL;
    const Term *term =
        own ? glossary_find(glossary, NULL, (Token){.start = own, .length = strlen(own)}) : NULL;
    return term ? term : row_named(&glossary->index, glossary->terms, sizeof *term, name);
}
