#include "ui/diff/session.h"

#include "base/task.h"
#include "base/words.h"
#include "compare/effects.h"
#include "compare/heading.h"
#include "ui/setup/setup.h"
#include "ui/widget/pager.h"

enum { FOLLOW_SECONDS = 1 };

typedef struct {
    DiffSession *session;
    Outcome *outcome;
    bool awaits_working_tree;
} BuildTask;

static void outcome_free(Outcome *outcome)
{
    if (!outcome)
        return;
    g_clear_pointer(&outcome->kernels, g_ptr_array_unref);
    diff_free(outcome->diff);
    diff_target_free(outcome->sides[OLD]);
    diff_target_free(outcome->sides[NEW]);
    g_free(outcome->error);
    g_free(outcome->scope);
    g_free(outcome);
}

static void work(void *data, GCancellable *cancel)
{
    BuildTask *task = data;
    Outcome *outcome = task->outcome;
    DiffTarget **sides = outcome->sides;
    diff_targets_build(sides, cancel);
    for (int side = OLD; side <= NEW && !outcome->error; side++)
        if (sides[side] && sides[side]->error)
            outcome->error = g_strdup(sides[side]->error->message);
    if (outcome->error || task->awaits_working_tree)
        return;

    g_assert(sides[NEW]);
    g_autoptr(Listing) nothing = listing_new("", "/");
    outcome->diff =
        diff_new(sides[OLD] ? sides[OLD]->build->listing : nothing, sides[NEW]->build->listing);
    g_autoptr(GPtrArray) unseen = heading_unseen(sides);
    outcome->scope = heading_scope(sides[NEW]->build->listing->arch, unseen);
    effects_set_launch(outcome->diff, outcome->launch);
    outcome->kernels = diff_select(outcome->diff, NULL);
    /* Lined up here, so that no key has to wait for it. */
    for (unsigned i = 0; i < outcome->kernels->len && !g_cancellable_is_cancelled(cancel); i++)
        if (kernel_diff_has_new_code(outcome->kernels->pdata[i]))
            kernel_diff_sheet(outcome->kernels->pdata[i], FORM_PTX);
}

/* A look at what the revisions on show stand for now. Git's files are polled for the reason that
 * sources are: a commit on another NFS host raises no event. */
typedef struct {
    DiffSession *session;
    char *file;
    char *revisions[SIDE_COUNT], *states[SIDE_COUNT];
    bool has_moved;
} RevisionCheck;

static void follow_revisions(DiffSession *session);

static void check_revisions(void *data, GCancellable *cancel)
{
    RevisionCheck *check = data;
    g_autoptr(Repository) repository = repository_open(check->file, cancel, NULL);
    for (int side = OLD; repository && side <= NEW; side++) {
        if (!check->revisions[side])
            continue;
        g_autofree char *state = revision_state(repository, check->revisions[side]);
        check->has_moved |= g_strcmp0(state, check->states[side]) != 0;
    }
}

static void revisions_checked(void *data)
{
    const RevisionCheck *check = data;
    if (check->has_moved) {
        diff_session_refresh(check->session);
        viewer_repaint(check->session->owner->viewer);
    } else {
        follow_revisions(check->session);
    }
}

static void revision_check_free(void *data)
{
    RevisionCheck *check = data;
    g_free(check->file);
    for (int side = OLD; side <= NEW; side++) {
        g_free(check->revisions[side]);
        g_free(check->states[side]);
    }
    g_free(check);
}

/* A commit that is named by its id cannot move, and a side that never began has no state yet. */
static bool may_move(const DiffTarget *side)
{
    return side && side->revision && g_strcmp0(side->revision, side->state) != 0 &&
           !error_is_cancellation(side->error);
}

static gboolean on_follow_timer(void *data)
{
    static const TaskSteps steps = {check_revisions, revisions_checked, revision_check_free};
    DiffSession *session = data;
    session->follow_timer = 0;
    RevisionCheck *check = g_new0(RevisionCheck, 1);
    check->session = session;
    for (int side = OLD; side <= NEW; side++) {
        const DiffTarget *target = session->outcome->sides[side];
        if (!may_move(target))
            continue;
        set_string(&check->file, target->request->file);
        check->revisions[side] = g_strdup(target->revision);
        check->states[side] = g_strdup(target->state);
    }
    task_start(&steps, check, task_renew(&session->following));
    return G_SOURCE_REMOVE;
}

static void follow_revisions(DiffSession *session)
{
    DiffTarget *const *sides = session->outcome->sides;
    if (may_move(sides[OLD]) || may_move(sides[NEW]))
        session->follow_timer = g_timeout_add_seconds(FOLLOW_SECONDS, on_follow_timer, session);
}

static void stop_following(DiffSession *session)
{
    g_clear_handle_id(&session->follow_timer, g_source_remove);
    task_cancel(&session->following);
}

static void ask_for_trust(DiffSession *session)
{
    Viewer *viewer = session->owner->viewer;
    if (viewer->layers->pdata[viewer->layers->len - 1] != session->owner)
        return;
    for (int side = OLD; side <= NEW; side++) {
        const DiffTarget *target = session->outcome->sides[side];
        if (!target || !target->error || target->question.kind != ASK_TRUST)
            continue;
        bool is_repeated = g_strcmp0(session->asked, target->error->message) == 0;
        set_string(&session->asked, target->error->message);
        if (!is_repeated)
            setup_ask(viewer, &target->question);
        return;
    }
}

static void done(void *data)
{
    BuildTask *task = data;
    DiffSession *session = task->session;
    session->is_ahead = false;
    if (g_cancellable_is_cancelled(session->owner->cancel))
        return;
    if (task->awaits_working_tree && !task->outcome->error) {
        if (!live_state(session->owner->viewer->live)->is_building)
            diff_session_refresh(session);
        return;
    }
    session->is_busy = false;
    session->previous = session->outcome;
    session->outcome = g_steal_pointer(&task->outcome);
    session->updated(session->owner);
    g_clear_pointer(&session->previous, outcome_free);
    follow_revisions(session);
    ask_for_trust(session);
    viewer_repaint(session->owner->viewer);
}

static void errand_free(void *data)
{
    outcome_free(((BuildTask *)data)->outcome);
    g_free(data);
}

/* An old side that was built before comes from the cache, and so keeps up with a moved HEAD. */
void diff_session_refresh(DiffSession *session)
{
    static const TaskSteps steps = {work, done, errand_free};
    /* The old side is being built beside the working tree; `done` will come back here. */
    if (session->is_ahead)
        return;
    stop_following(session);
    const LiveState *state = live_state(session->owner->viewer->live);
    BuildTask *task = g_new(BuildTask, 1);
    *task = (BuildTask){session, g_new0(Outcome, 1), false};
    task->outcome->launch = session->owner->viewer->view->launch;
    DiffTarget **sides = task->outcome->sides;
    session->make(session->owner->viewer, session->argument, sides);
    task->awaits_working_tree = !sides[NEW] && (state->is_building || !state->latest);
    if (!sides[NEW] && !task->awaits_working_tree)
        sides[NEW] = state->latest->is_partial
                         ? diff_target_new(session->owner->viewer->request, NULL, NULL)
                         : diff_target_of_build(state->latest, NULL);
    set_string(&session->titles[OLD], sides[OLD] ? sides[OLD]->title : "nothing");
    set_string(&session->titles[NEW], sides[NEW] ? sides[NEW]->title : WORKING_TREE_TITLE);
    session->is_busy = true;
    session->is_ahead = task->awaits_working_tree;
    task_start(&steps, task, task_renew(&session->cancel));
}

void diff_session_start(DiffSession *session, SideMaker make, const char *argument)
{
    session->make = make;
    session->is_ahead = false;
    set_string(&session->argument, argument);
    g_clear_pointer(&session->asked, g_free);
    diff_session_refresh(session);
}

typedef struct {
    Viewer *viewer;
    DiffTarget *sides[SIDE_COUNT];
    KernelDiff pair; /* only its kernels and listings */
    Launch launch;
    GPtrArray *lines;
} Explaining;

static void explain(void *data, GCancellable *cancel)
{
    Explaining *explaining = data;
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    g_ptr_array_add(pairs, &explaining->pair);
    g_autoptr(Effects) effects =
        effects_measure(explaining->sides, pairs, explaining->launch, cancel);
    explaining->lines = effects_report(effects, &explaining->pair);
}

static void explained(void *data)
{
    Explaining *explaining = data;
    g_clear_pointer(&explaining->viewer->message, g_free);
    pager_open(explaining->viewer, kernel_diff_subject(&explaining->pair)->label,
               g_ptr_array_ref(explaining->lines), NULL);
}

static void explaining_free(void *data)
{
    Explaining *explaining = data;
    diff_target_free(explaining->sides[OLD]);
    diff_target_free(explaining->sides[NEW]);
    g_ptr_array_unref(explaining->lines);
    g_free(explaining);
}

void diff_session_explain(DiffSession *session, const KernelDiff *pair)
{
    static const TaskSteps steps = {explain, explained, explaining_free};
    Viewer *viewer = session->owner->viewer;
    Explaining *explaining = g_new(Explaining, 1);
    *explaining = (Explaining){viewer, .launch = viewer->view->launch};
    for (int side = OLD; side <= NEW; side++) {
        const DiffTarget *target = session->outcome->sides[side];
        explaining->sides[side] = target ? diff_target_of_build(target->build, NULL) : NULL;
        explaining->pair.listings[side] = pair->listings[side];
        explaining->pair.kernels[side] = pair->kernels[side];
    }
    viewer_say(viewer, "counting live registers…");
    task_start(&steps, explaining, task_renew(&session->explaining));
}

void diff_session_clear(DiffSession *session)
{
    task_cancel(&session->cancel);
    task_cancel(&session->explaining);
    stop_following(session);
    g_free(session->asked);
    outcome_free(session->outcome);
    g_free(session->argument);
    g_free(session->titles[OLD]);
    g_free(session->titles[NEW]);
}
