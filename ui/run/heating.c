#include "ui/run/heating.h"

#include "base/task.h"
#include "ui/widget/places.h"

/* A few milliseconds' work. Done at once, it spares the screen a frame without heat. */
enum { INSTRUCTIONS_AT_ONCE = 4000 };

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

void heating_start_over(Viewer *viewer, HeatContinuation then)
{
    if (viewer->view->kernel)
        start(viewer, true, then);
    else
        then(viewer);
}
