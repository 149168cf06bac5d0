#include "ui/viewer/live.h"

#include "base/task.h"
#include "pipeline/shortcut/shortcuts.h"
#include "pipeline/watcher.h"

struct Live {
    LiveListener listener;
    LiveState state;
    Request *request;
    Watcher *watcher;
    Shortcuts *shortcuts;
    Focus *focus;
    GCancellable *cancel;
};

/* One build, or one piece of news from it. */
typedef struct {
    Live *live;
    GCancellable *cancel;
    Request *request;
    Inputs *inputs, *settings;
    Recipe *recipe;
    Listing *before, *preview;
    Shortcuts *shortcuts;
    Focus *focus;
    Stage stage;
    Build *build;
    Diff *changes;
} BuildTask;

static void build_task_free(void *data)
{
    BuildTask *task = data;
    request_free(task->request);
    inputs_unref(task->inputs);
    inputs_unref(task->settings);
    recipe_unref(task->recipe);
    listing_unref(task->before);
    listing_unref(task->preview);
    shortcuts_unref(task->shortcuts);
    focus_unref(task->focus);
    build_unref(task->build);
    diff_free(task->changes);
    g_free(task);
}

static void append_inputs(Inputs *inputs, const Inputs *more)
{
    for (unsigned i = 0; more && i < more->all->len; i++)
        if (input_is_watched(inputs_at(more, i)))
            inputs_add_copy(inputs, inputs_at(more, i));
}

static void take_news(void *data)
{
    BuildTask *news = data;
    Live *live = news->live;
    LiveState *state = &live->state;
    if (news->inputs)
        watcher_watch(live->watcher, news->inputs);
    if (news->recipe) {
        recipe_unref(state->recipe);
        state->recipe = recipe_ref(news->recipe);
    }
    state->stage = MAX(state->stage, news->stage);
    if (news->preview) {
        listing_unref(state->preview);
        state->preview = listing_ref(news->preview);
        live->listener.preview(news->preview, g_steal_pointer(&news->changes), live->listener.data);
    }
    if (news->build) {
        state->is_building = false;
        g_clear_pointer(&state->preview, listing_unref);
        build_unref(state->latest);
        state->latest = build_ref(news->build);
        if (news->build->listing) {
            build_unref(state->previous);
            state->previous = state->good;
            state->good = build_ref(news->build);
        }
        live->listener.built(news->build, g_steal_pointer(&news->changes), live->listener.data);
    }
    live->listener.progress(live->listener.data);
}

static void post(const BuildTask *task, BuildTask news)
{
    static const TaskSteps steps = {NULL, take_news, build_task_free};
    BuildTask *posted = g_new(BuildTask, 1);
    *posted = news;
    posted->live = task->live;
    task_post(&steps, posted, task->cancel);
}

static void on_stage(Stage stage, void *task)
{
    post(task, (BuildTask){.stage = stage});
}

static void on_recipe(Recipe *recipe, void *task)
{
    post(task, (BuildTask){.recipe = recipe_ref(recipe)});
}

static void on_inputs(Inputs *inputs, void *task)
{
    post(task, (BuildTask){.inputs = inputs_ref(inputs)});
}

/* Lined up on the building thread, so that no key has to wait for it. */
static Diff *compare(const BuildTask *task, Listing *listing)
{
    unsigned line;
    g_autofree char *focus = focus_get(task->focus, &line);
    Diff *changes = task->before && listing ? diff_new(task->before, listing) : NULL;
    for (unsigned i = 0; changes && i < changes->kernels->len; i++) {
        KernelDiff *pair = changes->kernels->pdata[i];
        if (!kernel_diff_has_new_code(pair))
            continue;
        if (pair->kernels[NEW]->length)
            kernel_diff_sheet(pair, FORM_SASS);
        if (g_strcmp0(pair->kernels[OLD]->key, focus) == 0)
            kernel_diff_sheet(pair, FORM_PTX);
    }
    return changes;
}

static void on_preview(Listing *listing, void *task)
{
    post(task, (BuildTask){.preview = listing_ref(listing), .changes = compare(task, listing)});
}

static void run_build(void *data, GCancellable *cancel)
{
    BuildTask *task = data;
    Job job = {.request = task->request,
               .earlier = task->inputs,
               .cancel = cancel,
               .observer = {.stage = on_stage,
                            .recipe = on_recipe,
                            .inputs = on_inputs,
                            .preview = on_preview,
                            .data = task},
               .focus = task->focus,
               .shortcuts = task->shortcuts};
    g_autoptr(Build) build = build_run(&job);
    if (!build)
        return;
    Inputs *watched = inputs_new();
    append_inputs(watched, build->inputs);
    append_inputs(watched, build->settings);
    append_inputs(watched, task->settings);
    post(task, (BuildTask){.build = build_ref(build),
                           .inputs = watched,
                           .changes = compare(task, build->listing)});
    build_settle(&job, build);
}

void live_follow_focus(Live *live)
{
    unsigned line;
    const char *pattern = live->listener.focus(&line, live->listener.data);
    focus_set(live->focus, pattern, line);
}

static void rebuild(void *data)
{
    static const TaskSteps steps = {run_build, NULL, build_task_free};
    Live *live = data;
    LiveState *state = &live->state;
    Inputs *settings = live->listener.refresh(live->request, live->listener.data);
    BuildTask *task = g_new(BuildTask, 1);
    *task = (BuildTask){.live = live,
                        .settings = settings,
                        .cancel = task_renew(&live->cancel),
                        .request = request_copy(live->request),
                        .shortcuts = shortcuts_ref(live->shortcuts),
                        .focus = focus_ref(live->focus)};
    task->inputs = state->latest ? inputs_ref(state->latest->inputs) : NULL;
    task->before = state->good ? listing_ref(state->good->listing) : NULL;
    live_follow_focus(live);
    state->is_building = true;
    g_clear_pointer(&state->preview, listing_unref);
    state->stage = STAGE_STARTING;
    state->began_at = g_get_monotonic_time();
    task_start(&steps, task, task->cancel);
    live->listener.progress(live->listener.data);
}

Live *live_new(LiveListener listener)
{
    Live *live = g_new0(Live, 1);
    live->listener = listener;
    live->shortcuts = shortcuts_new();
    live->focus = focus_new();
    live->watcher = watcher_new(rebuild, live);
    return live;
}

void live_forget(Live *live)
{
    g_clear_pointer(&live->state.recipe, recipe_unref);
    g_clear_pointer(&live->state.preview, listing_unref);
    g_clear_pointer(&live->state.latest, build_unref);
    g_clear_pointer(&live->state.good, build_unref);
    g_clear_pointer(&live->state.previous, build_unref);
}

void live_free(Live *live)
{
    task_cancel(&live->cancel);
    watcher_free(live->watcher);
    shortcuts_unref(live->shortcuts);
    focus_unref(live->focus);
    live_forget(live);
    request_free(live->request);
    g_free(live);
}

const LiveState *live_state(const Live *live)
{
    return &live->state;
}

void live_build(Live *live, const Request *request)
{
    request_free(live->request);
    live->request = request_copy(request);
    rebuild(live);
}
