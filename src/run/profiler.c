#include "run/profiler.h"

#include "base/error.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/words.h"
#include "listing/names.h"
#include "listing/pattern.h"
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
static GBytes *ask_ncu(const Trial *trial, const char *const *options, GError **error)
{
    g_autofree char *ncu = tool_find(trial->build->recipe->toolkit, "ncu");
    if (!ncu) {
        tool_fail_missing("ncu", ", and a report cannot be read without it", error);
        return NULL;
    }
    g_autoptr(GPtrArray) words = words_new();
    words_add_all(words, (char *[]){ncu, "--import", trial->order->report, NULL});
    words_add_all(words, (char *const *)options);
    g_auto(GStrv) argv = words_to_strv(words);
    g_auto(Output) output = {0};
    if (!process_run(&(Command){.argv = (const char *const *)argv}, trial->cancel, &output, error))
        return NULL;
    g_autofree char *said =
        output.succeeded
            ? NULL
            : g_strdup_printf("%.500s%.500s", bytes_text(output.out), bytes_text(output.err));
    if (said)
        fail(error, "ncu cannot read it; one older than the report may not: %s", g_strstrip(said));
    return said ? NULL : g_steal_pointer(&output.out);
}

static GBytes *import_report(const Trial *trial, GError **error)
{
    g_autoptr(GBytes) tables = ask_ncu(trial, WORDS(AS_TABLES), error);
    if (!tables)
        return NULL;
    g_autoptr(GBytes) launches = ask_ncu(trial, WORDS(AS_LAUNCHES), NULL);
    char *both = g_strconcat(bytes_text(tables), bytes_text(launches), NULL);
    return g_bytes_new_take(both, strlen(both));
}

static Profile *read_report(const Trial *trial, GError **error)
{
    const char *path = trial->order->report;
    trial_enter(trial, PHASE_READING);
    g_autoptr(GBytes) csv = is_binary_report(path) && g_file_test(path, G_FILE_TEST_EXISTS)
                                ? import_report(trial, error)
                                : file_read(path, PRODUCT_SIZE_LIMIT, error);
    Profile *profile = csv ? profile_read(bytes_text(csv), error) : NULL;
    if (!profile && g_file_test(path, G_FILE_TEST_EXISTS))
        g_prefix_error(error, "%s: ", path_for_display(path));
    return profile;
}

/* The first launch of each kernel of the listing. Symbols may hold hashes of the build, so they
 * are picked by the identifier within. */
static bool add_filter(GPtrArray *words, const Trial *trial, GError **error)
{
    const char *flags = trial->order->tool_flags;
    if (flags && g_regex_match_simple("(^| )(--kernel-(id|name)|--launch-|--nvtx|-[kcs]\\b)", flags,
                                      G_REGEX_RAW, 0))
        return true;
    g_autoptr(GPtrArray) kernels =
        pattern_select(trial->order->kernel, trial->build->listing, error);
    g_autoptr(GPtrArray) names = words_new();
    for (unsigned i = 0; kernels && i < kernels->len; i++) {
        const Kernel *kernel = kernels->pdata[i];
        g_autofree char *identifier = name_identifier(kernel->symbol);
        /* A device function is profiled with whichever kernel calls it. */
        if (kernel->is_entry || trial->order->kernel)
            words_add_once(names, kernel->is_entry ? identifier : ".");
    }
    g_autofree char *pattern = words_join(names, "|");
    order_add_default(words, trial->order, "--kernel-name-base", "mangled");
    words_add(words, "--kernel-id");
    words_add_printf(words, "::regex:%s:1", *pattern ? pattern : ".");
    return kernels != NULL;
}

/* The tables are made on the node too, since this host may have no ncu. */
static char *commands_for(const Trial *trial, const Program *program, GError **error)
{
    g_autoptr(GPtrArray) words = words_new();
    /* Before 2023.3, ncu would not look behind a script or mpirun. */
    order_add_default(words, trial->order, "--target-processes", "all");
    if (!add_filter(words, trial, error) ||
        !order_add_words(words, trial->order->tool_flags, "--tool-flags", error))
        return NULL;
    g_auto(GStrv) argv = words_to_strv(words);
    g_autofree char *flags = words_quote(argv);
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

static bool explain_no_report(const Trial *trial, const Program *program, const Ending *ending,
                              GError **error)
{
    g_autofree char *path = g_build_filename(program->folder, "said", NULL);
    g_autoptr(GBytes) said = file_read(path, PRODUCT_SIZE_LIMIT, NULL);
    if (strstr(bytes_text(said), "ERR_NVGPUCTRPERM"))
        return fail(
            error,
            "you may not read this GPU's counters; ask an administrator to load the driver "
            "with NVreg_RestrictProfilingToAdminUsers=0, or for a partition that allows profiling");
    if (strstr(bytes_text(said), "resource was unavailable"))
        return fail(error, "another profiler or a monitor such as DCGM holds the GPU's counters; "
                           "ask an administrator to pause it");
    if (strstr(bytes_text(said), "==ERROR== Failed to profile"))
        return fail(error,
                    "ncu failed on a kernel; if it is older than the GPU or its driver, put a "
                    "newer one first on PATH");
    g_autofree char *failure = program_describe_status(ending->status);
    return program_check_gpu(trial, ending, error) &&
           fail(error, "no kernel of this file was profiled: %s",
                failure ? failure : "the program launched none");
}

Profile *profiler_run(const Trial *trial, GError **error)
{
    if (trial->order->report)
        return read_report(trial, error);
    g_auto(Program) program = {0};
    if (!launch_check_tool(trial, "ncu", error) ||
        !program_prepare(trial, FOR_MEASURING, &program, error))
        return NULL;
    g_autofree char *commands = commands_for(trial, &program, error);
    Ending ending;
    if (!commands || !launch_run(trial, program.folder, "ncu", commands, &ending, error))
        return NULL;
    trial_enter(trial, PHASE_READING);
    g_autofree char *report = g_build_filename(program.folder, REPORT_NAME, NULL);
    g_autofree char *tables = g_build_filename(program.folder, "tables", NULL);
    if (!g_file_test(tables, G_FILE_TEST_EXISTS)) {
        explain_no_report(trial, &program, &ending, error);
        return NULL;
    }
    g_autoptr(GError) loss = NULL;
    if (trial->order->output && !file_copy(report, trial->order->output, &loss))
        trial_note(trial, "the report was not kept: %s", loss->message);
    if (ending.status)
        trial_note(trial, "ncu or the program failed, so the profile may be partial");
    g_autoptr(GBytes) csv = file_read(tables, PRODUCT_SIZE_LIMIT, error);
    Profile *profile = csv ? profile_read(bytes_text(csv), error) : NULL;
    if (!profile)
        g_prefix_error(error, "ncu's report: ");
    return profile;
}
