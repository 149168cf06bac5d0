#include "pipeline/alone/stubs.h"

#include "base/file.h"
#include "base/words.h"

#include <string.h>

#define STUB "__device_stub__Z"
/* Its arguments are a handle, the function, its symbol, and its launch bound in brackets. */
#define REGISTER "__cudaRegisterEntry("

char *stubs_path(const Plan *plan, const char *folder)
{
    for (char **word = plan->compile; word[0] && word[1]; word++)
        if (g_str_equal(*word, "--stub_file_name"))
            return replace_all(word[1], PLAN_SCRATCH, folder);
    return NULL;
}

/* Each stub is named after its kernel, but mangled even where that is extern "C". */
static GPtrArray *read_stub_names(const char *text, const char *end)
{
    GPtrArray *symbols = words_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const char *at = text; (at = memmem(at, end - at, STUB, strlen(STUB)));) {
        at += strlen(STUB) - strlen("_Z");
        g_autofree char *symbol = g_strndup(at, strcspn(at, "( "));
        if (g_hash_table_contains(seen, symbol))
            continue;
        g_hash_table_add(seen, symbol);
        g_ptr_array_add(symbols, g_steal_pointer(&symbol));
    }
    return symbols;
}

GPtrArray *stubs_read(const char *path)
{
    g_autoptr(GBytes) content = file_read(path, PRODUCT_SIZE_LIMIT, NULL);
    const char *at = strstr(bytes_text(content), REGISTER);
    if (!at)
        return NULL;
    GPtrArray *symbols = read_stub_names(bytes_text(content), at);
    /* These have the true symbols, the last kernel's first. But cicc keeps the end of the file in
     * its buffer until it exits. */
    for (unsigned i = symbols->len; i-- > 0 && at && strchr(at, ';');
         at = strstr(at + 1, REGISTER)) {
        const char *comma = memrchr(at, ',', strcspn(at, ";"));
        const char *space = comma ? memrchr(at, ' ', comma - at) : NULL;
        if (!space)
            break;
        g_free(symbols->pdata[i]);
        symbols->pdata[i] = g_strndup(space + 1, comma - space - 1);
    }
    return symbols;
}
