#include "ui/log/screen.h"

#include "base/path.h"
#include "base/task.h"
#include "base/words.h"
#include "compare/heading.h"
#include "compare/replay.h"
#include "diff/verdict.h"
#include "ui/diff/choose.h"
#include "ui/diff/paint.h"
#include "ui/diff/screen.h"
#include "ui/viewer/clipboard.h"
#include "ui/widget/bars.h"
#include "ui/widget/picker.h"

enum { METRIC_WIDTH = 14, VERDICT_WIDTH = 19 };

typedef struct Log Log;

/* Shared with the thread that builds, which may outlive the screen. */
typedef struct {
    int references;
    Log *log;
    GCancellable *cancel;
    Request *request;
    History *history;
    GError *error;

    /* The kernel in view, and what the newest commit calls it. */
    Listing *listing;
    char *symbol;
    char *committed_name, *committed_label;
} BuildTask;

struct Log {
    Layer layer;
    BuildTask *task;
    BuildTask *shown;       /* holds the history on show, while another is being listed */
    const History *history; /* once it is listed */
    char *error;
    char *name, *label; /* of the kernel; NULL until there is one */
    bool is_chosen;     /* by the user, in this screen */
    GCancellable *building;
    Scroll scroll;
    Rect rect;
};

static const LayerType type;

static BuildTask *errand_ref(BuildTask *task)
{
    g_atomic_int_inc(&task->references);
    return task;
}

static void errand_unref(void *data)
{
    BuildTask *task = data;
    if (!g_atomic_int_dec_and_test(&task->references))
        return;
    request_free(task->request);
    history_free(task->history);
    g_clear_error(&task->error);
    g_object_unref(task->cancel);
    listing_unref(task->listing);
    g_free(task->symbol);
    g_free(task->committed_name);
    g_free(task->committed_label);
    g_free(task);
}

static void follow_kernel(Log *log, const char *name, const char *label)
{
    set_string(&log->name, name);
    set_string(&log->label, label);
}

static void take_news(void *data)
{
    BuildTask *task = data;
    Log *log = task->log;
    /* A diff may be open on a row, so a second listing that fails leaves the first. */
    if (log->history && !task->history)
        return;
    g_clear_pointer(&log->shown, errand_unref);
    log->shown = errand_ref(task);
    log->history = task->history;
    set_string(&log->error, task->error ? task->error->message : NULL);
    log->scroll.count = log->history ? (int)log->history->rows->len : 0;
    log->scroll.cursor = CLAMP(log->scroll.cursor, 0, MAX(log->scroll.count - 1, 0));
    g_autoptr(GPtrArray) kernels =
        log->history && !log->name ? history_kernels(log->history) : NULL;
    if (kernels && kernels->len)
        follow_kernel(log, kernel_step_name(kernels->pdata[0]),
                      ((KernelStep *)kernels->pdata[0])->label);
    viewer_repaint(log->layer.viewer);
}

static void post_news(void *data)
{
    static const TaskSteps steps = {NULL, take_news, errand_unref};
    task_post(&steps, errand_ref(data), ((BuildTask *)data)->cancel);
}

static void take_committed_name(void *data)
{
    const BuildTask *task = data;
    if (!task->log->is_chosen)
        follow_kernel(task->log, task->committed_name, task->committed_label);
}

static void work(void *data, GCancellable *cancel)
{
    BuildTask *task = data;
    task->history = history_new(task->request, "HEAD", HISTORY_DEFAULT_LIMIT, cancel, &task->error);
    post_news(task);
    if (!task->history)
        return;
    static const TaskSteps named = {NULL, take_committed_name, errand_unref};
    if (task->listing && history_find_kernel(task->history, task->listing, task->symbol, cancel,
                                             &task->committed_name, &task->committed_label))
        task_post(&named, errand_ref(task), cancel);
    history_replay(task->history, cancel, post_news, task);
}

static const Commit *commit_at(const Log *log, int row)
{
    return ((HistoryRow *)log->history->rows->pdata[row])->commit;
}

static unsigned count_other_changes(const CommitResult *findings, const KernelStep *own)
{
    unsigned count = 0;
    for (unsigned i = 0; i < findings->kernels->len; i++) {
        const KernelStep *step = findings->kernels->pdata[i];
        count += step != own && step->has_verdict && step->verdict != VERDICT_IDENTICAL;
    }
    return count;
}

static const char *absence_reason(const CommitResult *findings)
{
    if (!findings)
        return " …";
    if (findings->needs_trust)
        return " needs your trust";
    return findings->failure ? " does not build" : " no such kernel";
}

static char *verdict_text(const CommitResult *findings, const KernelStep *step)
{
    if (!step->has_verdict)
        return g_strdup(findings->needs_trust ? "needs your trust" : "");
    if (step->verdict == VERDICT_IDENTICAL && findings->unseen->len)
        return g_strdup_printf("identical: %s", findings->arch);
    return g_strdup(verdict_name(step->verdict));
}

static void paint_row(const Log *log, int row, const KernelStep *step, Pen *pen)
{
    const Commit *commit = commit_at(log, row);
    const CommitResult *findings = history_result(log->history, (unsigned)row);
    g_autofree char *date = commit_date(commit);
    pen_text(pen, STYLE_STRONG, row == log->scroll.cursor ? "▌" : " ");
    pen_printf(pen, STYLE_LABEL, "%.*s ", SHORT_ID_LENGTH, commit->id);
    if (log->rect.width >= THREE_PANE_WIDTH)
        pen_printf(pen, STYLE_DIM, "%s ", date);
    Pen right =
        pen_split_right(pen, MIN(VERDICT_WIDTH + 3 * METRIC_WIDTH + 1, log->rect.width * 2 / 3));
    unsigned others = findings ? count_other_changes(findings, step) : 0;
    g_autofree char *aside =
        others ? g_strdup_printf(" %u other kernel%s ", others, plural(others)) : g_strdup(" ");
    Pen note = pen_split_right(pen, log->rect.width >= THREE_PANE_WIDTH ? text_columns(aside) : 1);
    pen_code(pen, commit->subject, NULL, NULL, STYLE_TEXT, log->scroll.left);
    pen_text(&note, STYLE_DIM, aside);
    if (!step) {
        pen_text(&right, findings && findings->failure ? STYLE_BAD : STYLE_DIM,
                 absence_reason(findings));
        return;
    }
    g_autofree char *verdict = verdict_text(findings, step);
    pen_printf(&right, verdict_style(step->verdict), " %-*s", VERDICT_WIDTH - 1, verdict);
    for (Metric metric = 0; metric <= METRIC_SPILLS; metric++)
        paint_metric(&right, step->metrics, metric, METRIC_WIDTH);
}

static void paint_trends(const GPtrArray *trace, Pen *pen)
{
    int columns = MAX((pen->end - pen->x) / 3 - METRIC_WIDTH - 2, 1);
    for (Metric metric = 0; metric <= METRIC_SPILLS; metric++) {
        g_autofree char *graph = history_trend(trace, metric);
        pen_printf(pen, STYLE_DIM, " %s ", metric_name(metric));
        pen_printf(pen, STYLE_LINE_1, "%s ",
                   g_utf8_offset_to_pointer(graph, MAX((int)trace->len - columns, 0)));
    }
}

static void paint(Layer *layer, Rect rect)
{
    Log *log = (Log *)layer;
    Pen header = pen_begin(rect_take_rows(&rect, 1), 0, STYLE_BAR);
    pen_printf(&header, STYLE_TEXT, " History of %s  ", path_name(layer->viewer->request->file));
    pen_text(&header, STYLE_STRONG, log->label ? log->label : "");
    Pen status = status_begin(layer->viewer, rect_take_rows(&rect, -1));
    if (!log->history) {
        draw_paragraph(rect, log->error ? STYLE_BAD : STYLE_DIM,
                       log->error ? log->error : "Reading the history…");
        return;
    }
    unsigned built = history_count_built(log->history);
    if (built < log->history->rows->len)
        pen_printf(&header, STYLE_WARNING, "  built %u of %u commits…", built,
                   log->history->rows->len);
    const CommitResult *findings = history_result(log->history, (unsigned)log->scroll.cursor);
    g_autofree char *scope = findings ? heading_scope(findings->arch, findings->unseen) : NULL;
    if (findings && findings->caveat_text)
        pen_printf(&header, STYLE_WARNING, "  %s", findings->caveat_text);
    if (scope)
        pen_printf(&header, STYLE_WARNING, "  %s", scope);
    if (findings && findings->needs_trust)
        pen_printf(&status, STYLE_BAD, "this would run programs; %s shows which, and asks",
                   keymap_hint(layer->viewer->keymap, ACTION_FOLLOW));
    else if (findings && findings->failure)
        pen_text(&status, STYLE_BAD, findings->failure);
    else
        paint_hints(&status, layer->viewer->keymap,
                    (Hint[]){{ACTION_CLOSE, "back"},
                             {ACTION_FOLLOW, "its diff"},
                             {ACTION_DIFF, "against the working tree"},
                             {ACTION_KERNELS, "kernel"},
                             {0}});

    g_autoptr(GPtrArray) trace =
        history_trace(log->history, log->name, log->label ? log->label : "");
    Pen pen = pen_begin(rect_take_rows(&rect, 1), 0, STYLE_TEXT);
    paint_trends(trace, &pen);
    pen = pen_begin(rect_take_rows(&rect, 1), 0, STYLE_TITLE);
    Pen right =
        pen_split_right(&pen, MIN(VERDICT_WIDTH + 3 * METRIC_WIDTH + 1, rect.width * 2 / 3));
    pen_printf(&pen, STYLE_TITLE, " %s%d commits", log->history->is_cut_short ? "the last " : "",
               log->scroll.count);
    pen_printf(&right, STYLE_TITLE, " %-*s", VERDICT_WIDTH - 1, "verdict");
    for (Metric metric = 0; metric <= METRIC_SPILLS; metric++)
        pen_printf(&right, STYLE_TITLE, "%*s", METRIC_WIDTH, metric_name(metric));

    log->rect = rect;
    log->scroll.height = rect.height;
    scroll_to(&log->scroll, log->scroll.cursor);
    for (int row = log->scroll.top; row < MIN(log->scroll.count, log->scroll.top + rect.height);
         row++) {
        pen = pen_begin(rect, row - log->scroll.top,
                        row == log->scroll.cursor ? STYLE_CURSOR : STYLE_TEXT);
        paint_row(log, row, trace->pdata[row], &pen);
    }
}

static void make_sides(const Viewer *viewer, const char *unused G_GNUC_UNUSED,
                       DiffTarget *sides[SIDE_COUNT])
{
    const Log *log = viewer_find(viewer, &type);
    for (int side = OLD; side <= NEW; side++)
        sides[side] =
            history_contender(log->history, (unsigned)log->scroll.cursor, side, viewer->request);
}

static void step_commit(Viewer *viewer, int direction)
{
    Log *log = viewer_find(viewer, &type);
    int row = log->scroll.cursor + direction;
    if (row < 0 || row >= log->scroll.count) {
        viewer_say(viewer, "there is no %s commit", direction > 0 ? "older" : "newer");
        return;
    }
    scroll_to(&log->scroll, row);
    diff_open(viewer, make_sides, NULL, commit_at(log, row)->subject, step_commit);
    g_autoptr(GPtrArray) trace =
        history_trace(log->history, log->name, log->label ? log->label : "");
    if (trace->pdata[row])
        diff_prefer(viewer, kernel_step_name(trace->pdata[row]));
}

static void on_kernel_chosen(Viewer *viewer, const char *name)
{
    Log *log = viewer_find(viewer, &type);
    log->is_chosen = true;
    g_autoptr(GPtrArray) kernels = history_kernels(log->history);
    for (unsigned i = 0; i < kernels->len; i++)
        if (g_str_equal(kernel_step_name(kernels->pdata[i]), name))
            follow_kernel(log, name, ((KernelStep *)kernels->pdata[i])->label);
}

/* A direction of 0 opens the list. */
static void change_kernel(Log *log, int direction)
{
    static const PickerType picker = {
        .title = "Kernels", .if_empty = "there is none yet", .choose = on_kernel_chosen};
    g_autoptr(GPtrArray) kernels = history_kernels(log->history);
    g_autoptr(GPtrArray) items = items_new();
    unsigned current = 0;
    for (unsigned i = 0; i < kernels->len; i++) {
        const KernelStep *step = kernels->pdata[i];
        current = g_strcmp0(step->label, log->label) == 0 ? i : current;
        items_add(items, kernel_step_name(step), step->label, NULL)->is_current = current == i;
    }
    if (!direction)
        picker_open(log->layer.viewer, &picker, g_steal_pointer(&items));
    else if (items->len)
        on_kernel_chosen(
            log->layer.viewer,
            ((Item *)items->pdata[(current + items->len + (unsigned)direction) % items->len])
                ->value);
}

static bool handle(Layer *layer, const Event *event)
{
    Log *log = (Log *)layer;
    Action action = event->action == ACTION_OLDER   ? ACTION_DOWN
                    : event->action == ACTION_NEWER ? ACTION_UP
                                                    : event->action;
    if (!log->history)
        return false;
    if (event->kind == EVENT_WHEEL)
        scroll_window(&log->scroll, event->rows);
    else if (event->kind == EVENT_CLICK)
        scroll_to(&log->scroll, log->scroll.top + event->y - log->rect.y);
    else if (event->kind == EVENT_DOUBLE_CLICK || action == ACTION_FOLLOW)
        step_commit(layer->viewer, 0);
    else if (action == ACTION_DIFF)
        compare_with_revision(layer->viewer, commit_at(log, log->scroll.cursor)->id);
    else if (action == ACTION_KERNELS || action == ACTION_NEXT_KERNEL ||
             action == ACTION_PREVIOUS_KERNEL)
        change_kernel(log, (action == ACTION_NEXT_KERNEL) - (action == ACTION_PREVIOUS_KERNEL));
    else if (action == ACTION_YANK)
        clipboard_copy(layer->viewer, commit_at(log, log->scroll.cursor)->id);
    else
        return scroll_act(&log->scroll, action, event->count);
    return true;
}

static void start_building(Log *log)
{
    static const TaskSteps steps = {work, NULL, errand_unref};
    const Viewer *viewer = log->layer.viewer;
    BuildTask *task = g_new(BuildTask, 1);
    *task = (BuildTask){.references = 1,
                        .log = log,
                        .cancel = g_object_ref(task_renew(&log->building)),
                        .request = request_copy(viewer->request)};
    const Build *good = live_state(viewer->live)->good;
    if (good && viewer->view->kernel) {
        task->listing = listing_ref(good->listing);
        task->symbol = g_strdup(viewer->view->kernel->symbol);
    }
    g_clear_pointer(&log->task, errand_unref);
    log->task = task;
    task_start(&steps, errand_ref(task), task->cancel);
}

/* A build follows when the user has agreed to what a commit would run. */
static void built(Layer *layer)
{
    Log *log = (Log *)layer;
    for (unsigned i = 0; log->history && i < log->history->rows->len; i++) {
        const CommitResult *findings = history_result(log->history, i);
        if (findings && findings->needs_trust) {
            start_building(log);
            return;
        }
    }
}

static void clear(Layer *layer)
{
    Log *log = (Log *)layer;
    task_cancel(&log->building);
    errand_unref(log->task);
    g_clear_pointer(&log->shown, errand_unref);
    g_free(log->error);
    follow_kernel(log, NULL, NULL);
}

static const LayerType type = {
    .paint = paint, .handle = handle, .built = built, .clear = clear, .is_opaque = true};

void log_open(Viewer *viewer)
{
    /* From a commit's diff, back to the list that it was opened from. */
    Log *log = viewer_find(viewer, &type);
    while (log && viewer->layers->pdata[viewer->layers->len - 1] != log)
        viewer_close(viewer->layers->pdata[viewer->layers->len - 1]);
    if (log)
        return;
    log = viewer_push(viewer, &type, sizeof *log);
    if (viewer->view->kernel)
        follow_kernel(log, viewer->view->kernel->name, viewer->view->kernel->label);
    start_building(log);
}
