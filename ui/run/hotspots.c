#include "ui/run/hotspots.h"

#include "base/task.h"
#include "report/heat.h"
#include "ui/model/rows.h"
#include "ui/widget/places.h"

typedef struct {
    Viewer *viewer;
    Profile *profile;
    Listing *listing;
    const Kernel *kernel;
    unsigned kernel_version;
    bool may_change_kernel;
    HeatContinuation then;
    Heat *heat;
} HeatTask;

static bool is_hotter(const Heat *heat, const Heat *other)
{
    if (!heat->code || !other->code)
        return heat->code;
    return heat_count(heat, &heat->total, MEASURE_SAMPLES) >
           heat_count(other, &other->total, MEASURE_SAMPLES);
}

static void work(void *data, GCancellable *cancel)
{
    HeatTask *task = data;
    task->heat = heat_new(task->profile, task->listing, task->kernel);
    if (!task->may_change_kernel || task->heat->state != HEAT_ABSENT)
        return;
    for (unsigned i = 0; i < task->listing->kernels->len && !g_cancellable_is_cancelled(cancel);
         i++) {
        g_autoptr(Heat) heat =
            heat_new(task->profile, task->listing, listing_kernel(task->listing, i));
        if (is_hotter(heat, task->heat)) {
            heat_free(task->heat);
            task->heat = g_steal_pointer(&heat);
        }
    }
}

static void done(void *data)
{
    HeatTask *task = data;
    View *view = task->viewer->view;
    if (view->kernel_version != task->kernel_version)
        return;
    if (task->heat->kernel != view->kernel)
        go_to_instruction(view, task->heat->kernel, 0);
    if (task->heat->kernel == view->kernel && !view->insight->heat)
        view->insight->heat = g_steal_pointer(&task->heat);
    if (task->then)
        task->then(task->viewer);
    viewer_repaint(task->viewer);
}

static void heat_task_free(void *data)
{
    HeatTask *task = data;
    g_clear_pointer(&task->heat, heat_free);
    listing_unref(task->listing);
    profile_unref(task->profile);
    g_free(task);
}

static void start(Viewer *viewer, bool may_change_kernel, HeatContinuation then)
{
    static const TaskSteps steps = {work, done, heat_task_free};
    View *view = viewer->view;
    HeatTask *task = g_new(HeatTask, 1);
    *task = (HeatTask){.viewer = viewer,
                       .profile = profile_ref(view->profile),
                       .listing = listing_ref(view->listing),
                       .kernel = view->kernel,
                       .kernel_version = view->kernel_version,
                       .may_change_kernel = may_change_kernel,
                       .then = then};
    view->insight->is_heating = true;
    task_start(&steps, task, task_renew(&view->heating));
}

bool heating_is_done(Viewer *viewer, HeatContinuation then)
{
    View *view = viewer->view;
    if (!view->profile || !view->kernel || view->insight->heat)
        return true;
    if (view->kernel->length <= INSTRUCTIONS_AT_ONCE) {
        view->insight->heat = heat_new(view->profile, view->listing, view->kernel);
        return true;
    }
    if (then || !view->insight->is_heating)
        start(viewer, false, then);
    return false;
}

/* If it returns NULL, it has said why, or will call `retry` once it can tell. */
static const Heat *heat_in_view(Viewer *viewer, HeatContinuation retry)
{
    if (!heating_is_done(viewer, retry))
        return NULL;
    const Heat *heat = view_heat(viewer->view);
    if (!viewer->view->profile)
        viewer_say(viewer, "there is no profile; %s takes one",
                   keymap_hint(viewer->keymap, ACTION_PROFILE));
    else if (!heat || heat->state == HEAT_ABSENT)
        viewer_say(viewer, "this kernel is not in the profile");
    else if (heat->state == HEAT_STALE)
        viewer_say(viewer, "the profile is stale; " WHY_STALE);
    else
        return heat;
    return NULL;
}

/* From one of the hottest, on to the next. */
static void go_to_hottest(Viewer *viewer)
{
    const Heat *heat = heat_in_view(viewer, go_to_hottest);
    if (!heat)
        return;
    View *view = viewer->view;
    g_autoptr(GArray) ranked = heat_rank_instructions(heat, view->measure);
    if (!ranked->len) {
        viewer_say(viewer, "no instruction has any %s", measure_name(view->measure));
        return;
    }
    const uint32_t *indices = (const uint32_t *)ranked->data;
    bool is_on_last =
        view->hot_rank < ranked->len && view->focus == FORM_SASS &&
        row_index(view, FORM_SASS, view_scroll(view)->cursor) == indices[view->hot_rank];
    view->hot_rank = is_on_last ? (view->hot_rank + 1) % ranked->len : 0;
    view->shown |= SHOW_HEAT;
    go_to_code(view, FORM_SASS, indices[view->hot_rank]);
    g_autofree char *text = heat_describe(heat, heat_of_instruction(heat, indices[view->hot_rank]));
    viewer_say(viewer, "#%u by %s: %s", view->hot_rank + 1, measure_name(view->measure), text);
}

void hotspots_take_profile(Viewer *viewer, Profile *profile)
{
    View *view = viewer->view;
    view_set_profile(view, profile);
    view->shown |= SHOW_HEAT;
    view->hot_rank = G_MAXUINT; /* none yet */
    if (view->kernel)
        start(viewer, true, go_to_hottest);
    else
        go_to_hottest(viewer);
}

static void list_lines(Viewer *viewer)
{
    const Heat *heat = heat_in_view(viewer, list_lines);
    if (!heat)
        return;
    g_autoptr(GArray) lines = heat_rank_lines(heat, viewer->view->measure);
    GPtrArray *items = items_new();
    FOR_EACH_VALUE(const LineHeat, line, lines) {
        g_autofree char *columns = heat_columns(heat, &line->counters),
                        *place = heat_describe_line(heat, line);
        g_autofree char *label = g_strjoin("  ", columns, place, NULL);
        places_add(items, viewer->view, FORM_SASS, line->hottest, label, NULL, NULL);
    }
    places_open(viewer, HEAT_HEADING "  line", items);
}

static void next_measure(Viewer *viewer)
{
    if (!heat_in_view(viewer, next_measure))
        return;
    View *view = viewer->view;
    bool was_shown = view->shown & SHOW_HEAT;
    view->measure = was_shown ? (view->measure + 1) % MEASURE_COUNT : MEASURE_SAMPLES;
    if (!was_shown || view->measure == MEASURE_SAMPLES)
        view->shown ^= SHOW_HEAT;
    viewer_say(viewer, "heat: %s", view->shown & SHOW_HEAT ? measure_name(view->measure) : "off");
}

const Handler hotspot_handlers[] = {
    {ACTION_HOTTEST, go_to_hottest},
    {ACTION_HOT_LINES, list_lines},
    {ACTION_HEAT, next_measure},
    {0},
};
