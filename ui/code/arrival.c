#include "ui/code/arrival.h"

#include "base/words.h"
#include "listing/names/pattern.h"
#include "pipeline/advice.h"
#include "ui/model/links.h"
#include "ui/model/navigate.h"
#include "ui/model/rows.h"

static bool has_ptx_line(const Kernel *kernel, unsigned line)
{
    FOR_EACH(const PtxFunction, function, kernel->ptx_functions)
        if (function->first <= line && line <= function->last)
            return true;
    return false;
}

/* Of built files only PTX has lines. Another kernel is opened if the one in view lacks that one. */
static void go_to_built_line(Viewer *viewer, unsigned line)
{
    View *view = viewer->view;
    if (!g_str_has_suffix(viewer->request->file, ".ptx")) {
        viewer_say(viewer, "line %u has no effect: this file has no lines", line);
        return;
    }
    FOR_EACH(const Kernel, kernel, view->listing->kernels)
        if (!has_ptx_line(view->kernel, line) && has_ptx_line(kernel, line))
            view_open_kernel(view, kernel);
    if (has_ptx_line(view->kernel, line))
        view_go_to_row(view, FORM_PTX, row_of_index(view, FORM_PTX, line));
    else
        viewer_say(viewer, "line %u is in no kernel's code", line);
}

void arrival_place_cursor(Arrival *arrival, Viewer *viewer)
{
    const Listing *listing = viewer->view->listing;
    const char *pattern = viewer->options->request->kernel;
    unsigned line = (unsigned)viewer->view->panes[FORM_SOURCE].scroll.cursor + 1;
    const Kernel *kernel =
        pattern_first_kernel(listing, pattern, arrival->has_been_placed ? line : 0);
    if (!kernel || arrival->has_shown_code)
        return;
    arrival->has_shown_code = true;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) matches = pattern_select(pattern, listing, &error);
    if (!matches)
        viewer_say(viewer, "%s", error->message);
    if (!arrival->has_been_placed) {
        view_open_kernel(viewer->view, kernel);
        if (viewer->view->file != (int)listing->main_file &&
            kernel_first_line_in(kernel, listing->main_file))
            view_open_file(viewer->view, listing->main_file);
    } else if (pattern) {
        view_set_kernel(viewer->view, kernel);
        view_sync(viewer->view);
    }
    if (arrival->built_line)
        go_to_built_line(viewer, arrival->built_line);
}

void arrival_say_advice(Viewer *viewer, const Build *build)
{
    g_autofree char *no_kernel = advice_no_kernel(build);
    if (build->recipe->front_end->is_remote)
        viewer_explain(viewer, build->recipe->notes->pdata[0]);
    else if (build->templates->len && build->recipe->python)
        viewer_say(viewer,
                   "%s needs its specialisation: %s proposes one, and %s takes it from a run",
                   ((Template *)build->templates->pdata[0])->name,
                   keymap_hint(viewer->keymap, ACTION_INSTANTIATE),
                   keymap_hint(viewer->keymap, ACTION_RUN));
    else if (build->templates->len)
        viewer_say(viewer, "%s is a template that nothing instantiates; %s does",
                   ((Template *)build->templates->pdata[0])->name,
                   keymap_hint(viewer->keymap, ACTION_INSTANTIATE));
    else if (build->recipe->entries->len > 1 && !viewer->request->entry)
        viewer_say(viewer, "the database has %u entries for this file; %s chooses",
                   build->recipe->entries->len, keymap_hint(viewer->keymap, ACTION_UNIT));
    else
        viewer_explain(viewer,
                       build->recipe->notes->len ? build->recipe->notes->pdata[0] : no_kernel);
}
