#include "pipeline/frontend/folder.h"

#include "base/file.h"
#include "base/path.h"
#include "base/walk.h"
#include "base/words.h"
#include "toolchain/filetype.h"

#include <string.h>

typedef struct {
    char *path;
    gint64 changed_at;
} Found;

static void found_clear(Found *found)
{
    g_free(found->path);
}

static int newest_first(const void *a, const void *b)
{
    gint64 first = ((const Found *)a)->changed_at, second = ((const Found *)b)->changed_at;
    return (first < second) - (first > second);
}

/* Libraries and programs only repeat what a build folder's objects have. */
static bool may_be_code(const char *name)
{
    return word_in(path_extension(name), WORDS(".cubin", ".fatbin", ".o"));
}

static bool has_gpu_code(const char *path)
{
    if (!g_str_has_suffix(path, ".o"))
        return g_str_has_suffix(path, ".fatbin") || file_is_cubin(path);
    g_autoptr(GBytes) content = file_map(path, NULL);
    size_t size = 0;
    const void *data = content ? g_bytes_get_data(content, &size) : NULL;
    return data && memmem(data, size, "fatbin", strlen("fatbin"));
}

GPtrArray *folder_list_code(const char *folder, GCancellable *cancel)
{
    g_autoptr(GPtrArray) names = walk_files(folder, may_be_code, cancel);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Found));
    g_array_set_clear_func(all, (GDestroyNotify)found_clear);
    FOR_EACH(const char, name, names) {
        /* What CMake built to get to know the compiler. */
        if (strstr(name, "CompilerIdCUDA/"))
            continue;
        Found found = {.path = g_build_filename(folder, name, NULL)};
        g_free(file_stamp(found.path, &found.changed_at));
        g_array_append_val(all, found);
    }
    g_array_sort(all, newest_first);
    GPtrArray *paths = words_new();
    FOR_EACH_VALUE(const Found, found, all)
        if (paths->len < MOST_FOLDER_FILES && has_gpu_code(found->path))
            words_add(paths, found->path);
    return paths;
}

void folder_watch(const char *folder, Inputs *inputs, GCancellable *cancel)
{
    /* Inductor's are the deepest: triton/0/HASH/NAME.cubin. */
    static const char *const patterns[] = {"*.cubin",   "*.fatbin",      "*.o",
                                           "*/*.cubin", "*/*.o",         "*/*/*.cubin",
                                           "*/*/*.o",   "*/*/*/*.cubin", "*/*/*/*.o"};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_autofree char *pattern = path_pattern(folder, patterns[i]);
        g_bytes_unref(inputs_add(inputs, NULL, pattern, INPUT_PATTERN));
    }
    /* A cache never changes a file, but a build does. */
    g_autoptr(GPtrArray) paths = folder_list_code(folder, cancel);
    FOR_EACH(const char, path, paths)
        if (paths->len < MOST_FOLDER_FILES / 10 || !g_str_has_suffix(path, ".cubin"))
            g_bytes_unref(inputs_add(inputs, NULL, path, INPUT_STAMPED));
}
