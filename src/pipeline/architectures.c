#include "pipeline/architectures.h"

#include "base/pool.h"
#include "base/words.h"
#include "pipeline/frontend/artifact.h"
#include "toolchain/command.h"

#include <string.h>

typedef struct {
    const Job *job;
    GPtrArray *requests; /* these three have an element for each build */
    GPtrArray *variants;
    GPtrArray *builds;
} Spread;

Recipe *architectures_recipe(const Request *request, GCancellable *cancel)
{
    Recipe *recipe = recipe_new(request, NULL, cancel, NULL);
    if (recipe && !recipe->front_end->compiles_source)
        artifact_choose_target(recipe, request, recipe->artifact, cancel, NULL);
    return recipe;
}

static bool shares_sass(const Recipe *recipe, const Target *target)
{
    FOR_EACH_VALUE(const Target, other, recipe->flags.targets)
        if (g_str_equal(other->sass, target->sass) && !g_str_equal(other->ptx, target->ptx))
            return true;
    return false;
}

char *architectures_choice(const Recipe *recipe, const Target *target)
{
    if (shares_sass(recipe, target))
        return g_strdup_printf("compute_%s,sm_%s", target->ptx, target->sass);
    return target_name(target);
}

static bool is_same(const Target *a, const Target *b)
{
    return g_str_equal(a->sass, b->sass) && g_str_equal(a->ptx, b->ptx);
}

GPtrArray *architectures_others(const Recipe *recipe)
{
    GPtrArray *names = words_new();
    if (!recipe || recipe->arch_origin == ARCH_CHOSEN)
        return names;
    FOR_EACH_VALUE(const Target, target, recipe->flags.targets)
        if (!is_same(target, &recipe->target))
            g_ptr_array_add(names, architectures_choice(recipe, target));
    return names;
}

/* `entry` is like "entry 2", or NULL. Returns the copy of the request that will be built. */
static Request *add_build(Spread *spread, const Request *request, const char *entry,
                          const char *ptx)
{
    g_autofree char *origin = ptx ? g_strconcat("from compute_", ptx, NULL) : NULL;
    g_ptr_array_add(spread->variants,
                    entry ? g_strjoin(" ", entry, origin, NULL) : g_strdup(origin));
    Request *copy = request_copy(request);
    g_ptr_array_add(spread->requests, copy);
    return copy;
}

/* The request itself, then one for each target that it leaves out. The recipe may be NULL. */
static void add_targets(Spread *spread, const Request *request, const Recipe *recipe,
                        const char *entry)
{
    const Target *own = recipe ? &recipe->target : NULL;
    add_build(spread, request, entry, own && shares_sass(recipe, own) ? own->ptx : NULL);
    if (!recipe || (request->arch && strchr(request->arch, ',')))
        return;
    FOR_EACH_VALUE(const Target, target, recipe->flags.targets) {
        if (is_same(target, own) || (request->arch && !g_str_equal(target->sass, own->sass)))
            continue;
        Request *other =
            add_build(spread, request, entry, shares_sass(recipe, target) ? target->ptx : NULL);
        g_free(other->arch);
        other->arch = architectures_choice(recipe, target);
        /* The user's own command has run already, and made the code for every architecture. */
        if (recipe->front_end->runs_own_command && !spread->job->tree) {
            set_string(&other->build, "true");
            set_string(&other->artifact, recipe->artifact);
        }
    }
}

/* Leaves out an entry that would be built just as an earlier one. */
static void add_entries(Spread *spread, unsigned count)
{
    const Job *job = spread->job;
    g_autoptr(GHashTable) seen = string_table_new(NULL);
    for (unsigned i = 1; i <= count; i++) {
        g_autoptr(Request) request = request_copy(job->request);
        request->entry = g_strdup_printf("%u", i);
        g_autoptr(Recipe) recipe = recipe_new(request, job->tree, job->cancel, NULL);
        g_autoptr(Digest) digest = digest_new();
        if (recipe)
            recipe_digest(recipe, digest);
        g_autofree char *entry = g_strconcat("entry ", request->entry, NULL);
        if (g_hash_table_add(seen, digest_hex(digest)))
            add_targets(spread, request, recipe, entry);
    }
}

static void build_one(unsigned index, void *data)
{
    const Spread *spread = data;
    Job job = *spread->job;
    if (index)
        job.observer = (Observer){0};
    job.request = spread->requests->pdata[index];
    Build **build = (Build **)&spread->builds->pdata[index];
    if (!*build)
        *build = build_run(&job);
    if (*build && spread->builds->len > 1)
        set_string(&(*build)->variant, spread->variants->pdata[index]);
}

GPtrArray *architectures_build(const Job *job)
{
    g_autoptr(GPtrArray) builds = g_ptr_array_new_with_free_func((GDestroyNotify)build_unref);
    g_autoptr(GPtrArray) requests = g_ptr_array_new_with_free_func((GDestroyNotify)request_free);
    g_autoptr(GPtrArray) variants = words_new();
    Spread spread = {.job = job, .requests = requests, .variants = variants, .builds = builds};
    g_autoptr(Recipe) planned = recipe_new(job->request, job->tree, job->cancel, NULL);
    if (!planned || !planned->front_end->compiles_source) {
        /* What built code holds is known only once it has been read. */
        Build *first = build_run(job);
        g_ptr_array_add(builds, first);
        add_targets(&spread, job->request, first && first->listing ? first->recipe : NULL, NULL);
    } else if (planned->entries->len > 1 && !job->request->entry) {
        add_entries(&spread, planned->entries->len);
    } else {
        add_targets(&spread, job->request, planned, NULL);
    }
    g_ptr_array_set_size(builds, (int)requests->len);
    pool_run(builds->len, build_one, &spread, job->cancel);
    return g_cancellable_is_cancelled(job->cancel) ? NULL : g_steal_pointer(&builds);
}
