#include "ui/code/summary.h"

#include "analysis/attributes.h"
#include "base/path.h"
#include "base/words.h"
#include "pipeline/architectures.h"
#include "pipeline/caveats.h"
#include "pipeline/shortcut/shortcuts.h"
#include "report/heat.h"
#include "toolchain/choice.h"
#include "toolchain/command.h"
#include "ui/code/columns.h"
#include "ui/model/links.h"
#include "ui/model/search.h"
#include "ui/widget/bars.h"
#include "ui/widget/figures.h"
#include "ui/widget/pager.h"

enum { LEAST_LABEL_WIDTH = 12, PROVISIONAL_WIDTH = sizeof " (999/999) provisional" };

/* What the header gives up, in this order, as the screen narrows. */
typedef enum {
    DROP_NOTHING,
    DROP_TOOLKIT,
    DROP_FILE,
    DROP_ZEROS,
    DROP_ORIGIN,
    DROP_INSTRUCTIONS,
    DROP_ESTIMATES
} Brevity;

static void add_resources(Strip *strip, const Viewer *viewer, Brevity brevity)
{
    const View *view = viewer->view;
    const Kernel *kernel = view->kernel;
    const KernelDiff *pair = diff_find(view->changes, kernel);
    Launch launch = insight_launch(view->insight, view->launch);
    Metrics sides[SIDE_COUNT] = {metrics_at_launch(pair ? pair->kernels[OLD] : NULL, launch),
                                 metrics_at_launch(kernel, launch)};
    for (Metric metric = brevity >= DROP_INSTRUCTIONS ? METRIC_REGISTERS : 0; metric < METRIC_COUNT;
         metric++) {
        bool is_idle = MAX(sides[OLD].values[metric], sides[NEW].values[metric]) <= 0 &&
                       sides[NEW].bounds[metric] == EXACTLY;
        if (metric_info(metric)->brief && !(brevity >= DROP_ZEROS && is_idle))
            strip_add_metric(strip, sides, metric);
    }
    bool has_estimates = view->insight->has_metrics && brevity < DROP_ESTIMATES;
    for (Metric metric = METRIC_CYCLES; has_estimates && metric <= METRIC_CONFLICTS; metric++) {
        const Metrics *analysed = view->insight->metrics;
        if (MAX(analysed[OLD].values[metric], analysed[NEW].values[metric]) > 0)
            strip_add_metric(strip, analysed, metric);
    }
    sides[OLD] = metrics_of_kernel(NULL);
    if (launch_complete(launch, kernel->launch).block_size || kernel_launch_bound(kernel))
        strip_add_metric(strip, sides, METRIC_OCCUPANCY);
    if (kernel->is_entry && sides[NEW].bounds[METRIC_SHARED] != EXACTLY &&
        launch_lacks_shared_size(kernel, launch))
        strip_add(strip, STYLE_WARNING, "  (%s sets smem)",
                  keymap_hint(viewer->keymap, ACTION_OCCUPANCY));
    strip_add(strip, STYLE_TEXT, " ");
}

static bool is_provisional(const View *view)
{
    return view->is_preview && view->kernel && view->kernel->length;
}

/* Of the listing on screen, not of a build under way. */
static void add_target(Strip *strip, const Viewer *viewer, Brevity brevity)
{
    bool is_brief = brevity >= DROP_TOOLKIT;
    const View *view = viewer->view;
    const LiveState *state = live_state(viewer->live);
    const Recipe *recipe = state->good && !view->is_preview ? state->good->recipe : state->recipe;
    unsigned index;
    if (view->listing && g_ptr_array_find(view->listing->kernels, view->kernel, &index))
        strip_add(strip, STYLE_TEXT, " (%u/%u)", index + 1, view->listing->kernels->len);
    if (is_provisional(view))
        strip_add(strip, STYLE_TEXT, " provisional");
    if (!recipe)
        return;
    g_autofree char *toolkit = recipe_toolkit_name(recipe);
    const char *origin = arch_origin_name(recipe->arch_origin);
    strip_add(strip, STYLE_STRONG, "  sm_%s", recipe->target.sass);
    if (origin && brevity < DROP_ORIGIN)
        strip_add(strip, STYLE_TEXT, " (%s)", origin);
    g_autoptr(GPtrArray) others = architectures_others(recipe);
    if (others->len == 1)
        strip_add(strip, STYLE_WARNING, " +%s", (char *)others->pdata[0]);
    else if (others->len)
        strip_add(strip, STYLE_WARNING, " +%u others", others->len);
    if (!is_brief || recipe->front_end->is_remote)
        strip_add(strip, STYLE_TEXT, "  %s", is_brief ? recipe->server->host : toolkit);
    Build under_way = {.recipe = (Recipe *)recipe};
    g_autofree char *caveats =
        caveats_describe(state->good && !view->is_preview ? state->good : &under_way);
    if (*caveats)
        strip_add(strip, STYLE_WARNING, "  %s", caveats);
}

void paint_header(const Viewer *viewer, Rect rect)
{
    const View *view = viewer->view;
    const LiveState *state = live_state(viewer->live);
    Pen pen = pen_begin(rect, 0, STYLE_BAR);
    if (state->good && !state->latest->listing && !view->is_preview)
        pen_text(&pen, STYLE_ALERT, " STALE ");
    if (view_heat(view) && view_heat(view)->state == HEAT_STALE)
        pen_text(&pen, STYLE_ALERT, " PROFILE STALE ");
    if (view->listing && view->listing->is_cut_short)
        pen_text(&pen, STYLE_ALERT, " SASS CUT SHORT ");

    const char *file = path_name(viewer->request->file),
               *label = view->kernel ? view->kernel->label : "";
    g_auto(Strip) target = {0};
    g_auto(Strip) resources = {0};
    g_autofree char *shortest = label_for_width(label, 0);
    int room = 0;
    for (Brevity brevity = DROP_NOTHING; brevity <= DROP_ESTIMATES; brevity++) {
        strip_clear(&target);
        strip_clear(&resources);
        add_target(&target, viewer, brevity);
        if (view->kernel)
            add_resources(&resources, viewer, brevity);
        file = brevity >= DROP_FILE ? NULL : file;
        room = pen.end - pen.x - target.columns - resources.columns -
               (file ? text_columns(file) + 3 : 1);
        /* The toolkit and the file give way to the whole name, and figures only to its start. */
        int wanted = text_columns(brevity == DROP_NOTHING ? label : shortest);
        if (room >= (brevity < DROP_FILE ? wanted : MIN(wanted, 2 * LEAST_LABEL_WIDTH)))
            break;
    }
    pen_text(&pen, STYLE_TEXT, " ");
    if (file)
        pen_printf(&pen, STYLE_TEXT, "%s%s", file, *label ? "  " : "");
    /* Even the name gives way to "provisional". The resources only get what is left after it. */
    int least = is_provisional(view) ? MIN(LEAST_LABEL_WIDTH, pen.end - pen.x - PROVISIONAL_WIDTH)
                                     : LEAST_LABEL_WIDTH;
    g_autofree char *fitted = label_for_width(label, MAX(room, least));
    Pen name = pen_split_left(&pen, MIN(text_columns(fitted), MAX(room, least)));
    g_autofree bool *all = search_marks(fitted, fitted);
    pen_code(&name, fitted, NULL, all, STYLE_STRONG, 0);
    strip_paint(&target, &pen);
    Pen right = pen_split_right(&pen, resources.columns);
    strip_paint(&resources, &right);
}

static void add_place(Strip *strip, const View *view, int room)
{
    const Sources *sources = view->listing->sources;
    const Frame *frame = sources_frame(sources, view->frame);
    if (view->focus != FORM_SOURCE && !frame->line) {
        strip_add(strip, STYLE_TEXT, "no source line");
        return;
    }
    if (view->focus == FORM_SOURCE && view->anchor != NO_ROW) {
        int first, last;
        view_selection(view, &first, &last);
        strip_add(strip, STYLE_STRONG, "lines %d-%d", first + 1, last + 1);
        return;
    }
    if (view->focus != FORM_SOURCE && view->chain != view->frame) {
        const Frame *inner = sources_frame(sources, view->chain);
        strip_add(strip, STYLE_TEXT, "%s:%u ←%s ",
                  path_name(sources_file(sources, inner->file)->path), inner->line,
                  inner->caller == view->frame ? "" : " … ←");
    }
    uint32_t line =
        frame->line ? frame->line : (uint32_t)view->panes[FORM_SOURCE].scroll.cursor + 1;
    strip_add(strip, STYLE_STRONG, "line %u", line);
    if (view->text && line > text_line_count(view->text))
        strip_add(strip, STYLE_WARNING, " (past the end of the file)");
    g_autofree char *callers = sources_describe(sources, frame->caller, " ← ");
    FrameId outermost = sources_outermost_frame(sources, frame->caller);
    if (outermost != frame->caller && strip->columns + text_columns(callers) + 3 > room) {
        g_autofree char *last = sources_describe(sources, outermost, "");
        take_string(&callers, g_strconcat("… ← ", last, NULL));
    }
    if (*callers)
        strip_add(strip, STYLE_TEXT, " ← %s", callers);
}

void paint_context(const View *view, Pen *pen)
{
    if (!view->kernel || (view->focus == FORM_SOURCE && view->file == NO_FILE))
        return;
    g_auto(Strip) place = {0};
    g_auto(Strip) matches = {0};
    const Counters *counters =
        row_counters(view, view->focus, view->panes[view->focus].scroll.cursor);
    g_autofree char *heat = counters ? heat_describe(view_heat(view), counters) : NULL;
    const Pane *sass = &view->panes[FORM_SASS];
    if (heat) {
        strip_add(&matches, STYLE_TEXT, " · %s", heat);
    } else if (view->focus != FORM_SASS && view->kernel->length) {
        unsigned count = sass->linked->len;
        strip_add(&matches, STYLE_TEXT, " · %u instruction%s", count, plural(count));
        if (pane_linked_above(sass))
            strip_add(&matches, STYLE_TEXT, ", %d above", pane_linked_above(sass));
        if (pane_linked_below(sass))
            strip_add(&matches, STYLE_TEXT, ", %d below", pane_linked_below(sass));
    }
    add_place(&place, view, pen->end - pen->x - matches.columns);
    strip_paint(&place, pen);
    strip_paint(&matches, pen);
}

void show_command(Viewer *viewer)
{
    const Recipe *recipe = live_state(viewer->live)->recipe;
    if (!recipe) {
        viewer_say(viewer, "there is no command yet");
        return;
    }
    GPtrArray *lines = words_new();
    g_autofree char *command = recipe_command(recipe);
    words_add_printf(lines, "The command, in %s", recipe->directory);
    words_add_printf(lines, "  %s", command);
    for (unsigned i = 0; recipe->instances && recipe->instances[i]; i++)
        words_add_printf(lines, "  with an instantiation of %s after the source",
                         recipe->instances[i]);
    for (unsigned i = 0; i < recipe->notes->len; i++)
        words_add_printf(lines, "  %s", (char *)recipe->notes->pdata[i]);
    FOR_EACH(const FlagGroup, group, recipe->groups) {
        g_autofree char *flags = words_quote(group->words);
        words_add(lines, "");
        words_add_printf(lines, "Flags from %s", group->origin);
        words_add_printf(lines, "  %s", flags);
    }
    words_add(lines, "");
    g_ptr_array_add(lines, recipe_toolkit_name(recipe));
    words_add_printf(lines, "  %s", recipe->front_end->compiler_name(recipe));
    words_add_printf(lines, "  %s",
                     *recipe->toolkit->disassemblers ? *recipe->toolkit->disassemblers
                                                     : "no nvdisasm");
    const Build *build = live_state(viewer->live)->good;
    g_autofree char *shortcuts = shortcuts_describe(build ? build->shortcuts_taken : 0);
    if (build && (build->is_cached || *shortcuts))
        words_add_printf(lines, "  this listing came from %s",
                         build->is_cached ? "the cache" : shortcuts);
    if (viewer->view->kernel) {
        words_add_all(lines, (char *[]){"", "Kernel", NULL});
        words_add_printf(lines, "  %s", viewer->view->kernel->name);
        words_add_printf(lines, "  %s", viewer->view->kernel->symbol);
    }
    pager_open(viewer, "Build", lines, command);
}
