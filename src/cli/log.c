#include "base/drawing.h"
#include "base/path.h"
#include "base/words.h"
#include "cli/commands.h"
#include "cli/run_console.h"
#include "compare/heading.h"
#include "compare/replay.h"
#include "diff/verdict.h"
#include "listing/pattern.h"
#include "pipeline/architectures.h"
#include "pipeline/caveats.h"
#include "report/hunks.h"
#include "report/json.h"
#include "run/launcher.h"

#include <unistd.h>

typedef struct {
    const Options *options;
    const History *history;
    unsigned printed; /* rows */
    bool shows_progress;
} Log;

static Match match_step(const char *pattern, const void *item)
{
    const KernelStep *step = item;
    return pattern_match(pattern, step->symbol, step->label);
}

/* What a row says of the kernels asked for, which may have had other names then. */
static GPtrArray *steps_of_row(const Log *log, unsigned row)
{
    const CommitResult *findings = history_result(log->history, row);
    if (!log->options->kernel)
        return g_ptr_array_ref(findings->kernels);
    GPtrArray *steps = g_ptr_array_new();
    g_autoptr(GPtrArray) all = history_kernels(log->history);
    g_autoptr(GPtrArray) wanted = pattern_filter(log->options->kernel, all, match_step);
    for (unsigned i = 0; i < wanted->len; i++) {
        g_autoptr(GPtrArray) trace = history_trace_step(log->history, wanted->pdata[i]);
        if (trace->pdata[row])
            g_ptr_array_add(steps, trace->pdata[row]);
    }
    return steps;
}

static void print_row(const Log *log, unsigned row)
{
    const Commit *commit = ((HistoryRow *)log->history->rows->pdata[row])->commit;
    const CommitResult *findings = history_result(log->history, row);
    g_autofree char *date = commit_date(commit);
    print(stdout, INK_YELLOW, "%.*s", SHORT_ID_LENGTH, commit->id);
    print(stdout, INK_PLAIN, " %s %s\n", date, commit->subject);
    if (findings->failure)
        print(stdout, INK_RED, "  %s\n", findings->failure);
    g_autofree char *scope = heading_scope(findings->arch, findings->unseen);
    if (scope)
        print(stdout, INK_YELLOW, "  %s\n", scope);
    if (findings->caveat_text && *findings->caveat_text)
        print(stdout, INK_YELLOW, "  %s\n", findings->caveat_text);
    g_autoptr(GPtrArray) steps = steps_of_row(log, row);
    Table *table = table_new("lllrrr");
    if (steps->len)
        table_add_headings(table,
                           WORDS("", "kernel", "verdict", "instructions", "registers", "spills"));
    for (unsigned i = 0; i < steps->len; i++) {
        const KernelStep *step = steps->pdata[i];
        table_add(table, INK_PLAIN, "%s", "");
        table_add(table, INK_PLAIN, "%s", step->label);
        table_add(table, verdict_ink(step->verdict), "%s",
                  step->has_verdict ? verdict_name(step->verdict) : "-");
        table_add_metrics(table, step->metrics, METRIC_SPILLS + 1);
    }
    table_finish(table);
    putchar('\n');
    fflush(stdout);
}

static void on_progress(void *data)
{
    Log *log = data;
    unsigned count = log->history->rows->len, built = history_count_built(log->history);
    if (log->shows_progress)
        fputs("\r\033[K", stderr);
    while (!log->options->json && log->printed < count &&
           history_result(log->history, log->printed))
        print_row(log, log->printed++);
    if (log->shows_progress && built < count)
        fprintf(stderr, "built %u of %u commits", built, count);
}

static void print_trends(const History *history, const GPtrArray *kernels)
{
    Table *table = table_new("llll");
    table_add_headings(table, WORDS("oldest to newest", "instructions", "registers", "spills"));
    for (unsigned i = 0; i < kernels->len; i++) {
        const KernelStep *step = kernels->pdata[i];
        g_autoptr(GPtrArray) trace = history_trace_step(history, step);
        table_add(table, INK_PLAIN, "%s", step->label);
        for (Metric metric = 0; metric <= METRIC_SPILLS; metric++) {
            g_autofree char *trend = history_trend(trace, metric),
                            *graph = drawing_for_locale(trend);
            table_add(table, INK_CYAN, "%s", graph);
        }
    }
    table_finish(table);
}

static json_t *json_step(const KernelStep *step, const char *arch)
{
    const int *values = step->metrics[NEW].values;
    return json_pack("{so so so so so so so so so so so}", "arch", json_text(arch), "inexact",
                     json_inexact(&step->metrics[NEW]), "name", json_text(kernel_step_name(step)),
                     "old_name", json_text(step->names[OLD]), "label", json_text(step->label),
                     "verdict", json_text(step->has_verdict ? verdict_name(step->verdict) : NULL),
                     "instructions", json_amount(values[METRIC_INSTRUCTIONS]), "registers",
                     json_amount(values[METRIC_REGISTERS]), "spill_bytes",
                     json_amount(values[METRIC_SPILLS]), "shared_bytes",
                     json_amount(values[METRIC_SHARED]), "stack_bytes",
                     json_amount(values[METRIC_STACK]));
}

static json_t *json_row(const Log *log, unsigned row)
{
    const Commit *commit = ((HistoryRow *)log->history->rows->pdata[row])->commit;
    const CommitResult *findings = history_result(log->history, row);
    g_autoptr(GPtrArray) steps = steps_of_row(log, row);
    json_t *kernels = json_array();
    for (unsigned i = 0; i < steps->len; i++)
        json_array_append_new(kernels, json_step(steps->pdata[i], findings->arch));
    json_t *caveats = json_array();
    for (unsigned i = 0; findings->caveats && i < findings->caveats->len; i++)
        json_array_append_new(caveats, json_text(((Caveat *)findings->caveats->pdata[i])->key));
    json_t *others = findings->unseen ? json_words(findings->unseen) : json_array();
    return json_pack("{ss so so sI so so so so so}", "commit", commit->id, "subject",
                     json_text(commit->subject), "author", json_text(commit->author), "time",
                     (json_int_t)commit->time, "error", json_text(findings->failure), "arch",
                     json_text(findings->arch), "other_architectures", others, "caveats", caveats,
                     "kernels", kernels);
}

static void print_json(const Log *log)
{
    json_t *commits = json_array();
    for (unsigned row = 0; row < log->history->rows->len; row++)
        json_array_append_new(commits, json_row(log, row));
    json_print(json_pack("{so}", "commits", commits));
}

/* The same command as one job, rather than a wait in the queue for each build. The node would
 * guess the architecture otherwise than this host. */
static ExitStatus log_elsewhere(const Options *options)
{
    g_autoptr(Build) build = recipe_for_shell(options);
    if (!build)
        return EXIT_TROUBLE;
    GpuRun gpu_run = gpu_run_for_shell(options, build, false);
    gpu_run.inherits_input = false;
    g_autoptr(GPtrArray) words = words_new();
    g_ptr_array_add(words, path_resolve("/proc/self/exe", NULL));
    char **word = options->words + 1;
    for (; *word && !g_str_equal(*word, "--"); word++)
        words_add(words, *word);
    if (!options->request->arch)
        words_add_printf(words, "--arch=sm_%s", build->recipe->target.sass);
    g_autoptr(GPtrArray) others = architectures_others(build->recipe);
    g_autofree char *arch = target_name(&build->recipe->target);
    g_autofree char *scope = heading_scope(arch, others);
    if (scope)
        say("%s", scope);
    words_add(words, "--launcher=");
    words_add_all(words, word);
    g_auto(GStrv) argv = words_to_strv(words);
    g_autofree char *command = words_quote(argv);
    g_autoptr(GError) error = NULL;
    g_autoptr(Scratch) folder = launcher_folder_new(options->order, &error);
    JobResult ending;
    if (!folder || !launcher_run(&gpu_run, folder, NULL, command, &ending, &error))
        return report_trouble(error);
    if (ending.status > EXIT_TROUBLE)
        say("cupane itself must be where the node can run it, and is at %s", *argv);
    return ending.status ? EXIT_TROUBLE : EXIT_OK;
}

ExitStatus command_log(const Options *options)
{
    if (run_options_has_launcher(options->order))
        return log_elsewhere(options);
    g_autoptr(GError) error = NULL;
    unsigned limit = options->max_count > 0 ? (unsigned)options->max_count : HISTORY_DEFAULT_LIMIT;
    g_autoptr(History) history = history_new(
        options->request, options->range ? options->range : "HEAD", limit, NULL, &error);
    if (!history)
        return report_trouble(error);
    Log log = {options, history, 0, isatty(STDERR_FILENO)};
    on_progress(&log);
    history_replay(history, NULL, on_progress, &log);

    g_autoptr(GPtrArray) all = history_kernels(history);
    g_autoptr(GPtrArray) kernels = pattern_filter(options->kernel, all, match_step);
    if (options->json)
        print_json(&log);
    else if (kernels->len)
        print_trends(history, kernels);
    if (history->is_cut_short && !options->max_count)
        say("stopped after %u commits; -n asks for more", limit);
    g_autofree char *unmatched = pattern_find_unmatched(options->kernel, all, match_step);
    if (!all->len)
        say("no commit gave a kernel");
    else if (unmatched)
        say("no kernel of any commit matches the pattern '%s'", unmatched);
    return all->len && !unmatched ? EXIT_OK : EXIT_TROUBLE;
}
