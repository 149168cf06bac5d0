#include "pipeline/architectures.h"

#include "base/pool.h"
#include "base/words.h"
#include "pipeline/frontend/artifact.h"

typedef struct {
    const Job *job;
    const Recipe *recipe;
    const GPtrArray *others;
    GPtrArray *builds;
} Spread;

Recipe *architectures_recipe(const Request *request, GCancellable *cancel)
{
    Recipe *recipe = recipe_new(request, NULL, cancel, NULL);
    if (recipe && !recipe->front_end->compiles_source)
        artifact_choose_target(recipe, request, recipe->artifact, cancel, NULL);
    return recipe;
}

GPtrArray *architectures_others(const Recipe *recipe)
{
    GPtrArray *names = words_new();
    if (!recipe || recipe->arch_origin == ARCH_CHOSEN)
        return names;
    FOR_EACH_VALUE(const Target, target, recipe->flags.targets) {
        g_autofree char *name = target_name(target);
        if (!g_str_equal(target->sass, recipe->target.sass))
            words_add_once(names, name);
    }
    return names;
}

static Build *build_other(const Spread *spread, const char *arch)
{
    g_autoptr(Request) request = request_copy(spread->job->request);
    set_string(&request->arch, arch);
    /* The user's own command has run already, and made the code for every architecture. */
    if (spread->recipe->front_end->runs_own_command) {
        set_string(&request->build, "true");
        set_string(&request->artifact, spread->recipe->artifact);
    }
    return build_run(
        &(Job){.request = request, .tree = spread->job->tree, .cancel = spread->job->cancel});
}

static void build_one(unsigned index, void *data)
{
    const Spread *spread = data;
    if (index > 0)
        spread->builds->pdata[index] = build_other(spread, spread->others->pdata[index - 1]);
    else if (!spread->builds->pdata[0])
        spread->builds->pdata[0] = build_run(spread->job);
}

GPtrArray *architectures_build(const Job *job)
{
    g_autoptr(GPtrArray) builds = g_ptr_array_new_with_free_func((GDestroyNotify)build_unref);
    g_autoptr(Recipe) planned = NULL;
    if (!job->request->arch)
        planned = recipe_new(job->request, job->tree, job->cancel, NULL);

    /* What built code holds is known only once it has been read. */
    const Recipe *recipe = planned;
    if (!planned || !planned->front_end->compiles_source) {
        Build *first = build_run(job);
        g_ptr_array_add(builds, first);
        recipe = first && first->listing ? first->recipe : NULL;
    }
    g_autoptr(GPtrArray) others = architectures_others(recipe);
    g_ptr_array_set_size(builds, (int)others->len + 1);
    Spread spread = {.job = job, .recipe = recipe, .others = others, .builds = builds};
    pool_run(builds->len, build_one, &spread, job->cancel);
    return g_cancellable_is_cancelled(job->cancel) ? NULL : g_steal_pointer(&builds);
}
