#include "batch/batch.h"

#include "base/path.h"
#include "base/words.h"
#include "batch/touched.h"
#include "batch/units.h"

static void batch_unit_free(BatchUnit *unit)
{
    g_free(unit->file);
    unit_summary_unref(unit->summary);
    g_free(unit);
}

void batch_free(Batch *batch)
{
    if (!batch)
        return;
    request_free(batch->request);
    diff_spec_clear(&batch->diff);
    g_strfreev(batch->limit_texts);
    g_clear_pointer(&batch->limits, g_array_unref);
    g_free(batch->repository_root);
    diff_target_free(batch->sides[OLD]);
    diff_target_free(batch->sides[NEW]);
    g_ptr_array_unref(batch->units);
    g_free(batch);
}

UnitSummary *batch_summary(const Batch *batch, unsigned index)
{
    return g_atomic_pointer_get(&((BatchUnit *)batch->units->pdata[index])->summary);
}

void batch_set_summary(Batch *batch, unsigned index, UnitSummary *summary)
{
    g_atomic_pointer_set(&((BatchUnit *)batch->units->pdata[index])->summary, summary);
}

GArray *batch_waiting(const Batch *batch)
{
    GArray *indices = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned i = 0; i < batch->units->len; i++)
        if (!batch_summary(batch, i))
            g_array_append_val(indices, i);
    return indices;
}

GPtrArray *batch_summaries(const Batch *batch)
{
    GPtrArray *summaries = g_ptr_array_new();
    for (unsigned i = 0; i < batch->units->len; i++)
        if (batch_summary(batch, i))
            g_ptr_array_add(summaries, batch_summary(batch, i));
    return summaries;
}

void batch_make_sides(const Batch *batch, const BatchUnit *unit, DiffTarget *sides[SIDE_COUNT])
{
    for (int side = OLD; side <= NEW; side++) {
        const DiffTarget *model = batch->sides[side];
        sides[side] = NULL;
        if (!unit->is_on_side[side])
            continue;
        bool is_commit = model->revision && !g_str_equal(model->revision, INDEX_REVISION);
        sides[side] = diff_target_new(model->request, is_commit ? model->state : model->revision,
                                      model->title);
        set_string(&sides[side]->request->file, unit->file);
        set_string(&sides[side]->against, model->against);
        sides[side]->repository_root = batch->repository_root;
        sides[side]->takes_every_arch = true;
    }
    diff_targets_pair(sides, batch->sides[NEW]->configurations);
}

/* Where a side has the unit, which it may have under another name; or NULL. */
static char *locate(Tree *tree, const char *file)
{
    if (tree && path_below(file, tree->root) && !tree_has_file(NULL, file))
        return tree_has_file(tree, file) ? g_strdup(file) : NULL;
    if (tree && path_below(file, tree->root))
        return tree->locate(tree, file);
    return tree_has_file(NULL, file) ? g_strdup(file) : NULL;
}

static void add_units(Batch *batch, const GPtrArray *files, const TargetTree *trees,
                      char *const *named)
{
    g_autoptr(GHashTable) former_names = string_table_new(NULL);
    FOR_EACH(const char, file, files) {
        BatchUnit *unit = g_new0(BatchUnit, 1);
        unit->file = g_strdup(file);
        g_ptr_array_add(batch->units, unit);
        for (int side = OLD; batch->is_diff && side <= NEW; side++) {
            char *path = locate(trees[side].tree, file);
            unit->is_on_side[side] = path != NULL;
            if (path && !g_str_equal(path, file))
                g_hash_table_add(former_names, g_steal_pointer(&path));
            g_free(path);
        }
    }
    for (unsigned i = batch->units->len; i-- > 0;) {
        BatchUnit *unit = batch->units->pdata[i];
        bool is_on_disk = tree_has_file(NULL, unit->file);
        bool is_nowhere = !unit->is_on_side[OLD] && !unit->is_on_side[NEW];
        bool was_named = named && word_in(unit->file, (const char *const *)named);
        bool is_newer = batch->is_diff && is_nowhere && is_on_disk && !was_named;
        if (is_newer || (!is_on_disk && g_hash_table_contains(former_names, unit->file)))
            g_ptr_array_remove_index(batch->units, i);
        else if (is_nowhere) /* so that its build says what is wrong */
            unit->is_on_side[NEW] = true;
    }
}

static void mark_untouched(Batch *batch, const TargetTree *trees, GCancellable *cancel)
{
    g_auto(Change) change = {.trees = {trees[OLD].tree, trees[NEW].tree},
                             .requests = {batch->sides[OLD]->request, batch->sides[NEW]->request},
                             .has_other_options = diff_spec_has_variant(&batch->diff)};
    change_init(&change);
    g_autoptr(GPtrArray) linked = g_ptr_array_new();
    bool is_any_touched = false;
    FOR_EACH(BatchUnit, unit, batch->units) {
        if (g_cancellable_is_cancelled(cancel))
            return;
        Touch touch = TOUCHED;
        if (unit->is_on_side[OLD] && unit->is_on_side[NEW])
            touch = change_touches(&change, unit->file, cancel);
        is_any_touched |= touch == TOUCHED;
        if (touch == UNTOUCHED)
            unit->summary = unit_summary_new(unit->file, UNIT_UNTOUCHED);
        else if (touch == TOUCHED_IF_ANY_IS)
            g_ptr_array_add(linked, unit);
    }
    /* Of part of a project, the changed callee may be in a unit that was not asked for. */
    if (is_any_touched || batch->is_partial)
        return;
    FOR_EACH(BatchUnit, unit, linked)
        unit->summary = unit_summary_new(unit->file, UNIT_UNTOUCHED);
}

static bool find_units(Batch *batch, char *const *paths, Repository *repository, TargetTree *trees,
                       GCancellable *cancel, GError **error)
{
    for (int side = OLD; repository && side <= NEW; side++)
        if (!diff_target_open_tree(batch->sides[side], repository, &trees[side]))
            return fail(error, "%s", batch->sides[side]->error->message);
    g_autoptr(GPtrArray) files =
        units_find(batch->request, paths, batch->is_diff ? trees : NULL, cancel, error);
    if (!files)
        return false;
    add_units(batch, files, trees, paths);
    if (repository)
        mark_untouched(batch, trees, cancel);
    for (int side = OLD; side <= NEW; side++) {
        const Revision *revision = trees[side].revision;
        if (revision && revision->error)
            return fail(error, "cannot read %s: %s", revision->tree.name, revision->error->message);
    }
    return !g_cancellable_set_error_if_cancelled(cancel, error);
}

Batch *batch_new(const BatchOrder *order, GCancellable *cancel, GError **error)
{
    g_autoptr(Batch) batch = g_new(Batch, 1);
    *batch = (Batch){.request = request_copy(order->request),
                     .is_diff = order->diff != NULL,
                     .is_partial = order->paths != NULL,
                     .limit_texts = g_strdupv((char **)order->limits),
                     .units = g_ptr_array_new_with_free_func((GDestroyNotify)batch_unit_free)};
    batch->limits = limits_parse(batch->limit_texts, batch->is_diff, error);
    if (!batch->limits)
        return NULL;
    batch->options = (SummaryOptions){.report = order->report,
                                      .limits = batch->limits,
                                      .pattern = batch->request->kernel,
                                      .is_one_of_many = true};
    take_string(&batch->request->file, units_anchor(order->paths));
    if (order->diff) {
        batch->diff = diff_spec_copy(order->diff);
        diff_spec_make_sides(order->diff, batch->request, batch->sides);
    }
    if (!batch->sides[NEW])
        batch->sides[NEW] = diff_target_new(batch->request, NULL, NULL);
    diff_targets_pair(batch->sides, batch->sides[NEW]->configurations);

    g_autoptr(Repository) repository = NULL;
    if (batch->sides[OLD] && batch->sides[OLD]->revision) {
        if (!(repository = repository_open(batch->request->file, cancel, error)))
            return NULL;
        batch->repository_root = g_strdup(repository->root);
    }
    TargetTree trees[SIDE_COUNT] = {0};
    bool ok = find_units(batch, order->paths, repository, trees, cancel, error);
    target_tree_clear(&trees[OLD]);
    target_tree_clear(&trees[NEW]);
    return ok ? g_steal_pointer(&batch) : NULL;
}
