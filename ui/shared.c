#include "ui/shared.h"

#include "base/words.h"
#include "ui/code/summary.h"
#include "ui/diff/choose.h"
#include "ui/help/help.h"
#include "ui/help/palette.h"
#include "ui/log/screen.h"
#include "ui/setup/choosers.h"
#include "ui/setup/setup.h"
#include "ui/viewer/clipboard.h"
#include "ui/widget/prompt.h"

static bool can_search(const Layer *layer)
{
    return layer->type->search;
}

static void search(Viewer *viewer, int direction)
{
    Layer *top = viewer_top(viewer);
    top->type->search(top, direction);
}

static void on_needle(Layer *layer, const char *needle)
{
    if (*needle)
        set_string(&layer->viewer->needle, needle);
    layer->type->search(layer, 1);
}

static void ask_needle(Viewer *viewer)
{
    prompt_open(viewer_top(viewer), "/", "", on_needle);
}

static const Handler search_handlers[] = {
    {ACTION_SEARCH, ask_needle},
    {ACTION_SEARCH_NEXT, .run_with = search, .argument = 1},
    {ACTION_SEARCH_PREVIOUS, .run_with = search, .argument = -1},
    {0},
};

static bool offers_build(const Layer *layer)
{
    return layer->type->offers_build;
}

static void ask_instance(Viewer *viewer)
{
    prompt_instance(viewer, NULL);
}

static void compare_again(Viewer *viewer)
{
    if (viewer->marked.build && viewer->view->kernel)
        compare_with_mark(viewer, NULL, viewer->view->kernel);
    else
        compare_with_revision(viewer, viewer->revision ? viewer->revision : "HEAD");
}

static void bisect(Viewer *viewer)
{
    log_open(viewer);
    viewer_act(viewer, ACTION_BISECT);
}

static const Handler build_handlers[] = {
    {ACTION_ARCH, choose_arch},
    {ACTION_SERVER_COMPILER, choose_server_compiler},
    {ACTION_FLAGS, prompt_flags},
    {ACTION_PRESETS, choose_preset},
    {ACTION_UNIT, choose_unit},
    {ACTION_INSTANTIATE, ask_instance},
    {ACTION_SWEEP, prompt_sweep},
    {ACTION_COMMAND, show_command},
    {ACTION_REBUILD, viewer_rebuild},
    {ACTION_DIFF, compare_again},
    {ACTION_COMPARE, choose_comparison},
    {ACTION_PIN, pin_build},
    {ACTION_LOG, log_open},
    {ACTION_BISECT, bisect},
    {0},
};

static bool is_over_another(const Layer *layer)
{
    return layer->viewer->layers->len > 1;
}

static bool is_screen(const Layer *layer)
{
    return layer->type->tables && layer->type->is_opaque;
}

static void yank_screen(Viewer *viewer)
{
    viewer_draw(viewer);
    g_autofree char *text = terminal_text();
    clipboard_copy(viewer, text);
}

static void redraw(Viewer *viewer G_GNUC_UNUSED)
{
    terminal_redraw();
}

static void suspend(Viewer *viewer G_GNUC_UNUSED)
{
    terminal_suspend();
}

static const Handler global_handlers[] = {
    {ACTION_QUIT, viewer_close_all},
    {ACTION_CLOSE, viewer_close_top},
    {ACTION_CANCEL, viewer_close_top, .is_enabled = is_over_another},
    {ACTION_HELP, help_open},
    {ACTION_GO_TO, palette_open, .is_enabled = is_screen},
    {ACTION_YANK_SCREEN, yank_screen},
    {ACTION_THEME, choose_theme},
    {ACTION_REDRAW, redraw},
    {ACTION_SUSPEND, suspend},
    {0},
};

const HandlerTable shared_tables[] = {
    {search_handlers, can_search},
    {build_handlers, offers_build},
    {global_handlers},
    {0},
};
