#include "run/profiler.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/words.h"
#include "listing/names/names.h"
#include "listing/names/pattern.h"
#include "run/program.h"
#include "run/tools.h"

#include <string.h>

#define REPORT_NAME "report.ncu-rep"
#define AS_TABLES                                                                                  \
    "--page", "source", "--csv", "--print-source", "sass", "--print-kernel-base", "mangled"
#define AS_LAUNCHES                                                                                \
    "--page", "raw", "--csv", "--print-units", "base", "--print-kernel-base", "mangled",           \
        "--metrics", (BLOCK_METRIC "," DYNAMIC_SHARED_METRIC)

static bool is_binary_report(const char *path)
{
    char start[4] = "";
    file_peek(path, start, sizeof start - 1);
    return g_str_equal(start, "NVR") || after_prefix(path_extension(path), ".ncu-rep");
}

/* ncu says why it fails on its standard output. */
static GBytes *ask_ncu(const GpuRun *gpu_run, const char *const *flags, GError **error)
{
    g_autofree char *ncu = tool_find(gpu_run->build->recipe->toolkit, "ncu");
    if (!ncu) {
        tool_fail_missing("ncu", ", and a report cannot be read without it", error);
        return NULL;
    }
    g_autoptr(GPtrArray) words = words_new();
    words_add_all(words, (char *[]){ncu, "--import", gpu_run->options->report, NULL});
    words_add_all(words, (char *const *)flags);
    g_auto(Output) output = {0};
    if (!process_run(&(Command){.words = words}, gpu_run->cancel, &output, error))
        return NULL;
    if (output.succeeded)
        return g_steal_pointer(&output.out);
    g_autofree char *said =
        g_strdup_printf("%.500s%.500s", bytes_text(output.out), bytes_text(output.err));
    return fail_null(error, "ncu cannot read it; one older than the report may not: %s",
                     g_strstrip(said));
}

static GBytes *import_report(const GpuRun *gpu_run, GError **error)
{
    g_autoptr(GBytes) tables = ask_ncu(gpu_run, WORDS(AS_TABLES), error);
    if (!tables)
        return NULL;
    g_autoptr(GBytes) launches = ask_ncu(gpu_run, WORDS(AS_LAUNCHES), NULL);
    char *both = g_strconcat(bytes_text(tables), bytes_text(launches), NULL);
    return g_bytes_new_take(both, strlen(both));
}

static Profile *read_report(const GpuRun *gpu_run, GError **error)
{
    const char *path = gpu_run->options->report;
    gpu_run_enter(gpu_run, PHASE_READING);
    g_autoptr(GBytes) csv = is_binary_report(path) && g_file_test(path, G_FILE_TEST_EXISTS)
                                ? import_report(gpu_run, error)
                                : file_read(path, PRODUCT_SIZE_LIMIT, error);
    Profile *profile = csv ? profile_read(bytes_text(csv), error) : NULL;
    if (!profile && g_file_test(path, G_FILE_TEST_EXISTS))
        g_prefix_error(error, "%s: ", path_for_display(path));
    return profile;
}

/* The first launch of each kernel of the listing. Symbols may hold hashes of the build, so they
 * are picked by the identifier within. */
static bool add_filter(GPtrArray *words, const GpuRun *gpu_run, GError **error)
{
    const char *flags = gpu_run->options->tool_flags;
    if (flags && g_regex_match_simple("(^| )(--kernel-(id|name)|--launch-|--nvtx|-[kcs]\\b)", flags,
                                      G_REGEX_RAW, 0))
        return true;
    g_autoptr(GPtrArray) kernels =
        pattern_select(gpu_run->options->kernel, gpu_run->build->listing, error);
    g_autoptr(GPtrArray) names = words_new();
    for (unsigned i = 0; kernels && i < kernels->len; i++) {
        const Kernel *kernel = kernels->pdata[i];
        g_autofree char *identifier = name_identifier(kernel->symbol);
        /* A device function is profiled with whichever kernel calls it. */
        if (kernel->is_entry || gpu_run->options->kernel)
            words_add_once(names, kernel->is_entry ? identifier : ".");
    }
    g_autofree char *pattern = words_join(names, "|");
    run_options_add_default(words, gpu_run->options, "--kernel-name-base", "mangled");
    words_add(words, "--kernel-id");
    words_add_printf(words, "::regex:%s:1", *pattern ? pattern : ".");
    return kernels != NULL;
}

/* The tables are made on the node too, since this host may have no ncu. */
static char *commands_for(const GpuRun *gpu_run, const Program *program, GError **error)
{
    g_autoptr(GPtrArray) words = words_new();
    /* Before 2023.3, ncu would not look behind a script or mpirun. */
    run_options_add_default(words, gpu_run->options, "--target-processes", "all");
    if (!add_filter(words, gpu_run, error) ||
        !run_options_add_words(words, gpu_run->options->tool_flags, "--tool-flags", error))
        return NULL;
    g_autofree char *flags = words_to_shell(words);
    g_autofree char *tables = words_quote((char *const *)WORDS(AS_TABLES));
    g_autofree char *launches = words_quote((char *const *)WORDS(AS_LAUNCHES));
    return g_strdup_printf("report=$job/" REPORT_NAME "\n"
                           "{ \"$tool\" --section SourceCounters -f -o \"$report\" %s %s\n"
                           "  echo $? >\"$job/ended\"; } | tee \"$job/said\"\n"
                           "import() { LC_ALL=C \"$tool\" --import \"$report\" \"$@\"; }\n"
                           "[ ! -e \"$report\" ] || { import %s; import %s; } >\"$job/tables\"\n"
                           "(exit \"$(cat \"$job/ended\")\")",
                           flags, program->command, tables, launches);
}

static bool explain_no_report(const GpuRun *gpu_run, const Program *program,
                              const JobResult *result, GError **error)
{
    g_autofree char *said = launcher_read_file(program->folder, "said");
    if (strstr(said, "ERR_NVGPUCTRPERM"))
        return fail(
            error,
            "you may not read this GPU's counters; ask an administrator to load the driver "
            "with NVreg_RestrictProfilingToAdminUsers=0, or for a partition that allows profiling");
    if (strstr(said, "resource was unavailable"))
        return fail(error, "another profiler or a monitor such as DCGM holds the GPU's counters; "
                           "ask an administrator to pause it");
    if (strstr(said, "==ERROR== Failed to profile"))
        return fail(error,
                    "ncu failed on a kernel; if it is older than the GPU or its driver, put a "
                    "newer one first on PATH");
    g_autofree char *failure = program_describe_status(result->status);
    if (!program_check_gpu(gpu_run, result, error))
        return false;
    return fail(error, "no kernel of this file was profiled: %s",
                failure ? failure : "the program launched none");
}

Profile *profiler_run(const GpuRun *gpu_run, GError **error)
{
    if (gpu_run->options->report)
        return read_report(gpu_run, error);
    g_auto(Program) program = {0};
    if (!launcher_check_tool(gpu_run, "ncu", error) ||
        !program_prepare(gpu_run, FOR_MEASURING, &program, error))
        return NULL;
    g_autofree char *commands = commands_for(gpu_run, &program, error);
    JobResult result;
    if (!commands || !launcher_run(gpu_run, program.folder, "ncu", commands, &result, error))
        return NULL;
    gpu_run_enter(gpu_run, PHASE_READING);
    g_autofree char *report = g_build_filename(program.folder, REPORT_NAME, NULL);
    g_autofree char *tables = g_build_filename(program.folder, "tables", NULL);
    if (!g_file_test(tables, G_FILE_TEST_EXISTS)) {
        explain_no_report(gpu_run, &program, &result, error);
        return NULL;
    }
    g_autoptr(GError) loss = NULL;
    if (gpu_run->options->output && !file_copy(report, gpu_run->options->output, &loss))
        gpu_run_note(gpu_run, "the report was not kept: %s", loss->message);
    if (result.status)
        gpu_run_note(gpu_run, "ncu or the program failed, so the profile may be partial");
    g_autoptr(GBytes) csv = file_read(tables, PRODUCT_SIZE_LIMIT, error);
    Profile *profile = csv ? profile_read(bytes_text(csv), error) : NULL;
    if (!profile)
        g_prefix_error(error, "ncu's report: ");
    return profile;
}
