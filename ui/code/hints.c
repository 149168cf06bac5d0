#include "ui/code/hints.h"

#include "ui/model/rows.h"
#include "ui/widget/bars.h"
#include "ui/widget/guide.h"

typedef struct {
    const Viewer *viewer;
    const View *view;
    uint32_t file, index;
    const Instruction *instruction; /* under the cursor, or NULL */
    bool has_code;
} Spot;

static bool is_stale(const Spot *at)
{
    const Build *latest = live_state(at->viewer->live)->latest;
    return latest && !latest->listing && latest->question.kind != ASK_UNIT;
}

static bool is_spill(const Spot *at)
{
    return at->has_code &&
           insight_spill_depth(at->view->insight, at->view->focus, at->file, at->index) >= 0;
}

static bool is_wasteful(const Spot *at)
{
    Insight *insight = at->view->insight;
    return at->has_code && (insight_waste(insight, true, at->view->focus, at->file, at->index) ||
                            insight_waste(insight, false, at->view->focus, at->file, at->index));
}

static bool is_branch(const Spot *at)
{
    Token opcode = scan_opcode(at->instruction ? at->instruction->text : "");
    return token_is(opcode, "BRA") || token_is(opcode, "CALL");
}

static bool is_changed(const Spot *at)
{
    const View *view = at->view;
    const Sheet *marks = at->has_code ? rows_change_marks(view) : NULL;
    return marks && (at->instruction
                         ? row_change(view, marks, view->panes[FORM_SASS].scroll.cursor) != ROW_SAME
                         : view->focus == FORM_SOURCE);
}

static bool is_inlined(const Spot *at)
{
    return at->has_code && sources_frame(at->view->listing->sources, at->view->chain)->caller;
}

static bool is_instruction(const Spot *at)
{
    return at->instruction;
}

/* The first that applies. */
static const struct {
    bool (*applies)(const Spot *at);
    Hint hints[3];
} situations[] = {
    {is_stale, {{ACTION_DIAGNOSTICS, "errors"}, {ACTION_EDIT, "edit"}, {ACTION_FLAGS, "flags"}}},
    {is_spill,
     {{ACTION_FINDINGS, "spills"}, {ACTION_PEAK, "peak"}, {ACTION_PRESSURE, "live registers"}}},
    {is_wasteful, {{ACTION_BANKS, "lanes"}, {ACTION_FINDINGS, "findings"}}},
    {is_branch, {{ACTION_FOLLOW, "follow"}, {ACTION_BRANCHES, "arrows"}, {ACTION_LOOPS, "loops"}}},
    {is_changed, {{ACTION_NEXT_CHANGE, "next change"}, {ACTION_DIFF, "diff"}, {ACTION_PIN, "pin"}}},
    {is_inlined, {{ACTION_CALLEE, "in"}, {ACTION_CALLER, "out"}, {ACTION_GO_TO, "commands"}}},
    {is_instruction,
     {{ACTION_EXPLAIN, "explain"}, {ACTION_TRACE, "register"}, {ACTION_GO_TO, "commands"}}},
    {NULL, {{ACTION_GO_TO, "commands"}, {ACTION_KERNELS, "kernels"}, {ACTION_DIFF, "diff"}}},
};

void paint_hints(const Viewer *viewer, Pen *pen)
{
    const View *view = viewer->view;
    int row = view->panes[view->focus].scroll.cursor;
    Spot at = {.viewer = viewer,
               .view = view,
               .file = (uint32_t)view->file,
               .index = row_index(view, view->focus, row),
               .instruction = view->focus == FORM_SASS ? row_instruction(view, row) : NULL,
               .has_code = view->insight && (view->focus != FORM_SOURCE || view->file != NO_FILE)};
    size_t chosen = 0;
    while (situations[chosen].applies && !situations[chosen].applies(&at))
        chosen++;
    g_auto(Strip) strip = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(situations->hints); i++) {
        const Hint *hint = &situations[chosen].hints[i];
        const char *key = keymap_hint(viewer->keymap, hint->action);
        if (!hint->action || strip.columns + hint_columns(key, hint->text) > pen->end - pen->x)
            break;
        strip_add(&strip, STYLE_STRONG, "  %s", key);
        strip_add(&strip, STYLE_TEXT, " %s", hint->text);
    }
    Pen right = pen_split_right(pen, strip.columns);
    strip_paint(&strip, &right);
}
