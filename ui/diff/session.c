#include "ui/diff/session.h"

#include "base/resources.h"
#include "base/task.h"
#include "base/words.h"
#include "compare/arch_diff.h"
#include "compare/glimpse.h"
#include "report/diffwords.h"
#include "ui/setup/setup.h"
#include "ui/widget/pager.h"

enum { FOLLOW_SECONDS = 1 };

static void diff_result_clear(DiffResult *result)
{
    g_mutex_clear(&result->lock);
    g_hash_table_unref(result->remarks);
    g_clear_pointer(&result->kernels, g_ptr_array_unref);
    diff_free(result->diff);
    diff_target_free(result->sides[OLD]);
    diff_target_free(result->sides[NEW]);
    g_free(result->error);
    g_free(result->scope);
    g_free(result->built_with);
}
DEFINE_SHARED(DiffResult, diff_result)

char *diff_result_prepare(DiffResult *result, KernelDiff *pair)
{
    g_mutex_lock(&result->lock);
    for (Form form = 0; form < pair->listings[NEW]->form_count; form++)
        kernel_diff_sheet(pair, form);
    char *remarks = kernel_diff_remarks(pair);
    g_mutex_unlock(&result->lock);
    return remarks;
}

int diff_result_find(const DiffResult *result, const char *name, bool only_if_changed)
{
    for (int i = (int)result->kernels->len; name && i-- > 0;) {
        const KernelDiff *pair = result->kernels->pdata[i];
        const Kernel *kernel = kernel_diff_subject(pair);
        bool is_named = g_str_equal(kernel->name, name) || g_str_equal(kernel->label, name);
        if (is_named && (!only_if_changed || pair->verdict != VERDICT_IDENTICAL))
            return i;
    }
    return 0;
}

/* Makes a result, or works on the session's. */
typedef struct {
    DiffSession *session;
    DiffResult *result;
    Launch launch;
    char *kernel;
    char *symbol; /* of the kernel to glimpse, or NULL for the whole */
    bool is_turning, awaits_working_tree, is_niced, has_moved;
    KernelDiff *pair; /* to prepare, giving `remarks`, or to explain, giving `lines` */
    char *remarks;
    GPtrArray *lines;
} DiffTask;

/* Takes the result. */
static DiffTask *diff_task_new(DiffSession *session, DiffResult *result, KernelDiff *pair)
{
    DiffTask *task = g_new(DiffTask, 1);
    *task = (DiffTask){.session = session,
                       .result = result,
                       .pair = pair,
                       .launch = session->layer.viewer->view->launch,
                       .kernel = g_strdup(session->kernel),
                       .is_turning = session->is_turning};
    return task;
}

static void diff_task_free(void *data)
{
    DiffTask *task = data;
    diff_result_unref(task->result);
    g_free(task->kernel);
    g_free(task->symbol);
    g_free(task->remarks);
    g_clear_pointer(&task->lines, g_ptr_array_unref);
    g_free(task);
}

static void result_task_start(DiffSession *session, const TaskSteps *steps, KernelDiff *pair,
                              GCancellable **cancel)
{
    task_start(steps, diff_task_new(session, diff_result_ref(session->result), pair),
               task_renew(cancel));
}

static void compare(void *data, GCancellable *cancel)
{
    DiffTask *task = data;
    DiffResult *result = task->result;
    DiffTarget **sides = result->sides;
    if (task->is_niced)
        priority_lower();
    diff_targets_build(sides, cancel);
    for (int side = OLD; side <= NEW && !result->error; side++)
        if (sides[side] && sides[side]->error)
            result->error = g_strdup(sides[side]->error->message);
    if (result->error || task->awaits_working_tree || g_cancellable_is_cancelled(cancel))
        return;
    if (task->symbol && !glimpse_is_provisional(sides))
        return;

    g_autofree char *after = heading_describe(sides[NEW], sides[OLD]);
    g_autofree char *before = sides[OLD] ? heading_describe(sides[OLD], sides[NEW]) : NULL;
    if (before && !g_str_equal(before, after))
        result->built_with = g_strdup_printf("%s → %s", before, after);
    else
        result->built_with = g_strdup_printf("both %s", after);
    g_autoptr(GPtrArray) unseen = diff_targets_unseen(sides);
    result->scope = heading_scope(sides[NEW]->build->listing->arch, unseen);
    result->diff = diff_targets_compare(sides);
    effects_set_launch(result->diff, task->launch);
    result->is_provisional = task->symbol != NULL;
    result->kernels = task->symbol ? g_ptr_array_new() : diff_select_kernels(result->diff, NULL);
    KernelDiff *only = task->symbol ? glimpse_find(result->diff, sides, task->symbol) : NULL;
    if (only)
        g_ptr_array_add(result->kernels, only);
    if (!result->kernels->len)
        return;
    KernelDiff *pair =
        result->kernels->pdata[diff_result_find(result, task->kernel, task->is_turning)];
    g_hash_table_insert(result->remarks, pair, diff_result_prepare(result, pair));
}

/* A commit that is named by its id cannot move, and a side that never began has no state yet. */
static bool may_move(const DiffTarget *side)
{
    return side && side->revision && g_strcmp0(side->revision, side->state) != 0 &&
           !error_is_cancellation(side->error);
}

/* Git's files are polled for the reason that sources are: a commit on another NFS host raises no
 * event. */
static void check_revisions(void *data, GCancellable *cancel)
{
    DiffTask *task = data;
    g_autoptr(Repository) repository = NULL;
    for (int side = OLD; side <= NEW; side++) {
        const DiffTarget *target = task->result->sides[side];
        if (!may_move(target))
            continue;
        if (!repository)
            repository = repository_open(target->request->file, cancel, NULL);
        if (!repository)
            return;
        g_autofree char *state = revision_state(repository, target->revision);
        task->has_moved |= g_strcmp0(state, target->state) != 0;
    }
}

static void follow_revisions(DiffSession *session);

static void revisions_checked(void *data)
{
    const DiffTask *task = data;
    if (task->has_moved) {
        diff_session_refresh(&task->session->layer);
        viewer_repaint(task->session->layer.viewer);
    } else {
        follow_revisions(task->session);
    }
}

static gboolean on_follow_timer(void *data)
{
    static const TaskSteps steps = {check_revisions, revisions_checked, diff_task_free};
    DiffSession *session = data;
    session->follow_timer = 0;
    result_task_start(session, &steps, NULL, &session->following);
    return G_SOURCE_REMOVE;
}

static void follow_revisions(DiffSession *session)
{
    DiffTarget *const *sides = session->result->sides;
    if (may_move(sides[OLD]) || may_move(sides[NEW]))
        session->follow_timer = g_timeout_add_seconds(FOLLOW_SECONDS, on_follow_timer, session);
}

static void ask_for_trust(DiffSession *session)
{
    Viewer *viewer = session->layer.viewer;
    if (viewer_top(viewer) != &session->layer)
        return;
    for (int side = OLD; side <= NEW; side++) {
        const DiffTarget *target = session->result->sides[side];
        if (!target || target->question.kind != ASK_TRUST)
            continue;
        g_autofree char *risks = words_join(target->question.items, "\n");
        bool is_repeated = g_strcmp0(session->asked, risks) == 0;
        set_string(&session->asked, risks);
        if (!is_repeated)
            setup_ask(viewer, &target->question);
        return;
    }
}

static void show_result(DiffTask *task)
{
    DiffSession *session = task->session;
    /* The screen points into the result before until it has been told of this one. */
    g_autoptr(DiffResult) before G_GNUC_UNUSED = session->result;
    session->result = g_steal_pointer(&task->result);
    task_cancel(&session->preparing);
    session->updated(&session->layer);
    session->is_turning = false;
    viewer_repaint(session->layer.viewer);
}

static void glimpsed(void *data)
{
    DiffTask *task = data;
    const GPtrArray *kernels = task->result->kernels;
    if (kernels && kernels->len && !g_cancellable_is_cancelled(task->session->layer.cancel))
        show_result(task);
}

static void compared(void *data)
{
    DiffTask *task = data;
    DiffSession *session = task->session;
    session->is_ahead = false;
    if (g_cancellable_is_cancelled(session->layer.cancel))
        return;
    if (task->awaits_working_tree && !task->result->error) {
        if (!live_state(session->layer.viewer->live)->is_building)
            diff_session_refresh(&session->layer);
        return;
    }
    show_result(task);
    session->is_busy = false;
    follow_revisions(session);
    /* A later save may have been previewed meanwhile. */
    task_cancel(&session->glimpsing);
    session->glimpsed_at = 0;
    diff_session_glimpse(&session->layer);
    ask_for_trust(session);
}

/* Its new side is NULL for the working tree. */
static DiffTask *compare_task_new(DiffSession *session)
{
    const Viewer *viewer = session->layer.viewer;
    DiffResult *result = g_atomic_rc_box_new0(DiffResult);
    result->remarks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_mutex_init(&result->lock);
    DiffTask *task = diff_task_new(session, result, NULL);
    if (session->source.make)
        session->source.make(viewer, session->source.data, result->sides);
    else
        diff_spec_make_sides(&session->source.spec, viewer->request, result->sides);
    return task;
}

const Kernel *diff_session_kernel(const DiffSession *session)
{
    const View *view = session->layer.viewer->view;
    if (!view->listing)
        return NULL;
    FOR_EACH(const Kernel, kernel, view->listing->kernels)
        if (g_strcmp0(kernel->name, session->kernel) == 0)
            return kernel;
    return session->result || session->source.step ? NULL : view->kernel;
}

/* NULL while a build under way has no code of that kernel. */
static DiffTarget *glimpse_working_tree(const LiveState *state, const char *symbol)
{
    if (!state->is_building)
        return state->latest ? diff_target_of_build(state->latest, NULL) : NULL;
    const Kernel *kernel = state->preview ? listing_find_symbol(state->preview, symbol) : NULL;
    return kernel && kernel->length ? glimpse_target(state->preview, state->recipe) : NULL;
}

void diff_session_glimpse(Layer *layer)
{
    static const TaskSteps steps = {compare, glimpsed, diff_task_free};
    DiffSession *session = (DiffSession *)layer;
    const Viewer *viewer = layer->viewer;
    const LiveState *state = live_state(viewer->live);
    const Kernel *kernel = diff_session_kernel(session);
    if (!kernel || session->source.spec.old_kernel || session->glimpsed_at == state->began_at ||
        !glimpse_pays(viewer->view->listing, state->good))
        return;
    DiffTask *task = compare_task_new(session);
    DiffTarget **sides = task->result->sides;
    bool is_awaited = session->is_turning || (!sides[NEW] && state->preview);
    if (!sides[NEW])
        sides[NEW] = glimpse_working_tree(state, kernel->symbol);
    if (!is_awaited || !sides[NEW]) {
        diff_task_free(task);
        return;
    }
    task->symbol = g_strdup(kernel->symbol);
    for (int side = OLD; side <= NEW; side++)
        if (sides[side])
            sides[side]->only_kernel = task->symbol;
    session->glimpsed_at = state->began_at;
    task_start(&steps, task, task_renew(&session->glimpsing));
}

/* An old side that was built before comes from the cache, and so keeps up with a moved HEAD. */
void diff_session_refresh(Layer *layer)
{
    static const TaskSteps steps = {compare, compared, diff_task_free};
    DiffSession *session = (DiffSession *)layer;
    diff_session_glimpse(layer);
    /* The old side is being built beside the working tree; `compared` will come back here. */
    if (session->is_ahead)
        return;
    g_clear_handle_id(&session->follow_timer, g_source_remove);
    task_cancel(&session->following);
    const Viewer *viewer = session->layer.viewer;
    const LiveState *state = live_state(viewer->live);
    DiffTask *task = compare_task_new(session);
    DiffTarget **sides = task->result->sides;
    task->awaits_working_tree = !sides[NEW] && (state->is_building || !state->latest);
    task->is_niced = task->awaits_working_tree || session->glimpsing;
    if (!sides[NEW] && !task->awaits_working_tree)
        sides[NEW] = state->latest->is_partial ? diff_target_new(viewer->request, NULL, NULL)
                                               : diff_target_of_build(state->latest, NULL);
    set_string(&session->titles[OLD], sides[OLD] ? sides[OLD]->title : "nothing");
    set_string(&session->titles[NEW], sides[NEW] ? sides[NEW]->title : WORKING_TREE_TITLE);
    session->is_busy = true;
    session->is_ahead = task->awaits_working_tree;
    task_start(&steps, task, task_renew(&session->building));
}

void diff_session_start(DiffSession *session, const DiffSource *source)
{
    diff_spec_clear(&session->source.spec);
    session->source = *source;
    session->source.spec = diff_spec_copy(&source->spec);
    session->is_turning = true;
    session->is_ahead = false;
    session->glimpsed_at = 0;
    task_cancel(&session->glimpsing);
    g_clear_pointer(&session->asked, g_free);
    diff_session_refresh(&session->layer);
}

static void prepare(void *data, GCancellable *cancel G_GNUC_UNUSED)
{
    DiffTask *task = data;
    task->remarks = diff_result_prepare(task->result, task->pair);
}

static void prepared(void *data)
{
    DiffTask *task = data;
    g_hash_table_insert(task->result->remarks, task->pair, g_steal_pointer(&task->remarks));
    g_clear_object(&task->session->preparing);
    task->session->prepared(&task->session->layer);
    viewer_repaint(task->session->layer.viewer);
}

/* One at a time, so that running down the list queues no work for the kernels passed. */
void diff_session_prepare(DiffSession *session, KernelDiff *pair)
{
    static const TaskSteps steps = {prepare, prepared, diff_task_free};
    if (!session->preparing && !g_hash_table_contains(session->result->remarks, pair))
        result_task_start(session, &steps, pair, &session->preparing);
}

static void explain(void *data, GCancellable *cancel)
{
    DiffTask *task = data;
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    g_ptr_array_add(pairs, task->pair);
    g_autoptr(Effects) effects = effects_measure(task->result->sides, pairs, task->launch, cancel);
    task->lines = effects_report(effects, task->pair);
}

static void explained(void *data)
{
    DiffTask *task = data;
    Viewer *viewer = task->session->layer.viewer;
    g_clear_pointer(&viewer->message, g_free);
    pager_open(viewer, kernel_diff_subject(task->pair)->label, g_steal_pointer(&task->lines), NULL);
}

void diff_session_explain(DiffSession *session, KernelDiff *pair)
{
    static const TaskSteps steps = {explain, explained, diff_task_free};
    viewer_say(session->layer.viewer, "counting live registers…");
    result_task_start(session, &steps, pair, &session->explaining);
}

void diff_session_clear(DiffSession *session)
{
    task_cancel(&session->building);
    task_cancel(&session->glimpsing);
    task_cancel(&session->preparing);
    task_cancel(&session->explaining);
    g_clear_handle_id(&session->follow_timer, g_source_remove);
    task_cancel(&session->following);
    g_free(session->asked);
    diff_result_unref(session->result);
    diff_spec_clear(&session->source.spec);
    g_free(session->kernel);
    g_free(session->titles[OLD]);
    g_free(session->titles[NEW]);
}
