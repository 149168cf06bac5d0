#include "toolchain/project/launches.h"

#include "base/path.h"
#include "base/words.h"

#include <string.h>

char *launches_path(const char *script)
{
    g_autofree char *real = path_resolve(script, NULL);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, real, -1);
    return g_build_filename(g_get_user_data_dir(), "cupane", "launches", name, NULL);
}

Launches launches_parse(GBytes *content)
{
    Launches launches = {.instances = words_new()};
    g_auto(GStrv) lines = g_strsplit(bytes_text(content), "\n", -1);
    for (unsigned i = 0; lines[i]; i++) {
        if (i == 1 && *lines[i])
            launches.arch = g_strdup(lines[i]);
        else if (i > 1 && strchr(lines[i], '<'))
            words_add(launches.instances, lines[i]);
    }
    return launches;
}

void launches_clear(Launches *launches)
{
    g_free(launches->arch);
    g_clear_pointer(&launches->instances, g_ptr_array_unref);
}

static bool has_same_kernel(const GPtrArray *instances, const char *other)
{
    FOR_EACH(const char, instance, instances)
        if (strncmp(instance, other, strcspn(other, "<") + 1) == 0)
            return true;
    return false;
}

bool launches_remember(const char *script, const char *arch, const GPtrArray *instances,
                       GError **error)
{
    g_autofree char *path = launches_path(script);
    g_autoptr(GBytes) before = file_read(path, SOURCE_SIZE_LIMIT, NULL);
    g_auto(Launches) earlier = launches_parse(before);
    g_autoptr(GPtrArray) lines = words_new();
    g_ptr_array_add(lines, g_strdelimit(g_strdup(script), "\n", ' '));
    const char *known_arch = arch ? arch : earlier.arch;
    words_add(lines, known_arch ? known_arch : "");
    FOR_EACH(const char, instance, earlier.instances)
        if (!has_same_kernel(instances, instance))
            words_add(lines, instance);
    FOR_EACH(const char, instance, instances)
        words_add_once(lines, instance);
    words_add(lines, "");
    g_autofree char *text = words_join(lines, "\n");
    g_autoptr(GBytes) content = bytes_from_text(text);
    return file_replace(path, content, error);
}
