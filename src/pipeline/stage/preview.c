#include "pipeline/stage/preview.h"

#include "base/resources.h"
#include "base/task.h"
#include "base/words.h"
#include "listing/names/names.h"
#include "listing/names/pattern.h"
#include "listing/nearest.h"
#include "pipeline/alone/alone.h"
#include "pipeline/alone/stubs.h"
#include "pipeline/stage/draft.h"
#include "pipeline/stage/lookahead.h"

#include <string.h>

/* How often the focus and the stubs are looked at. */
enum { POLL_MS = 10 };
/* PTX alone is shown only after this: a SASS pane that empties for less would only flicker. */
enum { GRACE_MS = 40 };
/* A kernel is assembled alone only if it is at most this part of a module of some size. */
enum { LEAST_MODULE_BYTES = 100 * 1024, LARGEST_SHARE = 3 };
/* With fewer, most of the work is done by the time that the stubs name them. */
enum { LEAST_KERNELS_AFTER_STUBS = 4 };

/* What the building thread has to tell. */
typedef struct {
    GBytes *text, *ptx;
    Inputs *inputs;
    char *stubs;
    gint64 ptx_came_at;
    GCancellable *cancel; /* of the work on that text */
} News;

struct Preview {
    const Job *job;
    const Build *build;
    Compilation whole; /* only its recipe, plan and toolchain */
    Shortcuts *shortcuts;
    GThread *thread;
    GMutex lock;
    GCond changed;
    News news;
    bool is_over;

    /* The rest is the thread's own. */
    News heard;
    Inputs *likely_inputs; /* until the preprocessor has told; NULL on a first build */
    Draft *draft;
    GPtrArray *former_symbols; /* of the build before, or NULL */
    bool has_own_symbols;      /* the draft's are this text's, and not those */
    bool may_have_new_arguments;
    char *focus, *symbol; /* the last pattern, and what it stands for */
    GPtrArray *tried, *failed;
    bool has_news_to_show, has_looked_ahead;
};

static void news_clear(News *news)
{
    g_bytes_unref(news->text);
    g_bytes_unref(news->ptx);
    inputs_unref(news->inputs);
    g_free(news->stubs);
    g_clear_object(&news->cancel);
}

/* False once it is over. */
static bool hear(Preview *preview, bool waits)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&preview->lock);
    const News *news = &preview->news;
    bool is_heard = news->text == preview->heard.text && news->inputs == preview->heard.inputs;
    if (waits && is_heard && !preview->is_over)
        g_cond_wait_until(&preview->changed, &preview->lock,
                          g_get_monotonic_time() + POLL_MS * G_TIME_SPAN_MILLISECOND);
    news_clear(&preview->heard);
    preview->heard = (News){.text = news->text ? g_bytes_ref(news->text) : NULL,
                            .ptx = news->ptx ? g_bytes_ref(news->ptx) : NULL,
                            .inputs = inputs_ref(news->inputs),
                            .stubs = g_strdup(news->stubs),
                            .ptx_came_at = news->ptx_came_at,
                            .cancel = g_object_ref(news->cancel)};
    return !preview->is_over;
}

static void begin_draft(Preview *preview)
{
    draft_free(preview->draft);
    Draft *draft = preview->draft = draft_new(preview->heard.text);
    g_ptr_array_set_size(preview->tried, 0);
    g_ptr_array_set_size(preview->failed, 0);
    g_clear_pointer(&preview->symbol, g_free);
    g_clear_pointer(&preview->former_symbols, g_ptr_array_unref);
    uint64_t host_hash;
    preview->former_symbols = known_kernels_get(shortcuts_known_kernels(preview->shortcuts),
                                                preview->whole.toolchain, &host_hash);
    preview->may_have_new_arguments = host_hash != draft->outline->host_hash;
    preview->has_news_to_show = false;
    if (preview->former_symbols)
        draft_set_symbols(draft, preview->former_symbols);
}

static void take_symbols(Preview *preview, GPtrArray *symbols)
{
    Draft *draft = preview->draft;
    bool had_parts = draft->parts->len > 0;
    preview->has_news_to_show |= draft_set_symbols(draft, symbols) && had_parts;
    preview->has_own_symbols = true;
    g_clear_pointer(&preview->symbol, g_free);
    known_kernels_set(shortcuts_known_kernels(preview->shortcuts), preview->whole.toolchain,
                      symbols, draft->outline->host_hash);
}

static void update_draft(Preview *preview)
{
    const News *heard = &preview->heard;
    if (!preview->draft || preview->draft->outline->text != heard->text)
        begin_draft(preview);
    if (!preview->has_own_symbols && heard->stubs) {
        g_autoptr(GPtrArray) symbols = stubs_read(heard->stubs);
        if (symbols)
            take_symbols(preview, symbols);
    }
    gint64 waited = g_get_monotonic_time() - heard->ptx_came_at;
    if (heard->ptx && !preview->draft->ptx && waited >= GRACE_MS * G_TIME_SPAN_MILLISECOND) {
        g_autoptr(GPtrArray) symbols = ptx_entry_symbols(heard->ptx);
        take_symbols(preview, symbols);
        preview->draft->ptx = g_bytes_ref(heard->ptx);
        preview->has_news_to_show = true;
        g_ptr_array_set_size(preview->tried, 0);
    }
}

static GPtrArray *instantiations(const GPtrArray *symbols, const char *identifier)
{
    GPtrArray *found = g_ptr_array_new();
    for (unsigned i = 0; i < symbols->len; i++) {
        g_autofree char *its_identifier = name_identifier(symbols->pdata[i]);
        if (g_str_equal(its_identifier, identifier))
            g_ptr_array_add(found, symbols->pdata[i]);
    }
    return found;
}

/* For a kernel whose template arguments have changed: the one in its place. */
static char *find_successor(const Preview *preview, const char *symbol)
{
    g_autofree char *identifier = name_identifier(symbol);
    g_autoptr(GPtrArray) before = instantiations(preview->former_symbols, identifier);
    g_autoptr(GPtrArray) after = instantiations(preview->draft->symbols, identifier);
    unsigned index;
    if (before->len != after->len ||
        !g_ptr_array_find_with_equal_func(before, symbol, g_str_equal, &index))
        return NULL;
    return g_strdup(after->pdata[index]);
}

/* Without PTX nothing tells which kernels use a helper, so only a kernel's own lines count. */
static char *find_by_pattern(const Preview *preview, const char *pattern, unsigned line)
{
    g_autoptr(Listing) listing = draft_listing(preview->draft, preview->build, NULL);
    const Kernel *kernel = listing ? pattern_first_kernel(listing, pattern, line) : NULL;
    if (!kernel)
        return NULL;
    bool is_unit = g_str_equal(preview->build->file, preview->whole.recipe->unit);
    bool is_certain = pattern || is_unit || kernel_first_line_in(kernel, listing->main_file);
    if (line)
        is_certain = kernel_spans_line(kernel, listing->main_file, line);
    return is_certain || preview->draft->ptx ? g_strdup(kernel->symbol) : NULL;
}

/* Sets `symbol` to the kernel in view, or to "" if that is not known yet. */
static void follow_focus(Preview *preview)
{
    unsigned line;
    g_autofree char *focus = focus_get(preview->job->focus, &line);
    if (preview->symbol && g_strcmp0(focus, preview->focus) == 0)
        return;
    set_string(&preview->focus, focus);
    g_autofree char *symbol = NULL;
    if (focus &&
        (words_contain(preview->draft->symbols, focus) || draft_has_part(preview->draft, focus)))
        symbol = g_strdup(focus);
    else if (focus && preview->former_symbols && words_contain(preview->former_symbols, focus))
        symbol = find_successor(preview, focus);
    else
        symbol = find_by_pattern(preview, focus, line);
    set_string(&preview->symbol, symbol ? symbol : "");
}

static const Inputs *best_inputs(const Preview *preview)
{
    return preview->heard.inputs ? preview->heard.inputs : preview->likely_inputs;
}

static void show(Preview *preview)
{
    preview->has_news_to_show = false;
    SourceReader reader = {.inputs = best_inputs(preview), .tree = preview->job->tree};
    g_autoptr(Listing) listing = draft_listing(preview->draft, preview->build, &reader);
    if (listing && !reader.is_outdated && !g_cancellable_is_cancelled(preview->heard.cancel))
        preview->job->observer.preview(listing, preview->job->observer.data);
}

static bool is_worth_assembling(const Preview *preview)
{
    size_t size = g_bytes_get_size(preview->draft->ptx);
    size_t own = entry_text(preview->draft->ptx, preview->symbol).length;
    return own && processor_count() > 1 && size >= LEAST_MODULE_BYTES &&
           own * LARGEST_SHARE <= size;
}

static bool is_worth_compiling(const Preview *preview)
{
    const GPtrArray *symbols = preview->draft->symbols;
    if (!alone_applies(&preview->whole) || !alone_is_trusted(preview->shortcuts, preview->symbol))
        return false;
    if (preview->former_symbols && !preview->may_have_new_arguments)
        return true;
    g_autofree char *name = name_qualified(preview->symbol);
    if (preview->former_symbols && !strchr(name, '<'))
        return true;
    return preview->has_own_symbols && symbols->len >= LEAST_KERNELS_AFTER_STUBS;
}

static Compilation compilation_of(const Preview *preview)
{
    Compilation compilation = preview->whole;
    compilation.text = preview->heard.text;
    compilation.cancel = preview->heard.cancel;
    return compilation;
}

static void build_kernel_in_view(Preview *preview)
{
    Draft *draft = preview->draft;
    const char *wanted = preview->symbol;
    Compilation compilation = compilation_of(preview);
    g_autofree char *symbol = NULL;
    words_add(preview->tried, wanted);
    if (draft->ptx) {
        compilation.products.ptx = g_bytes_ref(draft->ptx);
        if (alone_assemble(&compilation, preview->shortcuts, wanted))
            symbol = g_strdup(wanted);
    } else {
        symbol = alone_build(&compilation, preview->shortcuts, draft->outline, wanted);
        if (!symbol && !g_cancellable_is_cancelled(compilation.cancel))
            words_add(preview->failed, wanted);
    }
    if (symbol)
        draft_add_part(draft, wanted, symbol, &compilation.products);
    preview->has_news_to_show |= symbol != NULL;
    preview->has_looked_ahead = false;
    products_clear(&compilation.products);
}

/* Does the next thing that there is to do, if there is one. */
static bool step(Preview *preview)
{
    if (!preview->heard.text)
        return false;
    update_draft(preview);
    if (!preview->draft->symbols)
        return false;
    if (preview->has_news_to_show && best_inputs(preview)) {
        show(preview);
        return true;
    }
    follow_focus(preview);
    const char *symbol = preview->symbol;
    if (!*symbol || shortcuts_are_off(preview->shortcuts))
        return false;
    bool is_wanted =
        !draft_has_part(preview->draft, symbol) && !words_contain(preview->tried, symbol);
    if (is_wanted &&
        (preview->draft->ptx ? is_worth_assembling(preview) : is_worth_compiling(preview))) {
        /* At first there is not even a list of kernels on the screen. */
        if (!preview->job->earlier && !preview->tried->len && !preview->draft->ptx &&
            preview->heard.inputs)
            show(preview);
        build_kernel_in_view(preview);
        return true;
    }
    /* The next save, or the next kernel, may well come before the whole build ends. */
    if (preview->tried->len && !preview->has_looked_ahead && preview->heard.inputs) {
        preview->has_looked_ahead = true;
        Compilation compilation = compilation_of(preview);
        look_ahead(&(LookAhead){.shortcuts = preview->shortcuts,
                                .compilation = &compilation,
                                .outline = preview->draft->outline,
                                .file = preview->build->file,
                                .symbol = symbol});
    }
    return false;
}

static void *run(void *data)
{
    Preview *preview = data;
    for (bool is_busy = false; hear(preview, !is_busy);)
        is_busy = step(preview);
    return NULL;
}

/* The files that were just saved, ahead of those of the build before. */
static Inputs *guess_inputs(const Inputs *saved, const Inputs *earlier)
{
    Inputs *inputs = inputs_new();
    const Inputs *const both[] = {saved, earlier};
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
        FOR_EACH_VALUE(const Input, input, both[i]->all) {
            Input copy = {.path = g_strdup(input->path), .kind = input->kind, .hash = input->hash};
            g_array_append_val(inputs->all, copy);
        }
    }
    return inputs;
}

Preview *preview_start(const Job *job, const Build *build, const Compilation *whole,
                       Shortcuts *shortcuts)
{
    if (!job->observer.preview)
        return NULL;
    Preview *preview = g_new(Preview, 1);
    *preview = (Preview){
        .job = job,
        .build = build,
        .whole = {.recipe = whole->recipe, .plan = whole->plan, .toolchain = whole->toolchain},
        .shortcuts = shortcuts,
        .news.cancel = g_cancellable_new(),
        .tried = words_new(),
        .failed = words_new()};
    if (job->earlier)
        preview->likely_inputs = guess_inputs(build->inputs, job->earlier);
    g_mutex_init(&preview->lock);
    g_cond_init(&preview->changed);
    preview->thread = thread_start("preview", run, preview);
    return preview;
}

void preview_take_text(Preview *preview, GBytes *text, Inputs *inputs)
{
    if (!preview)
        return;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&preview->lock);
    News *news = &preview->news;
    if (!news->text || !g_bytes_equal(news->text, text)) {
        task_renew(&news->cancel);
        g_bytes_unref(news->text);
        news->text = g_bytes_ref(text);
    }
    news->inputs = inputs_ref(inputs);
    g_cond_signal(&preview->changed);
}

void preview_take_folder(const char *folder, void *data)
{
    Preview *preview = data;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&preview->lock);
    g_free(preview->news.stubs);
    preview->news.stubs = stubs_path(preview->whole.plan, folder);
}

void preview_take_ptx(Preview *preview, GBytes *ptx)
{
    if (!preview)
        return;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&preview->lock);
    preview->news.ptx = g_bytes_ref(ptx);
    preview->news.ptx_came_at = g_get_monotonic_time();
}

void preview_free(Preview *preview)
{
    g_mutex_lock(&preview->lock);
    preview->is_over = true;
    g_cancellable_cancel(preview->news.cancel);
    g_cond_signal(&preview->changed);
    g_mutex_unlock(&preview->lock);
    if (preview->thread)
        g_thread_join(preview->thread);

    /* Where the unit compiled, the source was not to blame for a kernel that failed or differs. */
    if (preview->news.ptx && preview->draft && preview->draft->outline->text == preview->news.text)
        draft_find_refuted(preview->draft, preview->news.ptx, preview->failed);
    for (unsigned i = 0; preview->news.ptx && i < preview->failed->len; i++)
        known_kernels_mark(shortcuts_known_kernels(preview->shortcuts), preview->failed->pdata[i],
                           KERNEL_NEEDS_WHOLE_BUILD);
    news_clear(&preview->news);
    news_clear(&preview->heard);
    inputs_unref(preview->likely_inputs);
    draft_free(preview->draft);
    g_clear_pointer(&preview->former_symbols, g_ptr_array_unref);
    g_free(preview->focus);
    g_free(preview->symbol);
    g_ptr_array_unref(preview->tried);
    g_ptr_array_unref(preview->failed);
    g_cond_clear(&preview->changed);
    g_mutex_clear(&preview->lock);
    g_free(preview);
}
