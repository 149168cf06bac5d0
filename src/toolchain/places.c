#include "toolchain/places.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"

#include <glob.h>
#include <string.h>

static void add_list(GPtrArray *folders, const char *variable)
{
    const char *list = g_getenv(variable);
    g_auto(GStrv) items = g_strsplit(list ? list : "", ":", -1);
    for (char **item = items; *item; item++)
        if (g_path_is_absolute(*item)) /* a relative one would run a cloned repository's nvcc */
            words_add(folders, *item);
}

static int newest_version_first(const void *a, const void *b)
{
    return strverscmp(*(char *const *)b, *(char *const *)a);
}

static void add_matches(GPtrArray *folders, const char *root, const char *pattern)
{
    if (!root || !*root)
        return;
    g_autofree char *full = g_build_filename(root, pattern, NULL);
    glob_t matches;
    if (glob(full, GLOB_NOSORT | GLOB_ONLYDIR, NULL, &matches) != 0)
        return;
    qsort(matches.gl_pathv, matches.gl_pathc, sizeof(char *), newest_version_first);
    words_add_all(folders, matches.gl_pathv);
    globfree(&matches);
}

static void add_usual_places(GPtrArray *folders)
{
    add_list(folders, "PATH");
    add_list(folders, "CUDA_HOME");
    add_list(folders, "CUDA_PATH");
    words_add(folders, "/usr/local/cuda");
    add_matches(folders, "/usr/local", "cuda-*");
    words_add(folders, "/opt/cuda");
    add_list(folders, "CONDA_PREFIX");
    if (*CONFIGURED_CUDA)
        words_add(folders, CONFIGURED_CUDA);
    add_matches(folders, g_get_user_data_dir(), "cupane/cuda");
}

char *find_program_in(const char *folder, const char *name)
{
    for (const char *const *below = WORDS("", "bin"); *below; below++) {
        g_autofree char *path = g_build_filename(folder, *below, name, NULL);
        if (file_is_program(path))
            return path_normalise(path, NULL);
    }
    return NULL;
}

GPtrArray *find_cuda_programs(const char *name)
{
    g_autoptr(GPtrArray) folders = words_new();
    if (g_getenv("CUPANE_CUDA_PATH"))
        add_list(folders, "CUPANE_CUDA_PATH");
    else
        add_usual_places(folders);

    GPtrArray *programs = words_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < folders->len; i++) {
        g_autofree char *program = find_program_in(folders->pdata[i], name);
        if (!program)
            continue;
        char *real = path_resolve(program, NULL);
        /* ccache puts links under the compiler's name on PATH. */
        bool is_launcher = g_str_has_suffix(real, "ccache");
        if (g_hash_table_add(seen, real) && !is_launcher)
            words_add(programs, program);
    }
    return programs;
}
