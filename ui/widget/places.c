#include "ui/widget/places.h"

#include "base/path.h"
#include "report/analysis.h"
#include "ui/model/navigate.h"
#include "ui/model/rows.h"

#include <stdlib.h>

void go_to_code(View *view, Form form, uint32_t index)
{
    jumps_remember(view);
    if (form == FORM_SASS && row_index(view, form, row_of_index(view, form, index)) != index)
        view_set_shown(view, view->shown & ~SHOW_ONE_KIND);
    view_go_to_row(view, form, row_of_index(view, form, index));
}

void go_to_instruction(View *view, const Kernel *kernel, uint32_t index)
{
    if (kernel != view->kernel) {
        jumps_remember(view);
        view_open_kernel(view, kernel);
    }
    go_to_code(view, FORM_SASS, index);
}

bool go_to_own_line(View *view, const char *path, unsigned line)
{
    const Sources *sources = view->listing->sources;
    g_autofree char *normal = path_normalise(path, NULL);
    int file = sources_find_file(sources, normal);
    if (file == NO_FILE || !sources_file(sources, (uint32_t)file)->in_project)
        return false;
    view_open_file(view, (uint32_t)file);
    view_go_to_row(view, FORM_SOURCE, (int)line - 1);
    return true;
}

/* A value is "VERSION FORM INDEX REMARK". */
void places_add(GPtrArray *items, const View *view, Form form, uint32_t index, const char *label,
                const char *detail, const char *remark)
{
    g_autofree char *value =
        g_strdup_printf("%u %d %u %s", view->kernel_version, form, index, remark ? remark : "");
    items_add(items, value, label, detail);
}

static void choose(Viewer *viewer, const char *value)
{
    char *rest;
    if (strtoul(value, &rest, 10) != viewer->view->kernel_version) {
        viewer_say(viewer, "the code was rebuilt while the list was open");
        return;
    }
    Form form = (Form)strtoul(rest, &rest, 10);
    go_to_code(viewer->view, form, (uint32_t)strtoul(rest, &rest, 10));
    viewer_explain(viewer, rest[1] ? rest + 1 : NULL);
}

void places_open(Viewer *viewer, const char *title, GPtrArray *items)
{
    /* Only one list is ever open. */
    static PickerType type = {.choose = choose};
    type.title = title;
    if (items->len) {
        picker_open(viewer, &type, items);
    } else {
        viewer_say(viewer, "%s: none in this kernel", title);
        g_ptr_array_unref(items);
    }
}

void offer_code(Viewer *viewer, const char *title, Form form, const GArray *indices)
{
    View *view = viewer->view;
    if (indices->len == 1) {
        go_to_code(view, form, g_array_index(indices, uint32_t, 0));
        return;
    }
    GPtrArray *items = items_new();
    FOR_EACH_VALUE(const uint32_t, index, indices) {
        const Instruction *sass =
            form == FORM_SASS ? kernel_instruction(view->kernel, *index) : NULL;
        const PtxLine *line = ptx_line(view->kernel->module->ptx, *index);
        g_autoptr(GString) code = g_string_new("");
        append_squeezed(code, sass ? sass->text : line->text);
        g_autofree char *label = sass ? g_strdup_printf("%04x  %s", sass->address, code->str)
                                      : g_strdup_printf("%u  %s", *index, code->str);
        FrameId frame = sass ? sass->frame : line->frame;
        g_autofree char *place = report_place(view->insight->analysis, frame);
        places_add(items, view, form, *index, label, place, NULL);
    }
    places_open(viewer, title, items);
}
