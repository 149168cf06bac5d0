#include "ui/comparison.h"

#include "base/task.h"
#include "base/words.h"
#include "compare/effects.h"
#include "compare/heading.h"
#include "ui/pager.h"
#include "ui/setup.h"

enum { FOLLOW_SECONDS = 1 };

typedef struct {
    Comparison *comparison;
    Outcome *outcome;
    bool awaits_working_tree;
} Errand;

static void outcome_free(Outcome *outcome)
{
    if (!outcome)
        return;
    g_clear_pointer(&outcome->kernels, g_ptr_array_unref);
    diff_free(outcome->diff);
    contender_free(outcome->sides[OLD]);
    contender_free(outcome->sides[NEW]);
    g_free(outcome->error);
    g_free(outcome->scope);
    g_free(outcome);
}

static void work(void *data, GCancellable *cancel)
{
    Errand *errand = data;
    Outcome *outcome = errand->outcome;
    Contender **sides = outcome->sides;
    contenders_build(sides, cancel);
    for (int side = OLD; side <= NEW && !outcome->error; side++)
        if (sides[side] && sides[side]->error)
            outcome->error = g_strdup(sides[side]->error->message);
    if (outcome->error || errand->awaits_working_tree)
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
    Comparison *comparison;
    char *file;
    char *revisions[SIDE_COUNT], *states[SIDE_COUNT];
    bool has_moved;
} RevisionCheck;

static void follow_revisions(Comparison *comparison);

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
        comparison_refresh(check->comparison);
        viewer_repaint(check->comparison->owner->viewer);
    } else {
        follow_revisions(check->comparison);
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
static bool may_move(const Contender *side)
{
    return side && side->revision && g_strcmp0(side->revision, side->state) != 0 &&
           !error_is_cancellation(side->error);
}

static gboolean on_follow_timer(void *data)
{
    static const TaskSteps steps = {check_revisions, revisions_checked, revision_check_free};
    Comparison *comparison = data;
    comparison->follow_timer = 0;
    RevisionCheck *check = g_new0(RevisionCheck, 1);
    check->comparison = comparison;
    for (int side = OLD; side <= NEW; side++) {
        const Contender *contender = comparison->outcome->sides[side];
        if (!may_move(contender))
            continue;
        set_string(&check->file, contender->request->file);
        check->revisions[side] = g_strdup(contender->revision);
        check->states[side] = g_strdup(contender->state);
    }
    task_start(&steps, check, task_renew(&comparison->following));
    return G_SOURCE_REMOVE;
}

static void follow_revisions(Comparison *comparison)
{
    Contender *const *sides = comparison->outcome->sides;
    if (may_move(sides[OLD]) || may_move(sides[NEW]))
        comparison->follow_timer =
            g_timeout_add_seconds(FOLLOW_SECONDS, on_follow_timer, comparison);
}

static void stop_following(Comparison *comparison)
{
    g_clear_handle_id(&comparison->follow_timer, g_source_remove);
    task_cancel(&comparison->following);
}

static void ask_for_trust(Comparison *comparison)
{
    Viewer *viewer = comparison->owner->viewer;
    if (viewer->layers->pdata[viewer->layers->len - 1] != comparison->owner)
        return;
    for (int side = OLD; side <= NEW; side++) {
        const Contender *contender = comparison->outcome->sides[side];
        if (!contender || !contender->error || contender->question.kind != ASK_TRUST)
            continue;
        bool is_repeated = g_strcmp0(comparison->asked, contender->error->message) == 0;
        set_string(&comparison->asked, contender->error->message);
        if (!is_repeated)
            setup_ask(viewer, &contender->question);
        return;
    }
}

static void done(void *data)
{
    Errand *errand = data;
    Comparison *comparison = errand->comparison;
    comparison->is_ahead = false;
    if (g_cancellable_is_cancelled(comparison->owner->cancel))
        return;
    if (errand->awaits_working_tree && !errand->outcome->error) {
        if (!live_state(comparison->owner->viewer->live)->is_building)
            comparison_refresh(comparison);
        return;
    }
    comparison->is_busy = false;
    comparison->previous = comparison->outcome;
    comparison->outcome = g_steal_pointer(&errand->outcome);
    comparison->updated(comparison->owner);
    g_clear_pointer(&comparison->previous, outcome_free);
    follow_revisions(comparison);
    ask_for_trust(comparison);
    viewer_repaint(comparison->owner->viewer);
}

static void errand_free(void *data)
{
    outcome_free(((Errand *)data)->outcome);
    g_free(data);
}

/* An old side that was built before comes from the cache, and so keeps up with a moved HEAD. */
void comparison_refresh(Comparison *comparison)
{
    static const TaskSteps steps = {work, done, errand_free};
    /* The old side is being built beside the working tree; `done` will come back here. */
    if (comparison->is_ahead)
        return;
    stop_following(comparison);
    const LiveState *state = live_state(comparison->owner->viewer->live);
    Errand *errand = g_new(Errand, 1);
    *errand = (Errand){comparison, g_new0(Outcome, 1), false};
    errand->outcome->launch = comparison->owner->viewer->view->launch;
    Contender **sides = errand->outcome->sides;
    comparison->make(comparison->owner->viewer, comparison->argument, sides);
    errand->awaits_working_tree = !sides[NEW] && (state->is_building || !state->latest);
    if (!sides[NEW] && !errand->awaits_working_tree)
        sides[NEW] = state->latest->is_partial
                         ? contender_new(comparison->owner->viewer->request, NULL, NULL)
                         : contender_of_build(state->latest, NULL);
    set_string(&comparison->titles[OLD], sides[OLD] ? sides[OLD]->title : "nothing");
    set_string(&comparison->titles[NEW], sides[NEW] ? sides[NEW]->title : WORKING_TREE_TITLE);
    comparison->is_busy = true;
    comparison->is_ahead = errand->awaits_working_tree;
    task_start(&steps, errand, task_renew(&comparison->cancel));
}

void comparison_start(Comparison *comparison, SideMaker make, const char *argument)
{
    comparison->make = make;
    comparison->is_ahead = false;
    set_string(&comparison->argument, argument);
    g_clear_pointer(&comparison->asked, g_free);
    comparison_refresh(comparison);
}

typedef struct {
    Viewer *viewer;
    Contender *sides[SIDE_COUNT];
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
    contender_free(explaining->sides[OLD]);
    contender_free(explaining->sides[NEW]);
    g_ptr_array_unref(explaining->lines);
    g_free(explaining);
}

void comparison_explain(Comparison *comparison, const KernelDiff *pair)
{
    static const TaskSteps steps = {explain, explained, explaining_free};
    Viewer *viewer = comparison->owner->viewer;
    Explaining *explaining = g_new(Explaining, 1);
    *explaining = (Explaining){viewer, .launch = viewer->view->launch};
    for (int side = OLD; side <= NEW; side++) {
        const Contender *contender = comparison->outcome->sides[side];
        explaining->sides[side] = contender ? contender_of_build(contender->build, NULL) : NULL;
        explaining->pair.listings[side] = pair->listings[side];
        explaining->pair.kernels[side] = pair->kernels[side];
    }
    viewer_say(viewer, "counting live registers…");
    task_start(&steps, explaining, task_renew(&comparison->explaining));
}

void comparison_clear(Comparison *comparison)
{
    task_cancel(&comparison->cancel);
    task_cancel(&comparison->explaining);
    stop_following(comparison);
    g_free(comparison->asked);
    outcome_free(comparison->outcome);
    g_free(comparison->argument);
    g_free(comparison->titles[OLD]);
    g_free(comparison->titles[NEW]);
}
