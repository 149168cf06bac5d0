#include "toolchain/toolkit.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/words.h"
#include "toolchain/places.h"

#include <stdlib.h>
#include <string.h>

enum { QUERY_TIME_LIMIT_MS = 30000 };

static GBytes *ask(const char *program, const char *option, GError **error)
{
    Command command = {WORDS(program, option), .time_limit_ms = QUERY_TIME_LIMIT_MS};
    return process_capture(&command, NULL, error);
}

char *cuda_program_version(const char *program, GError **error)
{
    g_autoptr(GBytes) answer = ask(program, "--version", error);
    if (!answer) {
        g_prefix_error(error, "%s does not run: ", program);
        return NULL;
    }
    const char *release = strstr(bytes_text(answer), "release ");
    if (!release) {
        fail(error, "%s does not tell its CUDA release", program);
        return NULL;
    }
    release += strlen("release ");
    return g_strndup(release, strspn(release, "0123456789."));
}

/* nvcc looks for the rest of the toolkit beside the name it was called by. */
static char *behind_link(const char *compiler)
{
    g_autofree char *profile = g_strconcat(compiler, ".profile", NULL);
    return g_file_test(profile, G_FILE_TEST_EXISTS) ? g_strdup(compiler)
                                                    : path_resolve(compiler, NULL);
}

static char *find_compiler(const char *folder, GError **error)
{
    if (folder) {
        g_autofree char *compiler = file_is_program(folder) ? path_normalise(folder, NULL)
                                                            : find_program_in(folder, "nvcc");
        if (!compiler)
            fail(error, "no nvcc in %s or its bin folder; --cuda takes a toolkit's folder", folder);
        return compiler ? behind_link(compiler) : NULL;
    }
    g_autoptr(GPtrArray) compilers = find_cuda_programs("nvcc");
    if (compilers->len)
        return behind_link(compilers->pdata[0]);
    fail(error, "no nvcc found; load your site's CUDA module, name a toolkit with --cuda DIR, "
                "or run `cupane doctor` for more");
    return NULL;
}

/* The compiler's own comes first, then those at least as new, which know all its instructions. */
static char **find_disassemblers(const Toolkit *toolkit)
{
    g_autoptr(GPtrArray) ranked = words_new();
    g_autofree char *folder = g_path_get_dirname(toolkit->compiler);
    g_autofree char *own = find_program_in(folder, "nvdisasm");
    if (own)
        words_add(ranked, own);

    g_autoptr(GPtrArray) others = find_cuda_programs("nvdisasm");
    for (unsigned i = 0; !own && others->len > 1 && i < others->len; i++) {
        g_autofree char *version = cuda_program_version(others->pdata[i], NULL);
        if (version && strverscmp(version, toolkit->version) >= 0)
            words_add(ranked, others->pdata[i]);
    }
    for (unsigned i = 0; i < others->len; i++)
        words_add_once(ranked, others->pdata[i]);
    return words_to_strv(ranked);
}

const Toolkit *toolkit_find(const char *folder, GError **error)
{
    static GMutex lock;
    static GHashTable *known;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    if (!known)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    Toolkit *toolkit = g_hash_table_lookup(known, folder ? folder : "");
    if (toolkit)
        return toolkit;

    g_autofree char *compiler = find_compiler(folder, error);
    char *version = compiler ? cuda_program_version(compiler, error) : NULL;
    if (!version)
        return NULL;
    toolkit = g_new(Toolkit, 1);
    *toolkit = (Toolkit){.compiler = g_steal_pointer(&compiler), .version = version};
    toolkit->disassemblers = find_disassemblers(toolkit);
    g_hash_table_insert(known, g_strdup(folder ? folder : ""), toolkit);
    return toolkit;
}

static int oldest_first(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

char **toolkit_architectures(const Toolkit *toolkit)
{
    /* --list-gpu-code leaves out the forms like sm_90a. */
    g_autoptr(GBytes) help = ask(toolkit->compiler, "--help", NULL);
    g_autoptr(GRegex) pattern = g_regex_new("'(sm_[0-9]+[af]?)'", 0, 0, NULL);
    const char *allowed = g_strrstr(bytes_text(help), "--gpu-code <");
    g_autoptr(GPtrArray) names = words_new();
    g_autoptr(GMatchInfo) match = NULL;
    allowed = allowed ? strstr(allowed, "Allowed values") : NULL;
    g_autofree char *list = allowed ? g_strndup(allowed, strcspn(allowed, ".")) : g_strdup("");
    for (g_regex_match(pattern, list, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        words_add_once(names, name);
    }
    g_ptr_array_sort(names, oldest_first);
    return words_to_strv(names);
}
