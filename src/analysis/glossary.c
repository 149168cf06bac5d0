#include "analysis/glossary.h"

#include <string.h>

static GHashTable *index_of(Glossary *glossary)
{
    if (g_once_init_enter(&glossary->index)) {
        GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
        for (const Term *term = glossary->terms; term->names; term++) {
            g_autofree char **names = g_strsplit(term->names, " ", -1);
            for (char **name = names; *name; name++)
                g_hash_table_insert(index, *name, (Term *)term);
        }
        g_once_init_leave(&glossary->index, index);
    }
    return glossary->index;
}

const Term *glossary_find(Glossary *glossary, const Token *opcode, Token name)
{
    char key[64];
    size_t skip = opcode ? opcode->length : 0;
    if (skip + name.length >= sizeof key)
        return NULL;
    memcpy(key, opcode ? opcode->start : "", skip);
    memcpy(key + skip, name.start, name.length);
    key[skip + name.length] = '\0';
    const Term *term = g_hash_table_lookup(index_of(glossary), key);
    return term || !skip ? term : g_hash_table_lookup(index_of(glossary), key + skip);
}
