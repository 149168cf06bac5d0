#include "pipeline/preview.h"

#include "base/file.h"
#include "base/priority.h"
#include "base/task.h"
#include "base/words.h"
#include "listing/pattern.h"
#include "pipeline/frontend/compile.h"
#include "pipeline/stages.h"

#include <string.h>

/* A SASS pane that empties for less than this would only flicker. */
enum { GRACE_MS = 40 };
/* A kernel is assembled alone only if it is at most this part of a module of some size. */
enum { LEAST_MODULE_LINES = 3000, LARGEST_SHARE = 3 };

struct Preview {
    Job job;
    Work work;
    Products products;
    Shortcuts *shortcuts;
    GThread *thread;
};

static bool is_worth_assembling(const Kernel *kernel)
{
    const PtxFunction *own = kernel->ptx_functions->pdata[0];
    unsigned lines = kernel->module->ptx->lines->len;
    return processor_count() > 1 && lines >= LEAST_MODULE_LINES &&
           (own->last - own->first) * LARGEST_SHARE <= lines;
}

/* The offsets in these banks depend on the rest of the module. */
static bool stands_alone(const Products *products)
{
    const char *text = bytes_text(products->sass);
    return products->sass && !strstr(text, "c[0x4]") && !strstr(text, "c[0x3]");
}

static void show(Preview *preview, Listing *listing)
{
    if (listing && !g_cancellable_is_cancelled(preview->job.cancel))
        preview->job.observer.preview(listing, preview->job.observer.data);
}

static void *run(void *data)
{
    Preview *preview = data;
    Work *work = &preview->work;
    g_autoptr(Listing) early = compile_preview(work);
    const Kernel *kernel =
        early ? pattern_first_kernel(early, preview->job.focus, preview->job.focus_line) : NULL;
    if (!kernel || !is_worth_assembling(kernel)) {
        GPollFD ended;
        if (g_cancellable_make_pollfd(preview->job.cancel, &ended)) {
            g_poll(&ended, 1, GRACE_MS);
            g_cancellable_release_fd(preview->job.cancel);
        }
        show(preview, early);
        return NULL;
    }
    show(preview, early);
    if (stages_assemble(work, WORDS("-e", kernel->symbol), NULL) && !work->has_failed &&
        shortcuts_take(preview->shortcuts, STAGE_DISASSEMBLING, work) &&
        stands_alone(work->products)) {
        g_autoptr(Listing) listing = compile_preview(work);
        show(preview, listing);
    }
    /* The whole module will need a disassembler too. */
    if (!g_cancellable_is_cancelled(preview->job.cancel))
        shortcuts_begin(preview->shortcuts, work->recipe);
    return NULL;
}

Preview *preview_start(const Work *work, Shortcuts *shortcuts)
{
    if (!work->job->observer.preview || work->has_previewed)
        return NULL;
    Preview *preview = g_new(Preview, 1);
    *preview = (Preview){*work->job, *work, {.ptx = g_bytes_ref(work->products->ptx)}, shortcuts};
    preview->job.cancel = g_cancellable_new();
    preview->work.job = &preview->job;
    preview->work.products = &preview->products;
    preview->thread = thread_start("preview", run, preview);
    return preview;
}

void preview_free(Preview *preview)
{
    g_cancellable_cancel(preview->job.cancel);
    if (preview->thread)
        g_thread_join(preview->thread);
    g_object_unref(preview->job.cancel);
    products_clear(&preview->products);
    g_free(preview);
}
