#include "ui/code/tracing.h"

#include "base/task.h"
#include "listing/control.h"
#include "ui/model/rows.h"
#include "ui/widget/places.h"

/* The register with that ordinal in the row under the cursor. */
static bool pick(const View *view, unsigned ordinal, Traced *traced)
{
    int row = view->panes[view->focus].scroll.cursor;
    *traced = (Traced){
        .form = view->focus, .index = row_index(view, view->focus, row), .ordinal = ordinal};
    const Instruction *instruction = view->focus == FORM_SASS ? row_instruction(view, row) : NULL;
    const PtxLine *line = view->focus == FORM_PTX ? row_ptx_line(view, row) : NULL;
    if (instruction && traced->index < view->kernel->length) {
        Operands operands;
        operands_read(instruction->text, &operands);
        if (ordinal >= operands.count)
            return false;
        traced->use = operands.uses[ordinal];
    } else if (line && line->kind == PTX_INSTRUCTION) {
        Scanner scanner = {.at = line->text, .in_operands = line->statement != traced->index};
        for (unsigned seen = 0; seen <= ordinal; seen += *traced->use.token.start == '%')
            if (!scan_token(&scanner, &traced->use.token))
                return false;
        traced->use.is_written =
            line->statement == traced->index && ptx_is_result(line->text, traced->use.token.start);
    } else {
        return false;
    }
    traced->name = g_strndup(traced->use.token.start, traced->use.token.length);
    return true;
}

static bool is_on_traced_row(const View *view)
{
    const Traced *traced = &view->insight->traced;
    return traced->name && traced->form == view->focus &&
           traced->index == row_index(view, view->focus, view->panes[view->focus].scroll.cursor);
}

static void set_traced(View *view, Traced traced)
{
    g_free(view->insight->traced.name);
    view->insight->traced = traced;
}

static void trace_next(Viewer *viewer)
{
    View *view = viewer->view;
    Traced next;
    bool is_again = is_on_traced_row(view);
    bool is_found = pick(view, is_again ? view->insight->traced.ordinal + 1 : 0, &next);
    set_traced(view, next);
    if (is_found && next.use.width > 1)
        viewer_say(viewer, "%s to %s%u, %s here", next.name, bank_name(next.use.bank),
                   next.use.number + next.use.width - 1, next.use.is_written ? "written" : "read");
    else if (is_found)
        viewer_say(viewer, "%s, %s here", next.name, next.use.is_written ? "written" : "read");
    else if (!is_again)
        viewer_say(viewer, "there is no register on this line");
}

/* Unless one was picked here: the row's result to go forward, its first input to go back. */
static bool trace_for(View *view, Direction direction)
{
    if (is_on_traced_row(view))
        return true;
    Traced first = {0}, each;
    for (unsigned ordinal = 0; pick(view, ordinal, &each); ordinal++) {
        bool suits = each.use.is_written == (direction == FORWARD) && each.use.bank == BANK_R;
        g_free(suits || !first.name ? first.name : each.name);
        first = suits || !ordinal ? each : first;
        if (suits)
            break;
    }
    set_traced(view, first);
    return first.name != NULL;
}

typedef struct {
    Viewer *viewer;
    Listing *listing;
    const Kernel *kernel;
    unsigned kernel_version;
    Traced traced;
    Direction direction;
    GArray *found;
} Following;

static void search(void *data, GCancellable *cancel G_GNUC_UNUSED)
{
    Following *task = data;
    const Traced *traced = &task->traced;
    if (traced->form == FORM_SASS) {
        g_autoptr(Analysis) analysis = analysis_new(task->listing, task->kernel);
        task->found =
            dataflow_follow(analysis_flow(analysis), traced->index, &traced->use, task->direction);
    } else {
        task->found = dataflow_follow_ptx(task->kernel->module->ptx, traced->index, traced->name,
                                          task->direction);
    }
}

static void offer_found(void *data)
{
    const Following *task = data;
    bool is_forward = task->direction == FORWARD;
    if (task->viewer->view->kernel_version != task->kernel_version)
        return;
    if (task->found->len)
        offer_code(task->viewer, is_forward ? "Uses" : "Definitions", task->traced.form,
                   task->found);
    else
        viewer_say(task->viewer, "nothing in this function %s this %s",
                   is_forward ? "reads" : "writes", task->traced.name);
    viewer_repaint(task->viewer);
}

static void following_free(void *data)
{
    Following *task = data;
    g_clear_pointer(&task->found, g_array_unref);
    g_free(task->traced.name);
    listing_unref(task->listing);
    g_free(task);
}

static void follow(Viewer *viewer, int direction)
{
    static const TaskSteps steps = {search, offer_found, following_free};
    View *view = viewer->view;
    if (!trace_for(view, (Direction)direction)) {
        viewer_say(viewer, "there is no register on this line");
        return;
    }
    const Traced *traced = &view->insight->traced;
    if (traced->form == FORM_SASS && !operands_are_known(view->kernel)) {
        viewer_say(viewer, "registers cannot be followed in the SASS of this architecture");
        return;
    }
    Following *task = g_new(Following, 1);
    *task = (Following){.viewer = viewer,
                        .listing = listing_ref(view->listing),
                        .kernel = view->kernel,
                        .kernel_version = view->kernel_version,
                        .traced = *traced,
                        .direction = (Direction)direction};
    task->traced.name = g_strdup(traced->name);
    if (view->panes[traced->form].scroll.count > INSTRUCTIONS_AT_ONCE ||
        view->kernel->length > INSTRUCTIONS_AT_ONCE) {
        task_start(&steps, task, ((Layer *)viewer_top(viewer))->cancel);
        return;
    }
    search(task, NULL);
    offer_found(task);
    following_free(task);
}

static void follow_wait(Viewer *viewer)
{
    View *view = viewer->view;
    int row = view_scroll(view)->cursor;
    bool is_known =
        view->focus == FORM_SASS && row_instruction(view, row) && control_is_known(view->kernel);
    g_autoptr(GArray) found = is_known ? dataflow_awaited(analysis_flow(view->insight->analysis),
                                                          row_index(view, FORM_SASS, row))
                                       : NULL;
    if (found && found->len)
        offer_code(viewer, "It waits for", FORM_SASS, found);
    else
        viewer_say(viewer, "this line waits for no instruction of its function");
}

const Handler tracing_handlers[] = {
    {ACTION_TRACE, trace_next},
    {ACTION_DEFINITION, .run_with = follow, .argument = BACKWARD},
    {ACTION_USES, .run_with = follow, .argument = FORWARD},
    {ACTION_AWAITED, follow_wait},
    {0},
};
