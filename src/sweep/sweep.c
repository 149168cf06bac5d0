#include "sweep/sweep.h"

#include "analysis/findings.h"
#include "base/pool.h"
#include "base/resources.h"
#include "base/words.h"
#include "listing/names/names.h"
#include "listing/names/pattern.h"
#include "sweep/braces.h"
#include "sweep/ranking.h"
#include "sweep/shared_work.h"
#include "sweep/titles.h"

/* nvdisasm takes a third of a second to start, so variants wait so long to share one. */
enum { WAVE_US = 2 * G_USEC_PER_SEC };

static void row_free(SweepRow *row)
{
    g_free(row->rivalry);
    g_free(row);
}

static void variant_free(Variant *variant)
{
    g_strfreev(variant->values);
    g_ptr_array_unref(variant->words);
    g_free(variant->title);
    request_free(variant->request);
    build_unref(variant->build);
    g_free(variant->error);
    g_ptr_array_unref(variant->rows);
    g_free(variant);
}

static void sweep_clear(Sweep *sweep)
{
    g_ptr_array_unref(sweep->variants);
    g_mutex_clear(&sweep->lock);
}

DEFINE_SHARED(Sweep, sweep)

/* Flags that come out empty, as from {,--use_fast_math}, are left out. */
static Request *variant_request(const SweepOrder *order, char **words)
{
    g_autofree char *arch = order->arch && order->has_arch_first ? g_strdup(*words++) : NULL;
    Request *request = request_copy(order->request);
    g_autoptr(GPtrArray) instances = words_new();
    for (char *const *each = order->instances; each && *each; each++)
        words_add(instances, *words++);
    if (instances->len) {
        g_strfreev(request->instances);
        request->instances = words_to_strv(instances);
    }
    if (order->arch && !arch)
        arch = g_strdup(*words++);
    g_autoptr(GPtrArray) flags = words_new();
    words_add_all(flags, request->flags);
    for (; *words; words++)
        if (**words)
            words_add(flags, *words);
    g_auto(GStrv) all_flags = words_to_strv(flags);
    if (order->flags)
        request_set_flags(request, all_flags);
    if (arch)
        set_string(&request->arch, arch);
    request->is_lazy = false;
    return request;
}

static GPtrArray *varied_words(char *const *given, const Combination *combination)
{
    GPtrArray *words = words_new();
    for (unsigned i = 0; given[i]; i++)
        if (has_braces(given[i]))
            words_add(words, combination->words[i]);
    return words;
}

Sweep *sweep_new(const SweepOrder *order, GError **error)
{
    g_autoptr(GPtrArray) given = words_new();
    if (order->arch && order->has_arch_first)
        words_add(given, order->arch);
    words_add_all(given, order->instances);
    if (order->arch && !order->has_arch_first)
        words_add(given, order->arch);
    words_add_all(given, order->flags);
    g_auto(GStrv) words = words_to_strv(given);
    g_autoptr(GPtrArray) combinations = braces_expand(words, error);
    if (!combinations)
        return NULL;

    g_autoptr(Sweep) sweep = g_atomic_rc_box_new0(Sweep);
    sweep->variants = g_ptr_array_new_with_free_func((GDestroyNotify)variant_free);
    sweep->launch = order->launch;
    g_mutex_init(&sweep->lock);
    FOR_EACH(const Combination, combination, combinations) {
        if (!*combination->values)
            return fail_null(error, "there is nothing to sweep; put values in braces, inside "
                                    "quotes, like 'gemm<{64,128}>' or '-DUNROLL={1,2,4}'");
        Variant *variant = g_new(Variant, 1);
        *variant = (Variant){.values = g_strdupv(combination->values),
                             .words = varied_words(words, combination),
                             .request = variant_request(order, combination->words),
                             .rows = g_ptr_array_new_with_free_func((GDestroyNotify)row_free)};
        g_ptr_array_add(sweep->variants, variant);
        Target target;
        if (variant->request->arch && !target_parse(variant->request->arch, &target, error))
            return NULL;
    }
    titles_assign(sweep->variants, "");
    return g_steal_pointer(&sweep);
}

/* With a macro among its arguments, an instance is known only by its template's name. */
static void add_instance_patterns(GPtrArray *patterns, const Listing *listing, const char *instance)
{
    g_autofree char *identifier = g_strstrip(name_identifier(instance));
    FOR_EACH(const Kernel, kernel, listing->kernels) {
        if (match_kernel(instance, kernel) == MATCH_WHOLE) {
            words_add(patterns, kernel->key);
            return;
        }
    }
    words_add(patterns, identifier);
}

/* Those of --kernel; else those that were instantiated; else all. */
static GPtrArray *select_kernels(const Request *request, const Listing *listing, GError **error)
{
    if (request->kernel)
        return pattern_select(request->kernel, listing, error);
    g_autoptr(GPtrArray) patterns = words_new();
    for (char **instance = request->instances; instance && *instance; instance++)
        add_instance_patterns(patterns, listing, *instance);
    g_autofree char *lines = patterns->len ? words_join(patterns, "\n") : NULL;
    return pattern_select(lines, listing, error);
}

static void add_rows(Variant *variant, Launch launch)
{
    const Listing *listing = variant->build->listing;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) kernels = select_kernels(variant->request, listing, &error);
    if (!kernels || !kernels->len) {
        variant->error = g_strdup(error ? error->message : "it has no kernel");
        return;
    }
    FOR_EACH(const Kernel, kernel, kernels) {
        SweepRow *row = g_new(SweepRow, 1);
        *row = (SweepRow){.variant = variant,
                          .kernel = kernel,
                          .metrics = metrics_with_analysis(listing, kernel, launch)};
        g_ptr_array_add(variant->rows, row);
    }
}

typedef struct {
    Sweep *sweep;
    SharedWork *work;
    GCancellable *cancel;
    void (*progress)(void *data);
    void *data;
    VariantBuild **builds;
    GMutex lock;     /* for the members below */
    GArray *waiting; /* the indices of those that are begun */
    gint64 last_wave_at;
} Runner;

static void publish(Runner *runner, unsigned index)
{
    Sweep *sweep = runner->sweep;
    Variant *variant = sweep->variants->pdata[index];
    variant->build = build_ref(runner->builds[index]->build);
    if (variant->build->listing)
        add_rows(variant, sweep->launch);
    else
        variant->error = diagnostic_format(build_first_error(variant->build));
    g_mutex_lock(&sweep->lock);
    if (variant->build->listing && !sweep->has_names) {
        titles_assign(sweep->variants, variant->build->listing->source_words->str);
        sweep->has_names = true;
    }
    ranking_add(sweep, variant);
    variant->is_done = true;
    sweep->done++;
    g_mutex_unlock(&sweep->lock);
}

static void finish_wave(Runner *runner, bool is_last)
{
    g_mutex_lock(&runner->lock);
    g_autoptr(GArray) indices = NULL;
    if (is_last || g_get_monotonic_time() - runner->last_wave_at > WAVE_US) {
        indices = runner->waiting;
        runner->waiting = g_array_new(FALSE, FALSE, sizeof(unsigned));
        runner->last_wave_at = g_get_monotonic_time();
    }
    g_mutex_unlock(&runner->lock);
    if (!indices || !indices->len)
        return;
    g_autoptr(GPtrArray) builds =
        g_ptr_array_new_with_free_func((GDestroyNotify)variant_build_free);
    FOR_EACH_VALUE(const unsigned, index, indices)
        g_ptr_array_add(builds, runner->builds[*index]);
    variant_builds_finish(runner->work, builds);
    if (g_cancellable_is_cancelled(runner->cancel))
        return;
    FOR_EACH_VALUE(const unsigned, index, indices)
        publish(runner, *index);
    g_mutex_lock(&runner->sweep->lock);
    ranking_update(runner->sweep);
    runner->progress(runner->data);
    g_mutex_unlock(&runner->sweep->lock);
}

static void build_variant(unsigned index, void *data)
{
    Runner *runner = data;
    const Variant *variant = runner->sweep->variants->pdata[index];
    priority_lower();
    runner->builds[index] = variant_build_begin(runner->work, variant->request);
    g_mutex_lock(&runner->lock);
    g_array_append_val(runner->waiting, index);
    g_mutex_unlock(&runner->lock);
    finish_wave(runner, false);
}

void sweep_build(Sweep *sweep, GCancellable *cancel, void (*progress)(void *data), void *data)
{
    g_autofree VariantBuild **builds = g_new0(VariantBuild *, sweep->variants->len);
    Runner runner = {.sweep = sweep,
                     .work = shared_work_new(cancel),
                     .cancel = cancel,
                     .progress = progress,
                     .data = data,
                     .builds = builds,
                     .waiting = g_array_new(FALSE, FALSE, sizeof(unsigned)),
                     .last_wave_at = g_get_monotonic_time()};
    g_mutex_init(&runner.lock);
    pool_run(sweep->variants->len, build_variant, &runner, cancel);
    finish_wave(&runner, true);
    g_mutex_clear(&runner.lock);
    g_array_unref(runner.waiting);
    shared_work_free(runner.work);
}
