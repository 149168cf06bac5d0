#include "compare/glimpse.h"

#include "diff/verdict.h"
#include "listing/names/names.h"

enum { SEVERAL_KERNELS = 4, SLOW_SECONDS = 5 };

bool glimpse_pays(const Listing *listing, const Build *last)
{
    if (!listing || (last && !last->recipe->front_end->can_be_warmed))
        return false;
    bool was_slow = last && last->duration >= SLOW_SECONDS * G_TIME_SPAN_SECOND;
    return was_slow || listing->kernels->len >= SEVERAL_KERNELS;
}

DiffTarget *glimpse_target(Listing *preview, Recipe *recipe)
{
    g_autoptr(Build) build = build_new(NULL);
    build->listing = listing_ref(preview);
    build->recipe = recipe_ref(recipe);
    build->has_sass = build->is_provisional = true;
    return diff_target_of_build(build, NULL);
}

static bool is_alone(const DiffTarget *side)
{
    return side && side->build->is_provisional;
}

bool glimpse_is_provisional(DiffTarget *const sides[SIDE_COUNT])
{
    return diff_targets_are_built(sides) && (is_alone(sides[OLD]) || is_alone(sides[NEW]));
}

/* In a revision it may have other parameters, or other hashes in its symbol. */
static const Kernel *find_kernel(const Listing *listing, const char *symbol)
{
    g_autofree char *full_name = name_full(symbol), *name = name_qualified(symbol);
    const Kernel *namesake = NULL;
    unsigned namesakes = 0;
    FOR_EACH(const Kernel, kernel, listing->kernels) {
        if (g_str_equal(kernel->name, full_name))
            return kernel;
        g_autofree char *its_name = name_qualified(kernel->symbol);
        if (g_str_equal(its_name, name)) {
            namesake = kernel;
            namesakes++;
        }
    }
    return namesakes == 1 ? namesake : NULL;
}

KernelDiff *glimpse_find(const Diff *diff, DiffTarget *const sides[SIDE_COUNT], const char *symbol)
{
    KernelDiff *pair = diff_find(diff, find_kernel(diff->listings[NEW], symbol));
    if (!pair)
        return NULL;
    /* What a side built alone lacks may well be in its unit. */
    for (int side = OLD; side <= NEW; side++)
        if (is_alone(sides[side]) && (!pair->kernels[side] || !pair->kernels[side]->length))
            return NULL;
    kernel_diff_judge(pair);
    return pair;
}
