#include "cli/bisect.h"

#include "base/text.h"
#include "base/words.h"
#include "compare/bisect.h"
#include "report/json.h"

static const char *outcome_name(TrialOutcome outcome)
{
    return WORDS("", "good", "bad", "skipped")[outcome];
}

static void on_trial(unsigned row, const BisectTrial *trial, unsigned left, void *history)
{
    g_autofree char *reason =
        trial->outcome == TRIAL_SKIPPED ? g_strdup_printf(" (%s)", trial->reason) : g_strdup("");
    say("%.*s %s%s; %u commit%s left", SHORT_ID_LENGTH, history_commit(history, row)->id,
        outcome_name(trial->outcome), reason, left, plural(left));
}

static void print_json(const History *history, const Bisection *result)
{
    json_t *suspects = json_array(), *trials = json_array();
    FOR_EACH_VALUE(const unsigned, row, result->suspects)
        json_array_append_new(suspects, json_string(history_commit(history, *row)->id));
    for (unsigned row = 0; row < result->row_count; row++) {
        const BisectTrial *trial = &result->trials[row];
        if (trial->outcome != TRIAL_NONE)
            json_array_append_new(trials, json_pack("{ss ss so}", "commit",
                                                    history_commit(history, row)->id, "outcome",
                                                    outcome_name(trial->outcome), "reason",
                                                    json_text(trial->reason)));
    }
    const Commit *first =
        result->first < 0 ? NULL : history_commit(history, (unsigned)result->first);
    json_print(json_pack("{so so so so}", "first", json_text(first ? first->id : NULL), "subject",
                         json_text(first ? first->subject : NULL), "suspects", suspects, "trials",
                         trials));
}

static void print_commit(const Commit *commit)
{
    g_autofree char *date = commit_date(commit);
    print(stdout, INK_YELLOW, "%s", commit->id);
    print(stdout, INK_PLAIN, " %s %s\n", date, commit->subject);
}

static void print_text(const History *history, const Bisection *result)
{
    if (result->first < 0) {
        puts("the newest commit keeps the limits");
        return;
    }
    print_commit(history_commit(history, (unsigned)result->first));
    print(stdout, INK_RED, "  %s\n", result->trials[result->first].reason);
    if (result->suspects->len)
        puts(
            "\nThese come just before it and could not be judged, so one may be to blame instead:");
    FOR_EACH_VALUE(const unsigned, row, result->suspects)
        print_commit(history_commit(history, *row));
}

ExitStatus command_bisect(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) limits = limits_parse(options->limits, true, &error);
    const char *range = options->diff.range ? options->diff.range : "HEAD";
    unsigned most = options->max_count ? (unsigned)options->max_count : G_MAXINT;
    g_autoptr(History) history =
        limits ? history_new(options->request, range, most, NULL, &error) : NULL;
    if (!history)
        return report_trouble(error);
    BisectOrder order = {.history = history,
                         .limits = limits,
                         .pattern = options->request->kernel,
                         .launch = options->report.launch,
                         .progress = on_trial,
                         .data = history};
    g_auto(Bisection) result = {0};
    if (!bisect_run(&order, &result, &error))
        return report_trouble(error);
    if (options->report.json)
        print_json(history, &result);
    else
        print_text(history, &result);
    return result.first < 0 ? EXIT_OK : EXIT_DIFFERENT;
}
