#include "cli/project.h"

#include "base/path.h"
#include "base/pool.h"
#include "base/resources.h"
#include "base/words.h"
#include "batch/spread.h"
#include "cli/run.h"
#include "listing/names/pattern.h"
#include "report/diffjson.h"
#include "report/summary/difftext.h"
#include "report/summary/markdown.h"
#include "report/summary/stats.h"
#include "report/summary/unitsjson.h"

#include <unistd.h>

typedef struct {
    const Batch *batch;
    bool prints_tables; /* of stats, as they come */
    unsigned printed;   /* units */
    unsigned done, wanted;
    gint64 began_at;
    GHashTable *said;
} Progress;

static void say_once(Progress *progress, const GPtrArray *notes)
{
    FOR_EACH(const char, note, notes)
        if (g_hash_table_add(progress->said, g_strdup(note)))
            say("%s", note);
}

static void show_count(const Progress *progress)
{
    if (!isatty(STDERR_FILENO) || progress->done == progress->wanted)
        return;
    g_autofree char *left = time_left(progress->began_at, progress->done, progress->wanted);
    fprintf(stderr, "%u of %u units%s", progress->done, progress->wanted, left);
}

static char *outcome_of(const UnitSummary *unit, bool is_diff)
{
    if (unit->state != UNIT_BUILT)
        return g_strdup(unit->state == UNIT_FAILED ? "failed" : "the same text");
    unsigned different = 0, worse = 0;
    FOR_EACH(const KernelSummary, kernel, unit->kernels) {
        different += kernel->figures.verdict != VERDICT_IDENTICAL;
        worse += *kernel->worse != '\0';
    }
    if (!is_diff)
        return g_strdup_printf("%u kernel%s", unit->kernels->len, plural(unit->kernels->len));
    return g_strdup_printf("%u of %u differ, %u worse", different, unit->kernels->len, worse);
}

static void on_unit(unsigned index, void *data)
{
    Progress *progress = data;
    const Batch *batch = progress->batch;
    const UnitSummary *unit = batch_summary(batch, index);
    progress->done++;
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
    say_once(progress, unit->notes);
    /* What the cache had comes too fast to read. */
    bool is_slow = g_get_monotonic_time() - progress->began_at > G_TIME_SPAN_SECOND / 4;
    g_autofree char *outcome = outcome_of(unit, batch->is_diff);
    g_autofree char *left = time_left(progress->began_at, progress->done, progress->wanted);
    if (is_slow && !(progress->prints_tables && isatty(STDERR_FILENO)))
        say("%s: %s (%u of %u units%s)", path_for_display(unit->file), outcome, progress->done,
            progress->wanted, left);
    for (; progress->prints_tables && progress->printed < batch->units->len; progress->printed++) {
        if (!batch_summary(batch, progress->printed))
            break;
        print_unit_stats(batch_summary(batch, progress->printed));
    }
    show_count(progress);
}

static bool build(const Options *options, Batch *batch, GError **error)
{
    g_autoptr(GArray) waiting = batch_waiting(batch);
    g_autoptr(GHashTable) said = string_table_new(NULL);
    Progress progress = {.batch = batch,
                         .prints_tables = !batch->is_diff && !options->report.json &&
                                          !metric_order_is_given(options->report.order),
                         .wanted = waiting->len,
                         .began_at = g_get_monotonic_time(),
                         .said = said};
    for (int side = OLD; side <= NEW; side++)
        if (batch->sides[side])
            say_once(&progress, batch->sides[side]->notes);
    if (run_options_has_launcher(options->order)) {
        g_autofree char *command = own_command_line(options, NULL);
        return batch_spread(batch, options->order, command, on_unit, &progress, error);
    }
    show_count(&progress);
    batch_build(batch, NULL, on_unit, &progress);
    return true;
}

static json_t *json_batch_side(const DiffTarget *side)
{
    return json_pack("{so sb so}", "title", json_text(side->title), "flags_assumed",
                     side->assumes_flags, "notes", json_words(side->notes));
}

static void print_diffs(const Options *options, const Batch *batch, const GPtrArray *units,
                        const LimitResults *limits)
{
    Overview overview = {.units = units, .has_many = true};
    for (int side = OLD; side <= NEW; side++) {
        overview.titles[side] = batch->sides[side]->title;
        overview.assumes_flags[side] = batch->sides[side]->assumes_flags;
    }
    if (options->report.json) {
        json_t *head = json_pack("{so so}", "old", json_batch_side(batch->sides[OLD]), "new",
                                 json_batch_side(batch->sides[NEW]));
        json_add_limits(head, limits);
        json_print_units(head, units, options->report.order);
    } else if (options->report.markdown) {
        print_markdown(&overview, limits);
    } else {
        print_diff(&overview);
    }
}

static void print_all_stats(const Options *options, const GPtrArray *units,
                            const GPtrArray *kernels)
{
    MetricOrder order = options->report.order;
    if (options->report.json) {
        const char *arch = kernels->len ? ((KernelSummary *)kernels->pdata[0])->arch : NULL;
        json_print_units(json_pack("{so}", "arch", json_text(arch)), units, order);
        return;
    }
    if (metric_order_is_given(order))
        print_stats(units, order, true);
    print_stats_remarks(units);
}

static Match match_summary(const char *pattern, const void *item)
{
    const KernelSummary *kernel = item;
    return pattern_match(pattern, kernel->symbol, kernel->spellings);
}

static ExitStatus report(const Options *options, const Batch *batch)
{
    g_autoptr(GPtrArray) units = batch_summaries(batch);
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    g_auto(LimitResults) limits = limit_results_new();
    unsigned failed = 0, unbuilt = 0, different = 0;
    FOR_EACH(const UnitSummary, unit, units) {
        failed += unit->state == UNIT_FAILED;
        unbuilt += unit->state < UNIT_BUILT;
        limit_results_extend(&limits, &unit->limits);
        FOR_EACH(KernelSummary, kernel, unit->kernels) {
            g_ptr_array_add(kernels, kernel);
            different += kernel->figures.verdict != VERDICT_IDENTICAL;
        }
    }
    if (unbuilt && limits_have_amount(batch->limits))
        words_add_printf(limits.skipped,
                         "%u unit%s cannot have changed, and no limit was applied there", unbuilt,
                         plural(unbuilt));
    if (batch->is_diff)
        print_diffs(options, batch, units, &limits);
    else
        print_all_stats(options, units, kernels);

    ExitStatus status = report_limits(&limits);
    g_autofree char *unmatched =
        pattern_find_unmatched(options->request->kernel, kernels, match_summary);
    if (unmatched)
        say("no kernel of the units that were built matches the pattern '%s'", unmatched);
    if (failed)
        say("%u of %u units failed", failed, units->len);
    if (failed || (unmatched && !unbuilt))
        return EXIT_TROUBLE;
    return !batch->limits->len && different ? EXIT_DIFFERENT : status;
}

ExitStatus command_project(const Options *options)
{
    batch_prepare_worker(options->request);
    /* Slurm has given each task its processors. */
    if (batch_worker_folder() && !options->job_limit)
        pool_set_limit(MIN(pool_limit(), processor_count()));
    BatchOrder order = {.request = options->request,
                        .paths = options->paths,
                        .diff = options->command == COMMAND_DIFF ? &options->diff : NULL,
                        .report = options->report,
                        .limits = options->limits};
    g_autoptr(GError) error = NULL;
    g_autoptr(Batch) batch = batch_new(&order, NULL, &error);
    if (!batch)
        return report_trouble(error);
    if (batch_worker_folder())
        return batch_work(batch, &error) ? EXIT_OK : report_trouble(error);
    return build(options, batch, &error) ? report(options, batch) : report_trouble(error);
}
