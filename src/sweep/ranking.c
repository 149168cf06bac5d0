#include "sweep/ranking.h"

#include "base/words.h"
#include "diff/verdict.h"
#include "listing/names/names.h"

#include <string.h>

/* The template's name, so that its arguments may vary; unless the variant has several of it. */
static char *rivalry_of(const SweepRow *row)
{
    g_autofree char *identifier = name_identifier(row->kernel->symbol);
    /* All the configurations of a Triton kernel do the same work. */
    if (row->kernel->is_instance)
        return g_steal_pointer(&identifier);
    FOR_EACH(const SweepRow, other, row->variant->rows) {
        if (other == row || !strstr(other->kernel->name, identifier))
            continue;
        g_autofree char *its_identifier = name_identifier(other->kernel->symbol);
        if (g_str_equal(identifier, its_identifier))
            return g_strdup(row->kernel->name);
    }
    return g_steal_pointer(&identifier);
}

static bool has_same_code(const SweepRow *first, const SweepRow *second)
{
    Listing *listings[] = {first->variant->build->listing, second->variant->build->listing};
    const Kernel *kernels[] = {first->kernel, second->kernel};
    if (!kernels[OLD]->length || !g_str_equal(listings[OLD]->arch, listings[NEW]->arch))
        return false;
    g_autoptr(Diff) diff = diff_of_two(listings, kernels);
    KernelDiff *pair = diff->kernels->pdata[0];
    if (kernel_diff_has_new_code(pair))
        return false;
    kernel_diff_judge(pair);
    return pair->verdict == VERDICT_IDENTICAL;
}

static const SweepRow *find_model(const Sweep *sweep, const SweepRow *row)
{
    FOR_EACH(const Variant, variant, sweep->variants) {
        if (!variant->is_done)
            continue;
        FOR_EACH(const SweepRow, other, variant->rows)
            if (other->model == other && other->kernel->length == row->kernel->length &&
                g_str_equal(other->rivalry, row->rivalry) && has_same_code(other, row))
                return other;
    }
    return row;
}

void ranking_add(Sweep *sweep, Variant *variant)
{
    FOR_EACH(SweepRow, row, variant->rows) {
        row->rivalry = rivalry_of(row);
        row->model = find_model(sweep, row);
    }
}

/* Better in some column and worse in none. A figure that only one of them has settles nothing. */
static bool beats(const Metrics *winner, const Metrics *loser)
{
    bool is_better = false;
    Metric metric;
    for (unsigned i = 1; metric_at(IN_TABLE, i, &metric); i++) {
        if ((winner->values[metric] == UNKNOWN_AMOUNT) != (loser->values[metric] == UNKNOWN_AMOUNT))
            return false;
        int order = metrics_compare(winner, loser, metric, false);
        if (order < 0)
            return false;
        is_better |= order > 0;
    }
    return is_better;
}

static void rank_rivals(void *name G_GNUC_UNUSED, void *array, void *unused G_GNUC_UNUSED)
{
    const GPtrArray *rivals = array;
    FOR_EACH(SweepRow, row, rivals) {
        row->is_best = rivals->len > 1;
        row->same_as = NULL;
        FOR_EACH(const SweepRow, rival, rivals) {
            if (row->is_best && beats(&rival->metrics, &row->metrics))
                row->is_best = false;
            if (!row->same_as && rival_index < row_index && rival->model == row->model)
                row->same_as = rival;
        }
    }
}

void ranking_update(Sweep *sweep)
{
    g_autoptr(GHashTable) rivalries = string_table_new((GDestroyNotify)g_ptr_array_unref);
    FOR_EACH(const Variant, variant, sweep->variants) {
        if (!variant->is_done)
            continue;
        FOR_EACH(SweepRow, row, variant->rows) {
            if (!g_hash_table_contains(rivalries, row->rivalry))
                g_hash_table_insert(rivalries, g_strdup(row->rivalry), g_ptr_array_new());
            g_ptr_array_add(g_hash_table_lookup(rivalries, row->rivalry), row);
        }
    }
    g_hash_table_foreach(rivalries, rank_rivals, NULL);
}
