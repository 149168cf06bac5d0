#include "toolchain/toolkit.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/words.h"
#include "toolchain/locate.h"
#include "toolchain/once.h"

#include <string.h>

enum { QUERY_TIME_LIMIT_MS = 30000 };

static GBytes *ask(const char *program, const char *flag, GError **error)
{
    Command command = {WORDS(program, flag), .time_limit_ms = QUERY_TIME_LIMIT_MS};
    return process_capture(&command, g_cancellable_get_current(), error);
}

char *cuda_program_version(const char *program, GError **error)
{
    g_autoptr(GBytes) answer = ask(program, "--version", error);
    if (!answer) {
        g_prefix_error(error, "%s does not run: ", program);
        return NULL;
    }
    const char *release = strstr(bytes_text(answer), "release ");
    if (!release)
        return fail_null(error, "%s does not tell its CUDA release", program);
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
            return fail_null(
                error, "no nvcc in %s or its bin folder; --cuda takes a toolkit's folder", folder);
        return behind_link(compiler);
    }
    g_autoptr(GPtrArray) compilers = find_cuda_programs("nvcc");
    if (compilers->len)
        return behind_link(compilers->pdata[0]);
    g_autoptr(GPtrArray) modules = find_cuda_modules();
    if (modules->len)
        return fail_null(error, "no nvcc found; run `module load %s` first",
                         (char *)modules->pdata[0]);
    return fail_null(error, "no nvcc found; load your site's CUDA module, name a toolkit with "
                            "--cuda DIR, or run `cupane doctor` for more");
}

/* The toolkit's own comes first, then those at least as new, which know all its instructions. */
static char **rank_programs(const char *name, const char *folder, const char *release)
{
    g_autoptr(GPtrArray) ranked = words_new();
    g_autofree char *own = folder ? find_program_in(folder, name) : NULL;
    if (own)
        words_add(ranked, own);

    g_autoptr(GPtrArray) others = find_cuda_programs(name);
    for (unsigned i = 0; !own && release && others->len > 1 && i < others->len; i++) {
        g_autofree char *version = cuda_program_version(others->pdata[i], NULL);
        if (version && strverscmp(version, release) >= 0)
            words_add(ranked, others->pdata[i]);
    }
    for (unsigned i = 0; i < others->len; i++)
        words_add_once(ranked, others->pdata[i]);
    return words_to_strv(ranked);
}

typedef struct {
    const char *folder;
    bool needs_compiler;
} Wanted;

static void *toolkit_new(const void *subject, GCancellable *cancel, GError **error)
{
    const Wanted *wanted = subject;
    g_autofree char *compiler =
        find_compiler(wanted->folder, wanted->needs_compiler ? error : NULL);
    g_autofree char *version = compiler ? cuda_program_version(compiler, error) : NULL;
    if (!version && (compiler || wanted->needs_compiler))
        return NULL;
    g_autofree char *beside = compiler ? g_path_get_dirname(compiler) : g_strdup(wanted->folder);
    g_auto(GStrv) dumpers = rank_programs("cuobjdump", beside, version);
    g_auto(GStrv) disassemblers = rank_programs("nvdisasm", beside, version);
    g_autofree char *reader_version =
        *disassemblers ? cuda_program_version(*disassemblers, NULL) : NULL;
    if (g_cancellable_set_error_if_cancelled(cancel, error))
        return NULL;
    if (!version)
        version = g_strdup(reader_version ? reader_version : "?");
    Toolkit *toolkit = g_new(Toolkit, 1);
    *toolkit = (Toolkit){.compiler = g_steal_pointer(&compiler),
                         .dumper = g_strdup(*dumpers),
                         .version = g_steal_pointer(&version),
                         .disassemblers = g_steal_pointer(&disassemblers),
                         .disassembler_version = g_steal_pointer(&reader_version)};
    return toolkit;
}

const Toolkit *toolkit_find(const char *folder, bool needs_compiler, GError **error)
{
    g_autofree char *key = g_strconcat(needs_compiler ? "compiler " : "reader ", folder, NULL);
    Wanted wanted = {.folder = folder, .needs_compiler = needs_compiler};
    return ask_once(key, toolkit_new, &wanted, g_cancellable_get_current(), error);
}

char **toolkit_programs(const Toolkit *toolkit, const char *name)
{
    g_autofree char *beside = toolkit->compiler ? g_path_get_dirname(toolkit->compiler) : NULL;
    return rank_programs(name, beside, NULL);
}

char *toolkit_root(const Toolkit *toolkit)
{
    g_autofree char *bin = g_path_get_dirname(toolkit->compiler);
    g_autofree char *top = g_path_get_dirname(bin);
    g_autofree char *header = g_build_filename(top, "include", "cuda.h", NULL);
    /* conda keeps the headers apart from the programs. */
    g_autoptr(GPtrArray) targets = path_glob(top, "targets/*-linux");
    return g_strdup(targets->len && !g_file_test(header, G_FILE_TEST_EXISTS) ? targets->pdata[0]
                                                                             : top);
}

char **toolkit_architectures(const Toolkit *toolkit)
{
    /* --list-gpu-code leaves out the forms like sm_90a. */
    g_autoptr(GBytes) help = toolkit->compiler ? ask(toolkit->compiler, "--help", NULL) : NULL;
    const char *allowed = g_strrstr(bytes_text(help), "--gpu-code <");
    g_autoptr(GPtrArray) names = words_new();
    allowed = allowed ? strstr(allowed, "Allowed values") : NULL;
    g_autofree char *list = allowed ? g_strndup(allowed, strcspn(allowed, ".")) : g_strdup("");
    g_auto(GStrv) words = g_strsplit(list, "'", -1);
    for (char **word = words; *word; word++)
        if (after_prefix(*word, "sm_"))
            words_add_once(names, *word);
    g_ptr_array_sort(names, words_compare_versions);
    return words_to_strv(names);
}
