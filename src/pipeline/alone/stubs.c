#include "pipeline/alone/stubs.h"

#include "base/file.h"
#include "base/words.h"

#include <string.h>

char *stubs_path(const Plan *plan, const char *folder)
{
    for (char **word = plan->compile; word[0] && word[1]; word++)
        if (g_str_equal(*word, "--stub_file_name"))
            return replace_all(word[1], PLAN_SCRATCH, folder);
    return NULL;
}

GPtrArray *stubs_read(const char *path)
{
    g_autoptr(GBytes) content = file_read(path, PRODUCT_SIZE_LIMIT, NULL);
    const char *text = bytes_text(content);
    if (!strstr(text, "__cudaRegisterBinary("))
        return NULL;
    /* Each is __cudaRegisterEntry(handle, function, SYMBOL, (threads)); the last comes first. */
    GPtrArray *symbols = words_new();
    for (const char *at = text; (at = strstr(at, "__cudaRegisterEntry(")); at++) {
        const char *comma = memrchr(at, ',', strcspn(at, ";"));
        const char *space = comma ? memrchr(at, ' ', comma - at) : NULL;
        if (space)
            g_ptr_array_insert(symbols, 0, g_strndup(space + 1, comma - space - 1));
    }
    return symbols;
}
