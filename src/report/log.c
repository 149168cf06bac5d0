#include "report/log.h"

#include "base/drawing.h"
#include "diff/verdict.h"
#include "report/diffwords.h"
#include "report/hunks.h"
#include "report/json.h"

#include <unistd.h>

Match match_step(const char *pattern, const void *item)
{
    const KernelStep *step = item;
    return pattern_match(pattern, step->symbol, step->spellings);
}

/* What a row says of the kernels asked for, which may have had other names then. */
static GPtrArray *steps_of_row(const LogReport *log, unsigned row)
{
    const CommitResult *result = history_result(log->history, row);
    if (!log->pattern)
        return g_ptr_array_ref(result->kernels);
    GPtrArray *steps = g_ptr_array_new();
    g_autoptr(GPtrArray) all = history_kernels(log->history);
    g_autoptr(GPtrArray) wanted = pattern_filter(log->pattern, all, match_step);
    FOR_EACH(const KernelStep, step, wanted) {
        g_autoptr(GPtrArray) trace = history_trace_step(log->history, step);
        if (trace->pdata[row])
            g_ptr_array_add(steps, trace->pdata[row]);
    }
    return steps;
}

static void print_steps(const GPtrArray *steps)
{
    Table *table = table_new("lll", WORDS("", "kernel", "verdict"));
    for (Metric metric = 0; metric < LOG_METRIC_COUNT; metric++)
        table_add_column(table, 'r', metric_name(metric));
    FOR_EACH(const KernelStep, step, steps) {
        table_add(table, INK_PLAIN, "%s", "");
        table_add(table, INK_PLAIN, "%s", step->label);
        table_add(table, verdict_ink(step->verdict), "%s",
                  step->has_verdict ? verdict_name(step->verdict) : "-");
        table_add_metrics(table, step->metrics, LOG_METRIC_COUNT);
    }
    table_finish(table);
}

static void print_row(const LogReport *log, unsigned row)
{
    const Commit *commit = history_commit(log->history, row);
    const CommitResult *result = history_result(log->history, row);
    g_autofree char *date = commit_date(commit);
    print(stdout, INK_YELLOW, "%.*s", SHORT_ID_LENGTH, commit->id);
    print(stdout, INK_PLAIN, " %s %s\n", date, commit->subject);
    if (result->failure)
        print(stdout, INK_RED, "  %s\n", result->failure);
    g_autofree char *scope = heading_scope(result->arch, result->unseen);
    if (scope)
        print(stdout, INK_YELLOW, "  %s\n", scope);
    if (result->caveat_text && *result->caveat_text)
        print(stdout, INK_YELLOW, "  %s\n", result->caveat_text);
    g_autoptr(GPtrArray) steps = steps_of_row(log, row);
    if (steps->len)
        print_steps(steps);
    putchar('\n');
    fflush(stdout);
}

void print_log_progress(void *data)
{
    LogReport *log = data;
    unsigned count = log->history->rows->len, built = history_count_built(log->history);
    bool shows_progress = isatty(STDERR_FILENO);
    if (shows_progress)
        fputs("\r\033[K", stderr);
    while (!log->json && log->printed < count && history_result(log->history, log->printed))
        print_row(log, log->printed++);
    if (shows_progress && built < count)
        fprintf(stderr, "built %u of %u commits", built, count);
}

static void print_trends(const History *history, const GPtrArray *kernels)
{
    Table *table = table_new("l", WORDS("oldest to newest"));
    for (Metric metric = 0; metric < LOG_METRIC_COUNT; metric++)
        table_add_column(table, 'l', metric_name(metric));
    FOR_EACH(const KernelStep, step, kernels) {
        g_autoptr(GPtrArray) trace = history_trace_step(history, step);
        table_add(table, INK_PLAIN, "%s", step->label);
        for (Metric metric = 0; metric < LOG_METRIC_COUNT; metric++) {
            g_autofree char *trend = history_trend(trace, metric),
                            *graph = drawing_for_locale(trend);
            table_add(table, INK_CYAN, "%s", graph);
        }
    }
    table_finish(table);
}

static json_t *json_step(const KernelStep *step, const char *arch)
{
    json_t *object =
        json_pack("{so so so so so so}", "arch", json_text(arch), "inexact",
                  json_inexact(&step->metrics[NEW]), "name", json_text(kernel_step_name(step)),
                  "old_name", json_text(step->names[OLD]), "label", json_text(step->label),
                  "verdict", json_text(step->has_verdict ? verdict_name(step->verdict) : NULL));
    for (Metric metric = 0; metric < ALL_METRICS; metric++)
        if (metric_info(metric)->log_key)
            json_object_set_new(object, metric_info(metric)->log_key,
                                json_amount(step->metrics[NEW].values[metric]));
    return object;
}

static json_t *json_row(const LogReport *log, unsigned row)
{
    const Commit *commit = history_commit(log->history, row);
    const CommitResult *result = history_result(log->history, row);
    g_autoptr(GPtrArray) steps = steps_of_row(log, row);
    json_t *kernels = json_array();
    for (unsigned i = 0; i < steps->len; i++)
        json_array_append_new(kernels, json_step(steps->pdata[i], result->arch));
    json_t *others = result->unseen ? json_words(result->unseen) : json_array();
    return json_pack("{ss so so sI so so so so so}", "commit", commit->id, "subject",
                     json_text(commit->subject), "author", json_text(commit->author), "time",
                     (json_int_t)commit->time, "error", json_text(result->failure), "arch",
                     json_text(result->arch), "other_architectures", others, "caveats",
                     json_caveat_keys(result->caveats), "kernels", kernels);
}

void print_log(const LogReport *log)
{
    g_autoptr(GPtrArray) all = history_kernels(log->history);
    g_autoptr(GPtrArray) kernels = pattern_filter(log->pattern, all, match_step);
    if (log->json) {
        json_t *commits = json_array();
        for (unsigned row = 0; row < log->history->rows->len; row++)
            json_array_append_new(commits, json_row(log, row));
        json_print(json_pack("{so}", "commits", commits));
    } else if (kernels->len) {
        print_trends(log->history, kernels);
    }
}
