#include "toolchain/locate.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"

#include <string.h>

static void add_list(GPtrArray *folders, const char *variable)
{
    g_autoptr(GPtrArray) listed = path_list_split(g_getenv(variable));
    words_extend(folders, listed);
}

static void add_matches(GPtrArray *folders, const char *root, const char *pattern)
{
    g_autoptr(GPtrArray) matches =
        root && g_path_is_absolute(root) ? path_glob(root, pattern) : words_new();
    words_extend(folders, matches);
}

/* NVIDIA's wheels, and the tools that Triton's wheel brings. */
static void add_wheels(GPtrArray *folders, const char *prefix)
{
    add_matches(folders, prefix, "lib/python3*/*-packages/nvidia/cu[1-9d]*");
    add_matches(folders, prefix, "lib/python3*/*-packages/triton/backends/nvidia");
}

static void add_hpc_sdk(GPtrArray *folders)
{
    add_matches(folders, g_getenv("NVHPC_ROOT"), "cuda");
    add_matches(folders, g_getenv("NVHPC_ROOT"), "cuda/[0-9]*");
    /* Its nvcc on PATH is a wrapper in compilers/bin. */
    for (unsigned i = 0, count = folders->len; i < count; i++)
        if (g_str_has_suffix(folders->pdata[i], "/compilers/bin"))
            add_matches(folders, folders->pdata[i], "../../cuda/[0-9]*");
    add_matches(folders, "/opt/nvidia/hpc_sdk", "Linux_*/*/cuda/[0-9]*");
}

static void add_usual_places(GPtrArray *folders)
{
    add_list(folders, "PATH");
    add_list(folders, "CUDA_HOME");
    add_list(folders, "CUDA_PATH");
    add_list(folders, "CONDA_PREFIX");
    words_add(folders, "/usr/local/cuda");
    add_matches(folders, "/usr/local", "cuda-*");
    words_add(folders, "/opt/cuda");
    add_hpc_sdk(folders);
    g_autofree char *user_prefix = g_build_filename(g_get_home_dir(), ".local", NULL);
    g_autofree char *python = g_find_program_in_path("python3");
    g_autofree char *python_bin = python ? g_path_get_dirname(python) : NULL;
    g_autofree char *python_prefix = python ? g_path_get_dirname(python_bin) : NULL;
    add_wheels(folders, g_getenv("VIRTUAL_ENV"));
    add_wheels(folders, g_getenv("CONDA_PREFIX"));
    add_wheels(folders, python_prefix);
    add_wheels(folders, user_prefix);
    if (*CONFIGURED_CUDA)
        words_add(folders, CONFIGURED_CUDA);
    add_matches(folders, g_get_user_data_dir(), "cupane/cuda");
}

GPtrArray *find_cuda_modules(void)
{
    g_autoptr(GPtrArray) roots = path_list_split(g_getenv("MODULEPATH"));
    GPtrArray *modules = words_new();
    for (const char *const *name =
             WORDS("[cC][uU][dD][aA]*", "*/[cC][uU][dD][aA]", "[nN][vV][hH][pP][cC]*");
         *name; name++) {
        for (unsigned i = 0; i < roots->len; i++) {
            g_autofree char *pattern = g_strconcat(*name, "/[0-9]*", NULL);
            g_autoptr(GPtrArray) found = path_glob(roots->pdata[i], pattern);
            for (unsigned j = 0; j < found->len; j++) {
                char *module = (char *)found->pdata[j] + strlen(roots->pdata[i]) + 1;
                if (g_str_has_suffix(module, ".lua"))
                    *strrchr(module, '.') = '\0';
                words_add_once(modules, module);
            }
        }
    }
    return modules;
}

char *find_installed_program(const char *name)
{
    if (strchr(name, '/'))
        return g_find_program_in_path(name);
    g_autoptr(GPtrArray) folders = path_list_split(g_getenv("PATH"));
    for (unsigned i = 0; i < folders->len; i++) {
        g_autofree char *program = g_build_filename(folders->pdata[i], name, NULL);
        if (file_is_program(program))
            return g_steal_pointer(&program);
    }
    return NULL;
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
    g_autoptr(GHashTable) seen = string_table_new(NULL);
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
