#include "ui/code/inspect.h"

#include "analysis/live_registers.h"
#include "base/task.h"
#include "base/words.h"
#include "report/analysis.h"
#include "ui/model/links.h"
#include "ui/model/rows.h"
#include "ui/run/hotspots.h"
#include "ui/widget/pager.h"
#include "ui/widget/places.h"
#include "ui/widget/prompt.h"

#include <stdlib.h>

typedef struct {
    Viewer *viewer;
    Build *build;
    Analysis *analysis; /* its own, as the view's may be freed meanwhile */
    unsigned kernel_version;
} Measuring;

static void go_to_peak(Viewer *viewer)
{
    const Analysis *analysis = viewer->view->insight->analysis;
    int peak = analysis_peak(analysis);
    viewer->view->wants_peak = peak == NO_INSTRUCTION;
    if (peak == NO_INSTRUCTION)
        return;
    go_to_code(viewer->view, FORM_SASS, (uint32_t)peak);
    viewer_say(viewer, "the peak: %u registers are alive here", analysis->live[peak]);
}

static void show_peak(Viewer *viewer)
{
    viewer->view->shown |= SHOW_PRESSURE;
    go_to_peak(viewer);
}

static void measure(void *data, GCancellable *cancel)
{
    Measuring *measuring = data;
    g_autoptr(GPtrArray) analyses = g_ptr_array_new();
    g_ptr_array_add(analyses, measuring->analysis);
    live_registers_count(analyses, measuring->build->recipe, cancel);
}

static void measured(void *data)
{
    Measuring *measuring = data;
    View *view = measuring->viewer->view;
    if (view->kernel_version != measuring->kernel_version)
        return;
    view->insight->analysis->live = g_steal_pointer(&measuring->analysis->live);
    if (!view->insight->analysis->live)
        viewer_say(measuring->viewer, "nvdisasm cannot count the live registers of this code");
    else if (view->wants_peak)
        go_to_peak(measuring->viewer);
    viewer_repaint(measuring->viewer);
}

static void measuring_free(void *data)
{
    Measuring *measuring = data;
    analysis_free(measuring->analysis);
    build_unref(measuring->build);
    g_free(measuring);
}

void inspect_count_live_registers(Viewer *viewer)
{
    static const TaskSteps steps = {measure, measured, measuring_free};
    View *view = viewer->view;
    Build *build = live_state(viewer->live)->good;
    if (!(view->shown & SHOW_PRESSURE) || !view->kernel || !view->kernel->length ||
        view->insight->is_measuring || !build || build->listing != view->listing)
        return;
    view->insight->is_measuring = true;
    Measuring *measuring = g_new(Measuring, 1);
    *measuring = (Measuring){.viewer = viewer,
                             .build = build_ref(build),
                             .analysis = analysis_new(view->listing, view->kernel),
                             .kernel_version = view->kernel_version};
    task_start(&steps, measuring, task_renew(&view->measuring));
}

/* The selection is that in the SASS, or from another pane what belongs with the cursor. */
static void show_mix(Viewer *viewer)
{
    const View *view = viewer->view;
    Analysis *analysis = view->insight->analysis;
    GPtrArray *lines = words_new();
    const Pane *sass = &view->panes[FORM_SASS];
    Mix mix = {0};
    int first, last;
    view_selection(view, &first, &last);
    for (int row = 0; row < sass->scroll.count; row++)
        if (row_instruction(view, row) &&
            (view->focus == FORM_SASS ? row >= first && row <= last : pane_links(sass, row)))
            mix_add(&mix, row_instruction(view, row));
    if (mix.total > 1)
        report_mix(lines, "The selection", &mix);
    int row = view->focus != FORM_SASS && sass->linked->len ? g_array_index(sass->linked, int, 0)
                                                            : sass->scroll.cursor;
    const CodeLoop *loop =
        mix.total ? loop_at(analysis_loops(analysis), row_index(view, FORM_SASS, row)) : NULL;
    for (; loop; loop = loop->parent) {
        g_autofree char *heading = g_strdup_printf(
            "The loop at %04x", kernel_instruction(view->kernel, loop->header)->address);
        mix = analysis_mix(analysis, loop);
        report_mix(lines, heading, &mix);
    }
    mix = analysis_mix(analysis, NULL);
    report_mix(lines, "The kernel", &mix);
    pager_open(viewer, "Instruction mix", lines, NULL);
}

static void set_filter(Viewer *viewer, const char *value)
{
    View *view = viewer->view;
    view->kind = (MixKind)strtoul(value, NULL, 10);
    view_set_shown(view, *value ? view->shown | SHOW_ONE_KIND : view->shown & ~SHOW_ONE_KIND);
}

static void choose_filter(Viewer *viewer)
{
    static const PickerType type = {.title = "Show only", .choose = set_filter};
    Mix mix = analysis_mix(viewer->view->insight->analysis, NULL);
    GPtrArray *items = items_new();
    items_add(items, "", "everything", NULL);
    for (MixKind kind = 0; kind < MIX_KIND_COUNT; kind++) {
        g_autofree char *value = g_strdup_printf("%u", kind), *name = mix_kind_name(kind),
                        *count = g_strdup_printf("%u", mix.counts[kind]);
        if (mix.counts[kind])
            items_add(items, value, name, count);
    }
    picker_open(viewer, &type, items);
}

/* A profile may know the launch. */
static void show_occupancy(Viewer *viewer)
{
    const View *view = viewer->view;
    if (!view->kernel || !heating_is_done(viewer, show_occupancy))
        return;
    GPtrArray *lines = words_new();
    report_occupancy(lines, view->kernel, insight_launch(view->insight, view->launch));
    pager_open(viewer, "Occupancy", lines, NULL);
}

static void on_launch(Layer *layer, const char *text)
{
    Viewer *viewer = layer->viewer;
    g_autoptr(GError) error = NULL;
    if (!*text)
        viewer->view->launch = (Launch){0};
    if (!*text || launch_parse(text, &viewer->view->launch, &error))
        show_occupancy(viewer);
    else
        viewer_explain(viewer, error->message);
}

static void ask_launch(Viewer *viewer)
{
    Launch launch = viewer->view->launch;
    g_autoptr(GString) text = g_string_new("");
    if (launch.block_width)
        g_string_printf(text, "%ux%u", launch.block_width, launch.block_height);
    else if (launch.block_size)
        g_string_printf(text, "%u", launch.block_size);
    if (launch.block_width && launch.block_size > launch.block_width * launch.block_height)
        g_string_append_printf(text, "x%u",
                               launch.block_size / launch.block_width / launch.block_height);
    if (launch.block_size && launch.knows_dynamic_shared)
        g_string_append_printf(text, ",%u", launch.dynamic_shared);
    prompt_open(viewer_top(viewer), "threads[,dynamic shared], like 32x8 or 128,48K: ", text->str,
                on_launch);
}

const Handler inspect_handlers[] = {
    {ACTION_PEAK, show_peak},
    {ACTION_MIX, show_mix},
    {ACTION_FILTER, choose_filter},
    {ACTION_OCCUPANCY, ask_launch},
    {0},
};
