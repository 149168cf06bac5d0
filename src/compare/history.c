#include "compare/history.h"

#include "base/drawing.h"
#include "base/path.h"
#include "base/words.h"
#include "compare/include_hash.h"
#include "compare/target.h"
#include "git/rename.h"

typedef struct {
    Repository *repository;
    DiffTarget *reader; /* of the commits: it holds what the user trusts */
    IncludeHash *includes;
    GPtrArray *names; /* the paths that the file has had */
    const char *unit; /* the file that includes it, or NULL if it is compiled itself */
} CommitSearch;

/* Returns the file's path in a commit, or NULL. */
static const char *examine(CommitSearch *search, const char *id, uint64_t *version)
{
    g_autoptr(Revision) revision = diff_target_open(search->reader, search->repository, id);
    *version = 0;
    FOR_EACH(const char, path, search->names) {
        if (revision_file_id(revision, path)) {
            bool has_unit = search->unit && revision_file_id(revision, search->unit);
            *version =
                include_hash_version(search->includes, revision, has_unit ? search->unit : path);
            return path;
        }
    }
    return NULL;
}

static void add_name(CommitSearch *search, char *relative)
{
    if (!relative)
        return;
    g_autofree char *path = g_build_filename(search->repository->root, relative, NULL);
    words_add_once(search->names, path);
    g_free(relative);
}

static HistoryRow *row_for(CommitSearch *search, const Commit *commit)
{
    HistoryRow row = {.commit = commit};
    const char *path = examine(search, commit->id, &row.versions[NEW]), *before = NULL;
    if (!path)
        return NULL;
    /* A merge counts only if it differs from every parent. The loop ends on the first parent. */
    for (unsigned i = g_strv_length(commit->parents); i-- > 0;) {
        before = examine(search, commit->parents[i], &row.versions[OLD]);
        if (row.versions[OLD] == row.versions[NEW])
            return NULL;
    }
    if (!before && commit->parents[0]) {
        add_name(search, rename_between(search->repository, commit->parents[0], commit->id,
                                        path_below(path, search->repository->root)));
        before = examine(search, commit->parents[0], &row.versions[OLD]);
    }
    row.paths[OLD] = g_strdup(before);
    row.paths[NEW] = g_strdup(path);
    HistoryRow *kept = g_new(HistoryRow, 1);
    *kept = row;
    return kept;
}

static void result_free(CommitResult *result)
{
    if (!result)
        return;
    g_free(result->failure);
    g_ptr_array_unref(result->kernels);
    g_free(result->arch);
    g_clear_pointer(&result->unseen, g_ptr_array_unref);
    g_clear_pointer(&result->caveats, g_ptr_array_unref);
    g_free(result->caveat_text);
    g_free(result);
}

static void row_free(void *pointer)
{
    HistoryRow *row = pointer;
    g_free(row->paths[OLD]);
    g_free(row->paths[NEW]);
    result_free(row->result);
    result_free(row->glimpse);
    g_free(row);
}

History *history_new(const Request *request, const char *range, unsigned limit,
                     GCancellable *cancel, GError **error)
{
    g_autoptr(Repository) repository = repository_open(request->file, cancel, error);
    g_autoptr(GPtrArray) commits = repository ? repository_commits(repository, range, error) : NULL;
    g_autoptr(Recipe) recipe = commits ? recipe_new(request, NULL, cancel, error) : NULL;
    if (recipe && !recipe->front_end->compiles_source && !recipe->front_end->runs_own_command)
        return fail_null(error, "the history takes a source; give its build with --build");
    g_autoptr(IncludeHash) includes =
        recipe ? include_hash_new(request, recipe, repository, error) : NULL;
    if (!includes)
        return NULL;

    g_autoptr(History) history = g_new(History, 1);
    *history = (History){.request = request_copy(request),
                         .commits = g_ptr_array_ref(commits),
                         .rows = g_ptr_array_new_with_free_func(row_free)};
    g_autoptr(GPtrArray) names = words_new();
    g_autoptr(DiffTarget) reader = diff_target_new(request, NULL, "a commit");
    CommitSearch search = {.repository = repository,
                           .reader = reader,
                           .includes = includes,
                           .names = names,
                           .unit =
                               g_strcmp0(recipe->unit, request->file) == 0 ? NULL : recipe->unit};
    words_add(names, request->file);
    if (commits->len)
        add_name(&search, rename_follow(repository, ((Commit *)commits->pdata[0])->id,
                                        path_below(request->file, repository->root)));

    if (commits->len)
        examine(&search, ((Commit *)commits->pdata[0])->id, &history->newest_version);
    for (unsigned i = 0;
         i < commits->len && !history->is_cut_short && !g_cancellable_is_cancelled(cancel); i++) {
        HistoryRow *row = row_for(&search, commits->pdata[i]);
        if (row)
            g_ptr_array_add(history->rows, row);
        history->is_cut_short = history->rows->len > limit;
    }
    g_ptr_array_set_size(history->rows, (int)MIN(history->rows->len, limit));
    if (history->rows->len)
        return g_steal_pointer(&history);
    return fail_null(error, "no commit in %s touches %s", range, path_for_display(request->file));
}

void history_free(History *history)
{
    if (!history)
        return;
    request_free(history->request);
    g_ptr_array_unref(history->rows);
    g_ptr_array_unref(history->commits);
    g_free(history);
}

const Commit *history_commit(const History *history, unsigned row)
{
    return ((HistoryRow *)history->rows->pdata[row])->commit;
}

const CommitResult *history_result(const History *history, unsigned row)
{
    HistoryRow *at = history->rows->pdata[row];
    const CommitResult *whole = g_atomic_pointer_get(&at->result);
    return whole ? whole : g_atomic_pointer_get(&at->glimpse);
}

unsigned history_count_built(const History *history)
{
    unsigned count = 0;
    FOR_EACH(HistoryRow, row, history->rows)
        count += g_atomic_pointer_get(&row->result) != NULL;
    return count;
}

const char *kernel_step_name(const KernelStep *step)
{
    return step->names[step->names[NEW] ? NEW : OLD];
}

static KernelStep *find_step(const CommitResult *result, const char *name, const char *label)
{
    KernelStep *by_label = NULL;
    for (unsigned i = 0; result && i < result->kernels->len; i++) {
        KernelStep *step = result->kernels->pdata[i];
        if (kernel_step_name(step) == name)
            return step;
        if (step->label == label)
            by_label = step;
    }
    return by_label;
}

GPtrArray *history_trace(const History *history, const char *name, const char *label)
{
    GPtrArray *trace = g_ptr_array_new();
    name = g_intern_string(name);
    label = g_intern_string(label);
    for (unsigned i = 0; i < history->rows->len; i++) {
        KernelStep *step = find_step(history_result(history, i), name, label);
        g_ptr_array_add(trace, step);
        name = step && step->names[OLD] ? step->names[OLD] : name;
        label = step ? step->label : label;
    }
    return trace;
}

GPtrArray *history_trace_step(const History *history, const KernelStep *step)
{
    return history_trace(history, kernel_step_name(step), step->label);
}

GPtrArray *history_kernels(const History *history)
{
    GPtrArray *kernels = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < history->rows->len; i++) {
        const CommitResult *result = history_result(history, i);
        for (unsigned j = 0; result && j < result->kernels->len; j++) {
            KernelStep *step = result->kernels->pdata[j];
            bool has_new_label = g_hash_table_add(seen, (char *)step->label);
            if (g_hash_table_add(seen, (char *)kernel_step_name(step)) && has_new_label)
                g_ptr_array_add(kernels, step);
            if (step->names[OLD])
                g_hash_table_add(seen, (char *)step->names[OLD]);
        }
    }
    return kernels;
}

static int value_at(const GPtrArray *trace, unsigned row, Metric metric)
{
    const KernelStep *step = trace->pdata[row];
    return step ? step->metrics[NEW].values[metric] : UNKNOWN_AMOUNT;
}

char *history_trend(const GPtrArray *trace, Metric metric)
{
    int least = G_MAXINT, most = 0;
    for (unsigned i = 0; i < trace->len; i++) {
        int value = value_at(trace, i, metric);
        least = value == UNKNOWN_AMOUNT ? least : MIN(least, value);
        most = MAX(most, value);
    }
    GString *graph = g_string_new("");
    for (unsigned i = trace->len; i-- > 0;) {
        int value = value_at(trace, i, metric);
        g_string_append(graph, value == UNKNOWN_AMOUNT ? " "
                                                       : drawing_level((unsigned)(value - least),
                                                                       (unsigned)(most - least)));
    }
    return g_string_free(graph, FALSE);
}
