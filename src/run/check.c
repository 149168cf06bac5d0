#include "run/check.h"

#include "base/path.h"
#include "base/words.h"
#include "pipeline/frontend/extract.h"
#include "run/match.h"

#include <string.h>

#define ALL_TOOLS "memcheck,racecheck,initcheck,synccheck"
#define TOOL_LIST "^(?:(mem|race|init|sync)check(?!.*\\1check)(?:,(?!$)|$))+$"
/* Ahead of each tool's output. */
#define TOOL_MARK SANITIZER_PREFIX "cupane: "

enum { LOG_LIMIT = 64 * 1024 * 1024, LINE_LIMIT = 65536 };

/* The driver takes the newest that fits. */
static bool runs_target(const GArray *targets, const Target *shown, unsigned gpu)
{
    if (!gpu || !target_runs_on(shown, gpu))
        return false;
    FOR_EACH_VALUE(const Target, other, targets)
        if (target_runs_on(other, gpu) && strverscmp(other->sass, shown->sass) > 0)
            return false;
    return target_find(targets, shown) != NULL;
}

/* The program's own device code that a GPU would run, with no SASS; or NULL, with the reason. */
static Listing *program_listing(const GpuRun *gpu_run, const Program *program,
                                const JobResult *result, GError **error)
{
    const Recipe *recipe = gpu_run->build->recipe;
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(Target));
    if (!program->path)
        return fail_null(
            error, "the command is not one executable, so its code cannot be compared with the "
                   "code shown");
    if (!extract_targets(recipe->toolkit, program->path, targets, gpu_run->cancel, error))
        return NULL;
    if (!program->is_ours && !runs_target(targets, &recipe->target, result->gpu))
        return fail_null(error, "the GPU may not have run the sm_%s code of %s; see --arch",
                         recipe->target.sass, path_for_display(program->path));
    g_autoptr(GPtrArray) modules =
        extract_modules(recipe->toolkit, program->path, &recipe->target, gpu_run->cancel, error);
    return modules ? extract_kernels(modules, NULL, error) : NULL;
}

/* A namesake with other code counts against it. */
static bool listing_has_same_kernel(const Listing *program, const Kernel *kernel)
{
    unsigned count = 0;
    FOR_EACH(const Kernel, other, program->kernels) {
        if (!g_str_equal(other->name, kernel->name))
            continue;
        if (!kernels_have_same_bits(kernel, other))
            return false;
        count++;
    }
    return count > 0;
}

static void place_all(const GpuRun *gpu_run, const Program *program, const JobResult *result,
                      GPtrArray *faults)
{
    g_autoptr(GError) doubt = NULL;
    g_autoptr(Listing) ran = NULL;
    unsigned unplaced = 0, without_lines = 0;
    FOR_EACH(Fault, fault, faults) {
        fault_place(fault, gpu_run->build->listing);
        if (!fault->kernel && fault->frames->len > 1 &&
            !g_array_index(fault->frames, FaultFrame, 0).file) {
            without_lines++;
            continue;
        }
        if (fault->kernel && !ran && !doubt)
            ran = program_listing(gpu_run, program, result, &doubt);
        if (fault->kernel && !(ran && listing_has_same_kernel(ran, fault->kernel)))
            fault->kernel = NULL;
        unplaced += fault->frames->len && !fault->kernel;
    }
    if (without_lines)
        gpu_run_note(gpu_run,
                     "for %u finding%s in a called function no instruction is named: the program "
                     "has no line information there; build it with -lineinfo",
                     without_lines, plural(without_lines));
    if (unplaced)
        gpu_run_note(
            gpu_run,
            "for %u finding%s the line is the sanitizer's, and no instruction is named: %s",
            unplaced, plural(unplaced),
            doubt ? doubt->message
                  : "the code that ran is from another file, or was built from other source "
                    "or flags");
}

/* Keeps the sanitizer's lines out of the program's output. */
typedef struct {
    const GpuRun *outer;
    GString *line, *log;
} OutputFilter;

static void end_line(OutputFilter *filter)
{
    const GpuRun *outer = filter->outer;
    const GString *line = filter->line;
    const char *own = memmem(line->str, line->len, SANITIZER_PREFIX, strlen(SANITIZER_PREFIX));
    const char *tool = own ? after_prefix(own, TOOL_MARK) : NULL;
    outer->print(line->str, own ? (size_t)(own - line->str) : line->len, false, outer->data);
    if (own && own > line->str)
        outer->print("\n", 1, false, outer->data);
    if (tool)
        gpu_run_note(outer, "%.*s", (int)strcspn(tool, "\r\n"), tool);
    if (own && filter->log->len < LOG_LIMIT)
        g_string_append(filter->log, own);
    g_string_truncate(filter->line, 0);
}

static void filter_output(const char *bytes, size_t size, bool is_error, void *data)
{
    OutputFilter *filter = data;
    if (is_error)
        filter->outer->print(bytes, size, true, filter->outer->data);
    for (size_t i = 0; i < size && !is_error; i++) {
        g_string_append_c(filter->line, bytes[i]);
        if (bytes[i] == '\n' || filter->line->len > LINE_LIMIT)
            end_line(filter);
    }
}

/* Every tool gets the same input. tee stays behind, lest it wait for input that nobody reads.
 * After a bad access the kernel is dead, and what the other tools say is noise. */
static char *commands_for(const RunOptions *options, char **tools, const Program *program,
                          GError **error)
{
    g_autoptr(GPtrArray) words = words_new();
    run_options_add_default(words, options, "--show-backtrace", "device");
    run_options_add_default(words, options, "--demangle", "no");
    run_options_add_default(words, options, "--error-exitcode", "86");
    /* An early release of CUDA 12 would not look behind a script or mpirun. */
    run_options_add_default(words, options, "--target-processes", "all");
    if (!run_options_add_words(words, options->tool_flags, "--tool-flags", error))
        return NULL;
    g_autofree char *flags = words_to_shell(words);
    GString *script = g_string_new("");
    /* Releases that lack this flag print whole paths anyway. */
    bool chooses_paths = strstr(flags, "--strip-paths");
    g_string_printf(
        script,
        "paths=$(\"$tool\" --help </dev/null | sed -n 's/^ *--strip-paths .*/--strip-paths no/p')\n"
        "check() {\n  echo \"" TOOL_MARK "$1\"\n"
        "  \"$tool\" --tool \"$1\" %s %s %s\n}\nexec 3<&0\n",
        chooses_paths ? "" : "$paths", flags, program->command);
    if (tools[1])
        g_string_append(script, ": >\"$job/input\"; { tee /dev/fd/4 4>&1 "
                                ">>\"$job/input\" <&3 2>/dev/null & } | ");
    g_string_append_printf(script, "check %s", tools[0]);
    for (char **tool = tools + 1; *tool; tool++)
        g_string_append_printf(script, "%scheck %s <\"$job/input\"",
                               g_str_equal(tool[-1], "memcheck") ? " && {\n" : "\n", *tool);
    if (strstr(script->str, " && {\n"))
        g_string_append(script, "\n}");
    return g_string_free(script, FALSE);
}

/* Returns whether every tool that began gave its summary. */
static bool read_log(SanitizerLog *log, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, TOOL_MARK, -1);
    bool is_complete = *parts && parts[1];
    for (char **part = *parts ? parts + 1 : parts; *part; part++) {
        g_autofree char *tool = g_strndup(*part, strcspn(*part, "\r\n"));
        sanitizer_read(log, tool, *part);
        is_complete &= log->is_complete;
    }
    return is_complete;
}

static void note_skipped(const GpuRun *gpu_run, char **tools, const char *text)
{
    g_autoptr(GPtrArray) skipped = words_new();
    for (char **tool = tools; *tool; tool++) {
        g_autofree char *mark = g_strconcat(TOOL_MARK, *tool, NULL);
        if (!strstr(text, mark))
            words_add(skipped, *tool);
    }
    g_autofree char *list = words_join(skipped, ",");
    if (skipped->len)
        gpu_run_note(gpu_run,
                     "memcheck did not pass, so the rest was not run; --tool %s runs it anyway",
                     list);
}

/* Returns whether any fault is in a kernel. */
static bool drop_consequences(GPtrArray *faults)
{
    bool is_on_device = false;
    for (unsigned i = 0; i < faults->len; i++) {
        const Fault *fault = faults->pdata[i];
        is_on_device |= fault->frames->len > 0;
        if (is_on_device && fault->is_echo)
            g_ptr_array_remove_index(faults, i--);
    }
    return is_on_device;
}

static void pass_phase(Phase phase, void *filter)
{
    gpu_run_enter(((OutputFilter *)filter)->outer, phase);
}

GPtrArray *check_run(const GpuRun *gpu_run, GError **error)
{
    g_auto(Program) program = {0};
    const char *list = gpu_run->options->tools ? gpu_run->options->tools : ALL_TOOLS;
    if (!g_regex_match_simple(TOOL_LIST, list, G_REGEX_RAW, 0))
        return fail_null(error, "--tool takes some of " ALL_TOOLS ", not '%s'", list);
    if (!launcher_check_tool(gpu_run, "compute-sanitizer", error) ||
        !program_prepare(gpu_run, FOR_MEASURING, &program, error))
        return NULL;
    g_auto(GStrv) tools = g_strsplit(list, ",", -1);
    g_autofree char *commands = commands_for(gpu_run->options, tools, &program, error);
    g_autoptr(GString) line = g_string_new("");
    g_autoptr(GString) text = g_string_new("");
    OutputFilter filter = {gpu_run, line, text};
    GpuRun filtered = {.options = gpu_run->options,
                       .build = gpu_run->build,
                       .cancel = gpu_run->cancel,
                       .inherits_input = gpu_run->inherits_input,
                       .enter = pass_phase,
                       .print = filter_output,
                       .data = &filter};
    JobResult result;
    if (!commands ||
        !launcher_run(&filtered, program.folder, "compute-sanitizer", commands, &result, error))
        return NULL;
    end_line(&filter);

    g_auto(SanitizerLog) log = sanitizer_log_begin();
    bool is_complete = read_log(&log, text->str);
    bool is_on_device = drop_consequences(log.faults);
    bool has_crashed = strstr(text->str, "didn't terminate successfully");
    /* Without a fault in a kernel to prove that kernels ran, a GPU that cannot run them is the
     * news. */
    if (!is_on_device && (log.faults->len || (!result.has_gpu && !is_complete)) &&
        !program_check_gpu(gpu_run, &result, error))
        return NULL;
    for (unsigned i = 0; i < log.complaints->len; i++)
        gpu_run_note(gpu_run, "compute-sanitizer: %s", (char *)log.complaints->pdata[i]);
    if (!log.faults->len && (!is_complete || has_crashed || result.status)) {
        if (has_crashed)
            fail(error, "the program crashed on the host; debug shows where");
        else if (is_complete)
            fail(error, "the program failed, so it may not have been checked to its end");
        else
            fail(error, "compute-sanitizer did not see the program through, so nothing is known");
        return NULL;
    }
    note_skipped(gpu_run, tools, text->str);
    gpu_run_enter(gpu_run, PHASE_READING);
    place_all(gpu_run, &program, &result, log.faults);
    return g_steal_pointer(&log.faults);
}
