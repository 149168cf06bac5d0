#include "toolchain/installed.h"

#include "base/file.h"
#include "base/path.h"
#include "toolchain/locate.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Such as g++, clang++-19 and x86_64-conda-linux-gnu-c++. */
#define COMPILER_NAME                                                                              \
    "^([\\w.]+-)*(nvcc|gcc|g\\+\\+|cc|c\\+\\+|CC|clang|clang\\+\\+|nvc\\+\\+|icpx|icpc|mpicc|"     \
    "mpicxx)(-[0-9.]+)?\\z"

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

/* Whether a folder is on PATH, or has an nvcc which cupane would find by itself. */
static bool is_chosen_by_user(const char *folder)
{
    g_autoptr(GPtrArray) folders = path_list_split(g_getenv("PATH"));
    g_autoptr(GPtrArray) compilers = find_cuda_programs("nvcc");
    for (unsigned i = 0; i < compilers->len; i++) {
        g_autofree char *real = path_resolve(compilers->pdata[i], NULL);
        g_ptr_array_add(folders, g_path_get_dirname(compilers->pdata[i]));
        g_ptr_array_add(folders, g_path_get_dirname(real));
    }
    for (unsigned i = 0; i < folders->len; i++) {
        g_autofree char *tidy = path_tidy(folders->pdata[i]);
        g_autofree char *real = path_resolve(folders->pdata[i], NULL);
        if (g_str_equal(folder, tidy) || g_str_equal(folder, real))
            return true;
    }
    return false;
}

/* A cluster keeps its software anywhere, but only its administrator can put it there. */
static bool is_administrators(const char *path)
{
    struct stat status;
    if (geteuid() == 0 || stat(path, &status) != 0 || status.st_uid != 0 ||
        status.st_mode & S_IWOTH)
        return false;
    g_autofree char *parent = g_path_get_dirname(path);
    return g_str_equal(parent, path) || is_administrators(parent);
}

/* Where a project ends is a guess, so this takes all that came with the source: a folder in the
 * home, or one like /opt/app or /scratch/user. */
static char *surroundings_of(const char *source)
{
    g_autofree char *home = path_resolve(g_get_home_dir(), NULL);
    const char *below_home = g_str_equal(home, "/") ? NULL : path_below(source, home);
    const char *last = below_home ? below_home : strchr(source + 1, '/');
    const char *end = last && *last ? strchr(last + 1, '/') : NULL;
    return end ? g_strndup(source, end - source) : g_path_get_dirname(source);
}

static bool is_system_path(const char *real)
{
    g_autofree char *local = path_resolve(".local", g_get_home_dir());
    if (path_below(real, "/usr/src"))
        return false;
    return path_below(real, "/usr") || path_below(real, "/opt") || path_below(real, local) ||
           is_administrators(real);
}

bool is_installed_compiler(const char *named, const char *usual, const char *source)
{
    if (!strchr(named, '/'))
        return g_regex_match_simple(COMPILER_NAME, named, G_REGEX_RAW, 0);
    /* Paths such as /proc/self/cwd lead elsewhere for the compiler than they do here. */
    if (!g_path_is_absolute(named) || strstr(named, "/proc/") || strstr(named, "/dev/"))
        return false;
    bool is_folder = g_file_test(named, G_FILE_TEST_IS_DIR);
    g_autofree char *program = is_folder ? find_program_in(named, usual) : g_strdup(named);
    if (!program)
        program = g_build_filename(named, usual, NULL);
    if (!g_regex_match_simple(COMPILER_NAME, path_name(program), G_REGEX_RAW, 0))
        return false;

    /* A compiler looks for its parts beside the name that it is called by. */
    g_autofree char *folder = g_path_get_dirname(program);
    g_autofree char *real_folder = path_resolve(folder, NULL);
    g_autofree char *real = path_resolve(program, NULL);
    if (is_chosen_by_user(folder))
        return true;
    g_autofree char *project = surroundings_of(source);
    g_autofree char *tidy = path_tidy(program);
    if (path_below(tidy, project))
        return false;
    if (is_chosen_by_user(real_folder))
        return true;
    return !path_below(real_folder, project) && !path_below(real, project) &&
           is_system_path(real_folder) && is_system_path(real);
}
