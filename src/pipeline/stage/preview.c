#include "pipeline/stage/preview.h"

#include "base/file.h"
#include "base/resources.h"
#include "base/task.h"
#include "base/words.h"
#include "listing/pattern.h"
#include "pipeline/stage/source_reader.h"
#include "pipeline/stage/steps.h"

#include <string.h>

/* A SASS pane that empties for less than this would only flicker. */
enum { GRACE_MS = 40 };
/* A kernel is assembled alone only if it is at most this part of a module of some size. */
enum { LEAST_MODULE_LINES = 3000, LARGEST_SHARE = 3 };

struct Preview {
    const Job *job;
    const Build *build;
    Compilation compilation; /* with a cancellable of its own */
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

/* Without the cubin, which may have only one kernel, the PTX tells what kernels there are. */
static Listing *make_listing(const Preview *preview)
{
    Products products = preview->compilation.products;
    products.cubin = NULL;
    SourceReader reader = {.inputs = preview->build->inputs, .tree = preview->job->tree};
    g_autoptr(Listing) listing = source_reader_listing(&reader, preview->build, &products, NULL);
    return reader.is_outdated ? NULL : g_steal_pointer(&listing);
}

static void show(Preview *preview, Listing *listing)
{
    if (listing && !g_cancellable_is_cancelled(preview->compilation.cancel))
        preview->job->observer.preview(listing, preview->job->observer.data);
}

static void *run(void *data)
{
    Preview *preview = data;
    Compilation *compilation = &preview->compilation;
    g_autoptr(Listing) early = make_listing(preview);
    const Kernel *kernel =
        early ? pattern_first_kernel(early, preview->job->focus, preview->job->focus_line) : NULL;
    if (!kernel || !is_worth_assembling(kernel)) {
        GPollFD ended;
        if (g_cancellable_make_pollfd(compilation->cancel, &ended)) {
            g_poll(&ended, 1, GRACE_MS);
            g_cancellable_release_fd(compilation->cancel);
        }
        show(preview, early);
        return NULL;
    }
    show(preview, early);
    if (step_assemble(compilation, WORDS("-e", kernel->symbol), NULL) && !compilation->has_failed &&
        shortcuts_disassemble(preview->shortcuts, compilation) &&
        stands_alone(&compilation->products)) {
        g_autoptr(Listing) listing = make_listing(preview);
        show(preview, listing);
    }
    /* The whole module will need a disassembler too. */
    if (!g_cancellable_is_cancelled(compilation->cancel))
        shortcuts_warm_disassembler(preview->shortcuts, compilation->recipe, 0);
    return NULL;
}

Preview *preview_start(const Job *job, const Build *build, const Compilation *compilation,
                       Shortcuts *shortcuts)
{
    if (!job->observer.preview)
        return NULL;
    Preview *preview = g_new(Preview, 1);
    *preview =
        (Preview){.job = job, .build = build, .compilation = *compilation, .shortcuts = shortcuts};
    preview->compilation.cancel = g_cancellable_new();
    preview->compilation.products = (Products){.ptx = g_bytes_ref(compilation->products.ptx)};
    preview->thread = thread_start("preview", run, preview);
    return preview;
}

void preview_free(Preview *preview)
{
    g_cancellable_cancel(preview->compilation.cancel);
    if (preview->thread)
        g_thread_join(preview->thread);
    g_object_unref(preview->compilation.cancel);
    products_clear(&preview->compilation.products);
    g_free(preview);
}
