#include "base/cache.h"
#include "base/file.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/words.h"
#include "cli/commands.h"
#include "pipeline/build.h"
#include "run/launcher.h"
#include "run/tools.h"
#include "toolchain/choice.h"
#include "toolchain/locate.h"

#include <unistd.h>

typedef enum { FOUND, OPTIONAL, MISSING } State;

typedef struct {
    Table *table;
    bool is_healthy;
} Report;

G_GNUC_PRINTF(4, 5)
static void add_row(Report *report, State state, const char *subject, const char *format, ...)
{
    static const struct {
        Ink ink;
        const char *word;
    } marks[] = {[FOUND] = {INK_GREEN, "ok"},
                 [OPTIONAL] = {INK_YELLOW, "note"},
                 [MISSING] = {INK_RED, "MISSING"}};
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    table_add(report->table, marks[state].ink, "%s", marks[state].word);
    table_add(report->table, INK_BOLD, "%s", subject);
    table_add(report->table, INK_PLAIN, "%s", g_strdelimit(text, "\n", ' '));
    report->is_healthy &= state != MISSING;
}

static void report_program(Report *report, const char *name, const char *path, State if_absent,
                           const char *remedy)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *version = path ? cuda_program_version(path, &error) : NULL;
    if (version)
        add_row(report, FOUND, name, "%s (CUDA %s)", path, version);
    else
        add_row(report, if_absent, name, "%s", error ? error->message : remedy);
}

static void report_trial(Report *report, const Request *request)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Scratch) scratch = scratch_new(&error);
    const char *source = "__global__ void trial(int *p) { *p = 1; }\n";
    g_autoptr(Request) trial = request_copy(request);
    trial->no_cache = trial->no_database = true;
    trial->file = scratch ? file_write_text_in(scratch, "trial.cu", source, &error) : NULL;
    if (!trial->file) {
        add_row(report, MISSING, "trial build", "%s", error->message);
        return;
    }
    g_autoptr(Build) build = build_run(&(Job){.request = trial});
    if (build->recipe) {
        g_autofree char *arch = target_name(&build->recipe->target);
        const char *origin = arch_origin_name(build->recipe->arch_origin);
        add_row(report, FOUND, "architecture", "%s (%s)", arch, origin ? origin : "--arch");
    }
    const Diagnostic *complaint = build_explain_no_sass(build);
    if (complaint)
        add_row(report, MISSING, "trial build", "%s", complaint->message);
    else
        add_row(report, FOUND, "trial build", "source to SASS in %.1f s",
                (double)build->duration / G_USEC_PER_SEC);
}

static void report_toolkit(Report *report, const Request *request)
{
    g_autoptr(GError) error = NULL;
    const Toolkit *toolkit =
        toolkit_find(request->cuda ? request->cuda : request->settings_cuda, true, &error);
    if (!toolkit) {
        add_row(report, MISSING, "nvcc", "%s", error->message);
        add_row(report, OPTIONAL, "",
                "no GPU or root is needed to install one: conda install -c conda-forge "
                "cuda-nvcc cuda-nvdisasm cuda-cuobjdump, or cupane's ./bootstrap");
        return;
    }
    add_row(report, FOUND, "nvcc", "%s (CUDA %s)", toolkit->compiler, toolkit->version);
    report_program(report, "nvdisasm", toolkit->disassemblers[0], MISSING,
                   "without it there is no SASS; " HOW_TO_GET_NVDISASM);
    report_program(
        report, "cuobjdump", toolkit->dumper, OPTIONAL,
        "without it objects and libraries do not open; conda-forge has it as cuda-cuobjdump");
    g_autoptr(GPtrArray) compilers = find_cuda_programs("nvcc");
    for (unsigned i = 0; i < compilers->len; i++) {
        g_autofree char *real = path_resolve(compilers->pdata[i], NULL),
                        *own = path_resolve(toolkit->compiler, NULL);
        if (!g_str_equal(real, own))
            report_program(report, "also", compilers->pdata[i], OPTIONAL, "");
    }
    g_auto(GStrv) names = toolkit_architectures(toolkit);
    g_autofree char *list = g_strjoinv(" ", names);
    add_row(report, FOUND, "can target", "%s", list);
    report_trial(report, request);
}

static void report_server(Report *report, const Request *request)
{
    g_autoptr(GError) error = NULL;
    const GPtrArray *compilers = server_list_compilers(request->remote, NULL, &error);
    for (unsigned i = 0; compilers && i < compilers->len; i++) {
        const ServerCompiler *compiler = compilers->pdata[i];
        const char *abilities = compiler->can_execute ? ", runs programs" : "";
        add_row(report, FOUND, compiler->id, "%s%s%s", compiler->name, abilities,
                i ? "" : " (the default)");
    }
    if (!compilers)
        add_row(report, MISSING, "server", "%s", error->message);
}

static void report_gpu_tools(Report *report, const Options *options)
{
    const Request *request = options->request;
    const Toolkit *toolkit =
        toolkit_find(request->cuda ? request->cuda : request->settings_cuda, false, NULL);
    for (const char *const *name = WORDS("compute-sanitizer", "ncu", "cuda-gdb"); *name; name++) {
        g_autofree char *path = tool_find(toolkit, *name);
        g_autoptr(GError) error = NULL;
        if (path || tool_fail_missing(*name, "", &error))
            add_row(report, FOUND, *name, "%s", path);
        else
            add_row(report, OPTIONAL, *name, "%s", error->message);
    }
    Target target;
    if (run_options_has_launcher(options->order))
        add_row(report, FOUND, "launcher", "%s", options->order->launcher);
    else if (local_gpu_target(&target))
        add_row(report, FOUND, "GPU", "sm_%s", target.sass);
    else
        add_row(report, OPTIONAL, "GPU", "none here; to run programs, " HOW_TO_REACH_A_GPU);
}

ExitStatus command_doctor(const Options *options)
{
    Report report = {table_new("lll", NULL), true};
    if (options->request->remote) {
        report_server(&report, options->request);
    } else {
        report_toolkit(&report, options->request);
        report_gpu_tools(&report, options);
    }

    g_autofree char *settings = settings_path("settings");
    add_row(&report, FOUND, "settings", "%s%s", settings,
            options->settings->file ? "" : " (none yet)");
    g_autofree char *cache = cache_directory();
    if (g_mkdir_with_parents(cache, 0700) == 0 && access(cache, W_OK) == 0)
        add_row(&report, FOUND, "cache", "%s (up to %u MiB)", cache,
                options->settings->cache_mebibytes);
    else
        add_row(&report, OPTIONAL, "cache",
                "%s is not writable, so nothing is kept; set XDG_CACHE_HOME", cache);
    table_finish(report.table);
    return report.is_healthy ? EXIT_OK : EXIT_DIFFERENT;
}
