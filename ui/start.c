#include "ui/start.h"

#include "base/path.h"
#include "base/task.h"
#include "base/words.h"
#include "pipeline/readable.h"
#include "toolchain/filetype.h"
#include "ui/code/screen.h"
#include "ui/diff/screen.h"
#include "ui/model/navigate.h"
#include "ui/project/screen.h"
#include "ui/run/commands.h"
#include "ui/run/console.h"
#include "ui/setup/choosers.h"
#include "ui/setup/setup.h"
#include "ui/shared.h"
#include "ui/sweep/screen.h"
#include "ui/viewer/loop.h"
#include "ui/viewer/mailbox.h"

enum { CLOCK_TICK_MS = 100, EXIT_WAIT_MS = 1000 };

static gboolean tick(void *data)
{
    Viewer *viewer = data;
    viewer_repaint(viewer);
    if (!live_state(viewer->live)->is_building)
        viewer->clock = 0;
    return viewer->clock != 0;
}

static void on_progress(void *data)
{
    Viewer *viewer = data;
    if (!viewer->clock)
        viewer->clock = g_timeout_add(CLOCK_TICK_MS, tick, viewer);
    viewer_repaint(viewer);
}

static void on_preview(Listing *listing, Diff *changes, void *data)
{
    Viewer *viewer = data;
    view_swap_listing(viewer->view, listing, changes, true);
    FOR_EACH(Layer, layer, viewer->layers)
        if (layer->type->previewed)
            layer->type->previewed(layer);
    viewer_repaint(viewer);
}

static const char *find_focus(unsigned *line, void *data)
{
    const Viewer *viewer = data;
    const View *view = viewer->view;
    unsigned row = (unsigned)view->panes[FORM_SOURCE].scroll.cursor;
    bool is_placed = row > 0 || viewer->options->line;
    *line = is_placed && !view->listing ? row + 1 : 0;
    if (viewer->wanted_kernel)
        return viewer->wanted_kernel;
    const Kernel *kernel = diff_kernel_in_view(viewer);
    return kernel ? kernel->key : viewer->options->request->kernel;
}

static void on_built(Build *build, Diff *changes, void *data)
{
    Viewer *viewer = data;
    const Build *good = live_state(viewer->live)->good;
    if (build->listing || (good && viewer->view->is_preview))
        view_set_listing(viewer->view, good->listing, changes);
    /* Finding a header's source takes long in a large project, so the choice stays. */
    if (build->recipe && build->recipe->unit && !g_str_equal(build->recipe->unit, build->file))
        set_string(&viewer->request->unit, build->recipe->unit);
    for (unsigned i = viewer->layers->len; i-- > 0;) {
        Layer *layer = viewer->layers->pdata[i];
        if (layer->type->built)
            layer->type->built(layer);
    }
    setup_ask(viewer, &build->question);
    viewer_repaint(viewer);
}

/* The editor's cursor. Another unit is opened only where that interrupts nothing. */
static void on_place(const char *path, unsigned line, void *data)
{
    Viewer *viewer = data;
    View *view = viewer->view;
    int file = view->listing ? sources_find_file(view->listing->sources, path) : NO_FILE;
    bool is_idle = viewer->layers->len == 1 && !viewer->console->task;
    g_clear_pointer(&viewer->message, g_free);
    if (file != NO_FILE && g_strcmp0(view->path, path) != 0)
        view_set_file(view, (uint32_t)file);
    if (file != NO_FILE || g_strcmp0(view->path, path) == 0) {
        view->anchor = NO_ROW;
        view_go_to_row(view, FORM_SOURCE, (int)line - 1);
    } else if (is_idle && is_unit_name(path) && g_strcmp0(path, viewer->request->file) != 0) {
        viewer->open_file(viewer, path, line);
    } else {
        viewer_say(viewer, "%s has no code in this build", path_for_display(path));
    }
    viewer_repaint(viewer);
}

static void load_file(Viewer *viewer, const char *path)
{
    request_set_file(viewer->request, path);
    /* --build is for the file that it was given with. */
    const Request *first = viewer->options->request;
    if (g_strcmp0(first->file, path) == 0) {
        set_string(&viewer->request->build, first->build);
        set_string(&viewer->request->artifact, first->artifact);
    }
    run_reset(viewer);
    g_clear_pointer(&viewer->sweep, g_free);
    g_clear_pointer(&viewer->view, view_free);
    viewer->view = view_new();
    viewer->view->launch = viewer->options->launch;
    live_forget(viewer->live);
    mailbox_close(viewer->mailbox);
    viewer->mailbox = mailbox_open(viewer->request->file, on_place, viewer);
}

static void open_file(Viewer *viewer, const char *path, unsigned line)
{
    viewer_close_all(viewer);
    load_file(viewer, path);
    code_screen_open(viewer, line);
    viewer_rebuild(viewer);
}

static bool run(Viewer *viewer, int *signal_number, GError **error)
{
    const ViewerOptions *options = viewer->options;
    viewer->loop = loop_new(viewer);
    viewer->live = live_new((LiveListener){.progress = on_progress,
                                           .refresh = viewer_follow_settings,
                                           .focus = find_focus,
                                           .preview = on_preview,
                                           .built = on_built,
                                           .data = viewer});
    if (options->request->file)
        open_file(viewer, options->request->file, options->line);
    else if (options->is_project)
        project_open(viewer);
    else
        choose_file(viewer);
    const DiffSpec *diff = options->diff;
    if (options->request->file && diff_spec_is_given(diff)) {
        set_string(&viewer->revision, diff->range);
        diff_open(viewer, &(DiffSource){.spec = *diff}, NULL, options->request->kernel);
    }
    bool ok = loop_run(viewer->loop, signal_number, error);

    run_reset(viewer);
    mailbox_close(viewer->mailbox);
    live_free(viewer->live);
    g_clear_handle_id(&viewer->clock, g_source_remove);
    return ok;
}

bool viewer_run(const ViewerOptions *options, int *signal_number, GError **error)
{
    const Settings *settings = options->settings;
    const char *file = options->request->file;
    g_autoptr(Keymap) keymap = keymap_new(settings->file, error);
    if (!keymap || (file && !check_readable(file, options->request, NULL, error)) ||
        !terminal_check(error) || !terminal_start(!settings->no_mouse, settings->slow_link, error))
        return false;

    g_autoptr(Request) request = request_copy(options->request);
    g_autoptr(RunOptions) run_options = run_options_copy(options->run);
    g_autoptr(GPtrArray) layers = g_ptr_array_new();
    Viewer viewer = {.options = options,
                     .request = request,
                     .keymap = keymap,
                     .layers = layers,
                     .shared_tables = shared_tables,
                     .open_file = open_file,
                     .load_file = load_file,
                     .open_sweep = sweep_open,
                     .run_options = run_options,
                     .diagnostics = &(Panel){0},
                     .console = &(Console){.title = NULL}};
    bool ok = viewer_set_theme(&viewer, options->theme ? options->theme : settings->theme, error) &&
              run(&viewer, signal_number, error);
    terminal_stop();
    task_wait_for_all(EXIT_WAIT_MS);
    loop_free(viewer.loop);

    g_clear_pointer(&viewer.view, view_free);
    g_free(viewer.message);
    g_free(viewer.wanted_kernel);
    g_free(viewer.needle);
    g_free(viewer.revision);
    g_free(viewer.sweep);
    g_free(viewer.marked.name);
    build_unref(viewer.marked.build);
    build_unref(viewer.pinned);
    return ok;
}
