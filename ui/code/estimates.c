#include "ui/code/estimates.h"

#include "analysis/findings.h"
#include "base/task.h"
#include "base/words.h"
#include "report/analysis.h"
#include "report/estimates.h"
#include "ui/model/rows.h"
#include "ui/widget/pager.h"
#include "ui/widget/places.h"

#include <string.h>

typedef struct {
    Viewer *viewer;
    Listing *listings[SIDE_COUNT];
    const Kernel *old_kernel;
    Analysis *analysis; /* its own, as the view's may be freed meanwhile */
    Metrics metrics[SIDE_COUNT];
    unsigned kernel_version;
} Estimating;

static void estimate(void *data, GCancellable *cancel)
{
    Estimating *task = data;
    Launch launch = task->analysis->launch;
    task->metrics[NEW] = metrics_at_launch(task->analysis->kernel, launch);
    metrics_add_analysis(&task->metrics[NEW], task->analysis);
    if (!g_cancellable_is_cancelled(cancel))
        task->metrics[OLD] = metrics_with_analysis(task->listings[OLD], task->old_kernel, launch);
}

static void estimated(void *data)
{
    Estimating *task = data;
    Viewer *viewer = task->viewer;
    void (*retry)(Viewer *) = viewer->awaits_estimates;
    viewer->awaits_estimates = NULL;
    if (viewer->view->kernel_version != task->kernel_version)
        return;
    Insight *insight = viewer->view->insight;
    insight_set_estimates(insight, g_steal_pointer(&task->analysis->estimates),
                          task->analysis->launch);
    memcpy(insight->metrics, task->metrics, sizeof task->metrics);
    insight->has_metrics = true;
    viewer_repaint(viewer);
    if (retry)
        retry(viewer);
}

static void estimating_free(void *data)
{
    Estimating *task = data;
    analysis_free(task->analysis);
    listing_unref(task->listings[OLD]);
    listing_unref(task->listings[NEW]);
    g_free(task);
}

static bool is_same_block(Launch a, Launch b)
{
    return a.block_size == b.block_size && a.block_width == b.block_width &&
           a.block_height == b.block_height;
}

void estimates_start(Viewer *viewer)
{
    static const TaskSteps steps = {estimate, estimated, estimating_free};
    View *view = viewer->view;
    if (!view->kernel || !view->kernel->length)
        return;
    Insight *insight = view->insight;
    Launch launch = insight_launch(insight, view->launch);
    if (insight->is_estimating && is_same_block(launch, insight->analysis->launch))
        return;
    insight_set_estimates(insight, NULL, launch);
    insight->is_estimating = true;
    insight->has_metrics = false;
    const KernelDiff *pair = diff_find(view->changes, view->kernel);
    Estimating *task = g_new(Estimating, 1);
    *task = (Estimating){.viewer = viewer,
                         .listings = {listing_ref(pair ? view->changes->listings[OLD] : NULL),
                                      listing_ref(view->listing)},
                         .old_kernel = pair ? pair->kernels[OLD] : NULL,
                         .analysis = analysis_new(view->listing, view->kernel),
                         .kernel_version = view->kernel_version};
    task->analysis->launch = launch;
    task_start(&steps, task, task_renew(&view->estimating));
}

bool estimates_are_ready(Viewer *viewer, void (*retry)(Viewer *viewer))
{
    estimates_start(viewer);
    /* At once, a small kernel's keep their order among the keys. */
    if (viewer->view->kernel->length <= INSTRUCTIONS_AT_ONCE)
        analysis_estimates(viewer->view->insight->analysis);
    bool is_ready = viewer->view->insight->analysis->estimates != NULL;
    viewer->awaits_estimates = is_ready ? NULL : retry;
    return is_ready;
}

/* The instruction under the cursor, or those that belong with it. */
static GArray *instructions_at_cursor(const View *view)
{
    GArray *indices = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    const Pane *sass = &view->panes[FORM_SASS];
    unsigned count = view->focus == FORM_SASS ? 1 : sass->linked->len;
    for (unsigned i = 0; i < count; i++) {
        int row =
            view->focus == FORM_SASS ? sass->scroll.cursor : g_array_index(sass->linked, int, i);
        uint32_t index = row_index(view, FORM_SASS, row);
        if (row_instruction(view, row))
            g_array_append_val(indices, index);
    }
    return indices;
}

const MemoryAccess *access_at_cursor(const View *view)
{
    const Estimates *estimates = view->insight ? view->insight->analysis->estimates : NULL;
    if (!estimates)
        return NULL;
    const MemoryAccess *found = NULL, *access;
    g_autoptr(GArray) indices = instructions_at_cursor(view);
    FOR_EACH_VALUE(const uint32_t, index, indices)
        for (unsigned which = 0; (access = accesses_at(estimates->accesses, *index, which));
             which++)
            if (!found || (access_is_wasteful(access) && !access_is_wasteful(found)))
                found = access;
    return found;
}

const CodeLoop *loop_at_cursor(const View *view)
{
    if (!view->insight || !view->insight->analysis->estimates)
        return NULL;
    const Loops *loops = analysis_loops(view->insight->analysis);
    const CodeLoop *found = NULL;
    g_autoptr(GArray) indices = instructions_at_cursor(view);
    FOR_EACH_VALUE(const uint32_t, index, indices)
        if (loop_depth(loops, *index) > (found ? found->depth : 0))
            found = loop_at(loops, *index);
    return found;
}

/* Outside any loop, the main one. NULL, with the reason said, if there is none. */
static const LoopCost *cost_at_cursor(Viewer *viewer)
{
    const Estimates *estimates = viewer->view->insight->analysis->estimates;
    const CodeLoop *loop = loop_at_cursor(viewer->view);
    const LoopCost *cost =
        loop ? estimates_of_loop(estimates, loop) : estimates_main_loop(estimates);
    if (!cost)
        viewer_say(viewer, "this kernel has no loop");
    return cost;
}

static void show_cycles(Viewer *viewer)
{
    const LoopCost *cost = estimates_are_ready(viewer, show_cycles) ? cost_at_cursor(viewer) : NULL;
    if (!cost)
        return;
    Analysis *analysis = viewer->view->insight->analysis;
    GPtrArray *lines = words_new();
    for (const CodeLoop *loop = loop_at(analysis_loops(analysis), cost->header); loop;
         loop = loop->parent) {
        g_autofree char *place = report_place(analysis, loop_frame(analysis, loop));
        g_autofree char *text = loop_describe(loop);
        words_add_printf(lines, "%s  %s", place, text);
        report_loop_cost(lines, estimates_of_loop(analysis->estimates, loop));
    }
    pager_open(viewer, "Cycles", lines, NULL);
}

static void toggle_chain(Viewer *viewer)
{
    Insight *insight = viewer->view->insight;
    if (insight->chain) {
        insight_light_chain(insight, NULL);
        return;
    }
    const LoopCost *cost =
        estimates_are_ready(viewer, toggle_chain) ? cost_at_cursor(viewer) : NULL;
    if (!cost || cost->unknown) {
        viewer_explain(viewer, cost ? cost->unknown : NULL);
        return;
    }
    insight_light_chain(insight, cost->chain);
    go_to_code(viewer->view, FORM_SASS, g_array_index(cost->chain, uint32_t, 0));
    viewer_say(viewer, "%u instructions wait on each other; a turn takes a warp alone %u cycles",
               cost->chain->len, cost->cycles_alone);
}

static void show_lanes(Viewer *viewer)
{
    if (!estimates_are_ready(viewer, show_lanes))
        return;
    const View *view = viewer->view;
    Analysis *analysis = view->insight->analysis;
    const MemoryAccess *first = access_at_cursor(view);
    if (!first) {
        viewer_say(viewer, "there is no shared or global access here");
        return;
    }
    GPtrArray *lines = words_new();
    const MemoryAccess *access;
    for (unsigned which = 0;
         (access = accesses_at(analysis->estimates->accesses, first->instruction, which));
         which++) {
        report_lanes(lines, analysis, access);
        if (access->state == COUNT_NEEDS_SHAPE)
            words_add_printf(lines, "  %s sets the shape",
                             keymap_hint(viewer->keymap, ACTION_OCCUPANCY));
        if (!access_is_wasteful(access))
            continue;
        Finding finding = {.kind = access_is_shared(access) ? FINDING_BANK_CONFLICT
                                                            : FINDING_UNCOALESCED,
                           .instruction = access->instruction};
        g_autofree char *remedy = finding_remedy(analysis, &finding);
        words_add(lines, "Remedy");
        words_add_printf(lines, "  %s", remedy);
    }
    pager_open(viewer, kernel_instruction(view->kernel, first->instruction)->text, lines, NULL);
}

static void choose_loop(Viewer *viewer)
{
    if (!estimates_are_ready(viewer, choose_loop))
        return;
    const View *view = viewer->view;
    Analysis *analysis = view->insight->analysis;
    GPtrArray *items = items_new();
    FOR_EACH_VALUE(const LoopCost, cost, analysis->estimates->loops) {
        const CodeLoop *loop = loop_at(analysis_loops(analysis), cost->header);
        g_autofree char *size = loop_describe(loop);
        g_autofree char *cycles = loop_cost_describe(cost);
        g_autofree char *label = g_strjoin(": ", size, cycles, NULL);
        g_autofree char *place = report_place(analysis, loop_frame(analysis, loop));
        places_add(items, view, FORM_SASS, loop->header, label, place, NULL);
    }
    places_open(viewer, "Loops", items);
}

static void choose_finding(Viewer *viewer)
{
    if (!estimates_are_ready(viewer, choose_finding))
        return;
    const View *view = viewer->view;
    Analysis *analysis = view->insight->analysis;
    const Build *build = live_state(viewer->live)->good;
    g_autoptr(GArray) findings = findings_find(analysis, build ? build->diagnostics : NULL);
    GPtrArray *items = items_new();
    FOR_EACH_VALUE(const Finding, finding, findings) {
        g_autofree char *place = report_place(analysis, finding->frame);
        g_autofree char *text = finding_describe(finding);
        g_autofree char *remedy = finding_remedy(analysis, finding);
        places_add(items, view, FORM_SASS, finding->instruction, text, place, remedy);
    }
    places_open(viewer, "Findings", items);
}

const Handler estimate_handlers[] = {
    {ACTION_LOOPS, choose_loop},  {ACTION_FINDINGS, choose_finding}, {ACTION_CYCLES, show_cycles},
    {ACTION_CHAIN, toggle_chain}, {ACTION_BANKS, show_lanes},        {0},
};
