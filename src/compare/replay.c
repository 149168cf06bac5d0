#include "compare/replay.h"

#include "base/pool.h"
#include "base/priority.h"
#include "base/words.h"
#include "compare/heading.h"
#include "diff/verdict.h"
#include "pipeline/caveats.h"

enum { WORKER_LIMIT = 4 };

typedef struct {
    History *history;
    GCancellable *cancel;
    void (*progress)(void *data);
    void *data;

    GMutex lock;
    GCond is_released;
    GHashTable *busy; /* versions being built */
    unsigned next_row;
} Replay;

DiffTarget *history_contender(const History *history, unsigned row, int side,
                              const Request *request)
{
    const HistoryRow *at = history->rows->pdata[row];
    return at->paths[side]
               ? diff_target_new(request, side == NEW ? at->commit->id : at->commit->parents[0],
                                 NULL)
               : NULL;
}

/* A commit's parent is as a rule the next row's commit. So each worker takes first the side that
 * no other is building; by then the other is in the cache. */
static void build_sides(Replay *replay, const HistoryRow *row, DiffTarget *sides[SIDE_COUNT],
                        Repository *repository)
{
    bool is_wanted[SIDE_COUNT] = {sides[OLD] != NULL, true};
    g_mutex_lock(&replay->lock);
    while (is_wanted[OLD] || is_wanted[NEW]) {
        int side =
            is_wanted[NEW] && !g_hash_table_contains(replay->busy, &row->versions[NEW]) ? NEW : OLD;
        if (!is_wanted[side] || g_hash_table_contains(replay->busy, &row->versions[side])) {
            g_cond_wait(&replay->is_released, &replay->lock);
            continue;
        }
        g_hash_table_add(replay->busy, (void *)&row->versions[side]);
        g_mutex_unlock(&replay->lock);
        diff_target_build(sides[side], repository, replay->cancel);
        g_mutex_lock(&replay->lock);
        g_hash_table_remove(replay->busy, &row->versions[side]);
        g_cond_broadcast(&replay->is_released);
        is_wanted[side] = false;
    }
    g_mutex_unlock(&replay->lock);
}

static void step_free(void *pointer)
{
    KernelStep *step = pointer;
    g_free(step->names[OLD]);
    g_free(step->names[NEW]);
    g_free(step->label);
    g_free(step->symbol);
    g_free(step);
}

static CommitResult *findings_of(DiffTarget *const sides[SIDE_COUNT])
{
    g_assert(sides[NEW]);
    CommitResult *findings = g_new(CommitResult, 1);
    *findings = (CommitResult){.kernels = g_ptr_array_new_with_free_func(step_free)};
    /* A parent that does not compile has a row of its own, but a question must reach the user. */
    for (int side = OLD; side <= NEW; side++) {
        if (!sides[side] || !sides[side]->error)
            continue;
        bool asks = sides[side]->question.kind == ASK_TRUST;
        findings->needs_trust |= asks;
        if (asks || side == NEW)
            set_string(&findings->failure, sides[side]->error->message);
    }
    if (sides[NEW]->error)
        return findings;
    findings->arch = g_strdup(sides[NEW]->build->listing->arch);
    findings->caveats = caveats_of(sides[NEW]->build);
    findings->caveat_text = caveats_describe(sides[NEW]->build);
    findings->unseen = heading_unseen(sides);
    g_autoptr(Listing) nothing = listing_new("", "/");
    bool has_parent = sides[OLD] && !sides[OLD]->error;
    g_autoptr(Diff) diff =
        diff_new(has_parent ? sides[OLD]->build->listing : nothing, sides[NEW]->build->listing);
    for (unsigned i = 0; i < diff->kernels->len; i++) {
        KernelDiff *pair = diff->kernels->pdata[i];
        kernel_diff_judge(pair);
        KernelStep *step = g_new(KernelStep, 1);
        *step = (KernelStep){.label = g_strdup(kernel_diff_subject(pair)->label),
                             .symbol = g_strdup(kernel_diff_subject(pair)->symbol),
                             .has_verdict = has_parent || !sides[OLD],
                             .verdict = pair->verdict};
        for (int side = OLD; side <= NEW; side++) {
            step->names[side] = pair->kernels[side] ? g_strdup(pair->kernels[side]->name) : NULL;
            step->metrics[side] = metrics_of_side(pair, side);
        }
        g_ptr_array_add(findings->kernels, step);
    }
    return findings;
}

static void work(unsigned worker G_GNUC_UNUSED, void *data)
{
    Replay *replay = data;
    const History *history = replay->history;
    priority_lower();
    g_autoptr(Repository) repository =
        repository_open(history->request->file, replay->cancel, NULL);
    for (unsigned index;
         (index = (unsigned)g_atomic_int_add(&replay->next_row, 1)) < history->rows->len &&
         !g_cancellable_is_cancelled(replay->cancel);) {
        HistoryRow *row = history->rows->pdata[index];
        g_autoptr(DiffTarget) before = history_contender(history, index, OLD, history->request);
        g_autoptr(DiffTarget) after = history_contender(history, index, NEW, history->request);
        DiffTarget *sides[SIDE_COUNT] = {before, after};
        build_sides(replay, row, sides, repository);
        g_atomic_pointer_set(&row->findings, findings_of(sides));
        g_mutex_lock(&replay->lock);
        replay->progress(replay->data);
        g_mutex_unlock(&replay->lock);
    }
}

void history_replay(History *history, GCancellable *cancel, void (*progress)(void *data),
                    void *data)
{
    g_autoptr(GHashTable) busy = g_hash_table_new(g_int64_hash, g_int64_equal);
    Replay replay = {history, cancel, progress, data, .busy = busy};
    g_mutex_init(&replay.lock);
    g_cond_init(&replay.is_released);
    pool_run(MIN(processor_count(), WORKER_LIMIT), work, &replay, cancel);
    g_cond_clear(&replay.is_released);
    g_mutex_clear(&replay.lock);
}

bool history_find_kernel(const History *history, Listing *listing, const char *symbol,
                         GCancellable *cancel, char **name, char **label)
{
    g_autoptr(DiffTarget) newest = history_contender(history, 0, NEW, history->request);
    diff_target_build(newest, NULL, cancel);
    if (newest->error)
        return false;
    g_autoptr(Diff) diff = diff_new(newest->build->listing, listing);
    const KernelDiff *pair = diff_find(diff, listing_find_symbol(listing, symbol));
    if (!pair || !pair->kernels[OLD])
        return false;
    *name = g_strdup(pair->kernels[OLD]->name);
    *label = g_strdup(pair->kernels[OLD]->label);
    return true;
}
