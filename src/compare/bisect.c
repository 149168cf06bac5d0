#include "compare/bisect.h"

#include "base/resources.h"
#include "base/words.h"
#include "compare/arch_diff.h"
#include "compare/history_build.h"

typedef struct {
    const BisectOrder *order;
    Bisection *result;
    DiffTarget *start;   /* what a change is measured from; NULL if there is none */
    GHashTable *cleared; /* the ids of commits that cannot be to blame */
    bool has_kernel;     /* the last trial had one that the pattern selects */
} Search;

void bisection_clear(Bisection *bisection)
{
    for (unsigned i = 0; i < bisection->row_count; i++)
        g_free(bisection->trials[i].reason);
    g_free(bisection->trials);
    g_clear_pointer(&bisection->suspects, g_array_unref);
}

static DiffTarget *build_commit(const Search *search, unsigned row, int side)
{
    const History *history = search->order->history;
    DiffTarget *target = history_target(history, row, side, history->request);
    if (target)
        target->takes_every_arch = true;
    diff_target_build(target, NULL, search->order->cancel);
    return target;
}

static BisectTrial judge(Search *search, DiffTarget *target)
{
    if (target->error)
        return (BisectTrial){TRIAL_SKIPPED, g_strdup(target->error->message)};
    const BisectOrder *order = search->order;
    g_autoptr(GPtrArray) arch_diffs =
        arch_diffs_new((DiffTarget *[]){search->start, target}, order->pattern, order->launch);
    g_auto(LimitResults) results = limit_results_new();
    search->has_kernel = false;
    FOR_EACH(const ArchDiff, arch_diff, arch_diffs) {
        FOR_EACH(const KernelDiff, pair, arch_diff->kernels) {
            if (!pair->kernels[NEW])
                continue;
            search->has_kernel = true;
            limits_check_pair(order->limits, pair->kernels[NEW]->label, arch_diff->diff, pair,
                              &results);
        }
    }
    if (results.failed->len)
        return (BisectTrial){TRIAL_BAD, g_strdup(results.failed->pdata[0])};
    if (results.undecided->len)
        return (BisectTrial){TRIAL_SKIPPED, g_strdup(results.undecided->pdata[0])};
    return (BisectTrial){TRIAL_GOOD, NULL};
}

/* The commit and all before it, as a set of ids. */
static GHashTable *ancestors_of(const History *history, const Commit *commit)
{
    GHashTable *ids = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(ids, commit->id);
    FOR_EACH(const Commit, each, history->commits)
        if (g_hash_table_contains(ids, each->id))
            for (char **parent = each->parents; *parent; parent++)
                g_hash_table_add(ids, *parent);
    return ids;
}

/* A good commit clears those before it, and a bad one all the others. */
static void learn(Search *search, unsigned row, TrialOutcome outcome)
{
    const History *history = search->order->history;
    g_autoptr(GHashTable) ancestors = ancestors_of(history, history_commit(history, row));
    FOR_EACH(const Commit, commit, history->commits)
        if (g_hash_table_contains(ancestors, commit->id) == (outcome == TRIAL_GOOD))
            g_hash_table_add(search->cleared, commit->id);
    if (outcome == TRIAL_BAD)
        search->result->first = (int)row;
}

/* The rows that may be to blame and have that outcome so far. */
static GArray *rows_in_question(const Search *search, TrialOutcome outcome)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned row = 0; row < search->result->row_count; row++)
        if (search->result->trials[row].outcome == outcome &&
            !g_hash_table_contains(search->cleared,
                                   history_commit(search->order->history, row)->id))
            g_array_append_val(rows, row);
    return rows;
}

static TrialOutcome try_row(Search *search, unsigned row)
{
    const BisectOrder *order = search->order;
    g_autoptr(DiffTarget) target = build_commit(search, row, NEW);
    if (g_cancellable_is_cancelled(order->cancel))
        return TRIAL_NONE;
    BisectTrial *trial = &search->result->trials[row];
    *trial = judge(search, target);
    if (trial->outcome != TRIAL_SKIPPED)
        learn(search, row, trial->outcome);
    g_autoptr(GArray) left = rows_in_question(search, TRIAL_NONE);
    if (order->progress)
        order->progress(row, trial, left->len, order->data);
    return trial->outcome;
}

/* The oldest version that builds. */
static bool find_start(Search *search, GError **error)
{
    unsigned row = search->result->row_count - 1;
    search->start = build_commit(search, row, OLD);
    for (row++; (!search->start || search->start->error) && row-- > 0;) {
        diff_target_free(search->start);
        search->start = build_commit(search, row, NEW);
        if (g_cancellable_set_error_if_cancelled(search->order->cancel, error))
            return false;
    }
    if (search->start->error)
        return fail(error, "no commit builds; %s", search->start->error->message);
    return true;
}

/* If nothing was found to be good, the fault may be older than the history. */
static bool check_before_history(Search *search, GError **error)
{
    const Bisection *result = search->result;
    for (unsigned row = 0; row < result->row_count; row++)
        if (result->trials[row].outcome == TRIAL_GOOD)
            return true;
    g_autoptr(DiffTarget) before = build_commit(search, result->row_count - 1, OLD);
    if (!before)
        return true;
    BisectTrial trial = judge(search, before);
    g_autofree char *reason = trial.reason;
    if (trial.outcome == TRIAL_GOOD)
        return true;
    return fail(error, "the range must begin at a commit that keeps the limit; in %s, %s",
                before->title, reason);
}

static unsigned newest_row(const History *history)
{
    FOR_EACH(const HistoryRow, row, history->rows)
        if (row->versions[NEW] == history->newest_version)
            return row_index;
    return 0;
}

static bool search_rows(Search *search, GError **error)
{
    Bisection *result = search->result;
    if (limits_have_change(search->order->limits) && !find_start(search, error))
        return false;
    unsigned newest = newest_row(search->order->history), row = newest;
    TrialOutcome outcome;
    while ((outcome = try_row(search, row)) == TRIAL_SKIPPED && row + 1 < result->row_count)
        row++;
    if (g_cancellable_set_error_if_cancelled(search->order->cancel, error))
        return false;
    if (outcome == TRIAL_SKIPPED || (outcome == TRIAL_GOOD && row != newest))
        return fail(error, "the newest commit cannot be judged: %s", result->trials[newest].reason);
    if (!search->has_kernel)
        return fail(error, "the newest commit has no such kernel");
    while (outcome != TRIAL_NONE && result->first >= 0) {
        g_autoptr(GArray) rows = rows_in_question(search, TRIAL_NONE);
        outcome =
            rows->len ? try_row(search, g_array_index(rows, unsigned, rows->len / 2)) : TRIAL_NONE;
    }
    if (g_cancellable_set_error_if_cancelled(search->order->cancel, error))
        return false;
    result->suspects = rows_in_question(search, TRIAL_SKIPPED);
    return result->first < 0 || check_before_history(search, error);
}

bool bisect_run(const BisectOrder *order, Bisection *result, GError **error)
{
    priority_lower();
    unsigned count = order->history->rows->len;
    *result = (Bisection){.trials = g_new0(BisectTrial, count), .row_count = count, .first = -1};
    g_autoptr(GHashTable) cleared = g_hash_table_new(g_str_hash, g_str_equal);
    Search search = {.order = order, .result = result, .cleared = cleared};
    bool ok = search_rows(&search, error);
    diff_target_free(search.start);
    return ok;
}
