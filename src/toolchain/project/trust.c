#include "toolchain/project/trust.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"

#include <string.h>

/* Each record has the file's path on a line, and then a line for each risk. */
static bool covers(const char *record, const char *path, const GPtrArray *risks)
{
    const char *list = after_prefix(record, path);
    if (!list || *list != '\n')
        return false;
    for (unsigned i = 0; i < risks->len; i++) {
        g_autofree char *line = g_strconcat("\n", risks->pdata[i], "\n", NULL);
        if (!strstr(list, line))
            return false;
    }
    return true;
}

bool trust_is_agreed(const char *path, const GPtrArray *risks, bool agrees)
{
    g_autofree char *folder = g_build_filename(g_get_user_config_dir(), "cupane", "trusted", NULL);
    g_autoptr(GPtrArray) records = path_glob(folder, "*");
    FOR_EACH(const char, name, records) {
        g_autoptr(GBytes) record = file_read(name, SOURCE_SIZE_LIMIT, NULL);
        if (record && covers(bytes_text(record), path, risks))
            return true;
    }
    if (!agrees)
        return false;
    g_autofree char *list = words_join(risks, "\n");
    g_autofree char *text = g_strconcat(path, "\n", list, "\n", NULL);
    g_autoptr(GBytes) content = bytes_from_text(text);
    g_autofree char *name = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, content);
    g_autofree char *record = g_build_filename(folder, name, NULL);
    file_replace(record, content, NULL);
    return true;
}
