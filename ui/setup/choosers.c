#include "ui/setup/choosers.h"

#include "base/path.h"
#include "base/walk.h"
#include "base/words.h"
#include "pipeline/architectures.h"
#include "toolchain/filetype.h"
#include "ui/model/links.h"
#include "ui/model/navigate.h"
#include "ui/widget/picker.h"

static void find_files(GPtrArray *items, const Request *request G_GNUC_UNUSED, GCancellable *cancel)
{
    g_autoptr(GPtrArray) files = walk_files(".", is_unit_name, cancel);
    for (unsigned i = 0; i < files->len; i++)
        items_add(items, files->pdata[i], NULL, NULL);
}

static void open_file(Viewer *viewer, const char *relative)
{
    g_autofree char *path = path_resolve_folders(relative, NULL);
    viewer->open_file(viewer, path, 0);
}

void choose_file(Viewer *viewer)
{
    static const PickerType type = {
        .title = "Open (Ctrl-C closes)",
        .if_empty = "no .cu file below this folder; name one, or try cupane --demo",
        .choose = open_file,
        .find = find_files};
    picker_open(viewer, &type, NULL);
}

static void use_form(Viewer *viewer, const char *name)
{
    View *view = viewer->view;
    Form form = listing_find_form(view->listing, name);
    if (form == FORM_LIMIT)
        return;
    int pane = view_pane_of(view, view->focus);
    view_focus(view, form);
    view_hold(view, pane, form);
    view_sync(view);
}

static void list_forms(GPtrArray *items, const Viewer *viewer)
{
    const View *view = viewer->view;
    for (Form form = 0; view->listing && form < view->listing->form_count; form++)
        items_add(items, view->listing->forms[form].name, NULL, NULL)->is_current =
            form == view->focus;
}

void choose_form(Viewer *viewer)
{
    static const PickerType type = {
        .title = "This pane shows", .choose = use_form, .list = list_forms};
    picker_open(viewer, &type, NULL);
}

static void open_source(Viewer *viewer, const char *path)
{
    int file = sources_find_file(viewer->view->listing->sources, path);
    if (file != NO_FILE)
        view_open_file(viewer->view, (uint32_t)file);
}

static void list_sources(GPtrArray *items, const Viewer *viewer)
{
    const View *view = viewer->view;
    for (int own = 1; view->listing && own >= 0; own--) {
        for (unsigned i = 0; i < view->listing->sources->files->len; i++) {
            const SourceFile *file = sources_file(view->listing->sources, i);
            if (file->in_project != own)
                continue;
            Item *item = own ? items_add(items, file->path, path_for_display(file->path), NULL)
                             : items_add(items, file->path, path_name(file->path), "library");
            item->is_current = (int)i == view->file;
        }
    }
}

void choose_source(Viewer *viewer)
{
    static const PickerType type = {
        .title = "Source files", .choose = open_source, .list = list_sources};
    picker_open(viewer, &type, NULL);
}

void find_architectures(GPtrArray *items, const Request *request, GCancellable *cancel)
{
    g_autoptr(Recipe) recipe = architectures_recipe(request, cancel);
    if (!recipe)
        return;
    FOR_EACH_VALUE(const Target, target, recipe->flags.targets) {
        g_autofree char *name = architectures_choice(recipe, target);
        items_add(items, name, NULL,
                  recipe->front_end->compiles_source ? "named by the flags" : "in the file")
            ->is_current = g_str_equal(target->sass, recipe->target.sass) &&
                           g_str_equal(target->ptx, recipe->target.ptx);
    }
    if (!recipe->can_choose_any_target)
        return;
    g_auto(GStrv) names = toolkit_architectures(recipe->toolkit);
    for (char **name = names; *name; name++) {
        Target target;
        if (target_parse(*name, &target, NULL) && !target_find(recipe->flags.targets, &target))
            items_add(items, *name, NULL, NULL)->is_current =
                g_str_equal(target.sass, recipe->target.sass);
    }
}

static void use_arch(Viewer *viewer, const char *name)
{
    set_string(&viewer->request->arch, name);
    viewer_rebuild(viewer);
}

void choose_arch(Viewer *viewer)
{
    static const PickerType type = {.title = "Architecture",
                                    .if_empty = "the toolkit names none",
                                    .choose = use_arch,
                                    .find = find_architectures};
    /* A server does not tell which it knows. */
    static const PickerType typed = {.title = "Architecture",
                                     .if_empty = "type one, like sm_90",
                                     .choose = use_arch,
                                     .find = find_architectures,
                                     .typed_label = "as typed"};
    picker_open(viewer, viewer->request->remote ? &typed : &type, NULL);
}

static void find_server_compilers(GPtrArray *items, const Request *request, GCancellable *cancel)
{
    const GPtrArray *compilers =
        request->remote ? server_list_compilers(request->remote, cancel, NULL) : NULL;
    for (unsigned i = 0; compilers && i < compilers->len; i++) {
        const ServerCompiler *compiler = compilers->pdata[i];
        items_add(items, compiler->id, compiler->name, compiler->id)->is_current =
            compiler == server_choose_compiler(request->remote, request->compiler, cancel, NULL);
    }
}

static void use_server_compiler(Viewer *viewer, const char *id)
{
    set_string(&viewer->request->compiler, id);
    viewer_rebuild(viewer);
}

void choose_server_compiler(Viewer *viewer)
{
    static const PickerType type = {.title = "The server's compilers",
                                    .if_empty = "there is no server; --remote URL names one",
                                    .choose = use_server_compiler,
                                    .find = find_server_compilers};
    picker_open(viewer, &type, NULL);
}

static void find_themes(GPtrArray *items, const Request *request G_GNUC_UNUSED,
                        GCancellable *cancel G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) names = theme_names();
    for (unsigned i = 0; i < names->len; i++)
        items_add(items, names->pdata[i], NULL, NULL);
}

static void use_theme(Viewer *viewer, const char *name)
{
    g_autoptr(GError) error = NULL;
    if (!viewer_set_theme(viewer, name, &error))
        viewer_say(viewer, "%s", error->message);
}

void choose_theme(Viewer *viewer)
{
    static const PickerType type = {.title = "Theme", .choose = use_theme, .find = find_themes};
    picker_open(viewer, &type, NULL);
}
