#include "pipeline/caveats.h"

#include "base/words.h"

static const Caveat debug = {"debug", "-G: not optimised"};
static const Caveat native = {"native-without-gpu", "-arch=native: no GPU here"};
static const Caveat lto = {"before-lto", "before LTO: not the final code"};

/* Built code comes without its flags, but only -G records where each variable is. */
static bool has_debug_code(const Listing *listing)
{
    FOR_EACH(const Module, module, listing->modules)
        if (module->cubin && cubin_section(module->cubin, ".nv_debug_info_reg_sass", ""))
            return true;
    return false;
}

GPtrArray *caveats_of(const Build *build)
{
    GPtrArray *caveats = g_ptr_array_new();
    const Recipe *recipe = build->recipe;
    if (!recipe)
        return caveats;
    if (recipe->flags.debug ? recipe->flags.is_unoptimised
                            : build->listing && has_debug_code(build->listing))
        g_ptr_array_add(caveats, (void *)&debug);
    if (recipe->flags.lacks_native_gpu)
        g_ptr_array_add(caveats, (void *)&native);
    if (recipe->flags.link_time_optimised || (build->listing && build->listing->is_before_lto))
        g_ptr_array_add(caveats, (void *)&lto);
    return caveats;
}

char *caveats_describe(const Build *build)
{
    g_autoptr(GPtrArray) caveats = caveats_of(build);
    g_autoptr(GPtrArray) marks = words_new();
    FOR_EACH(const Caveat, caveat, caveats)
        words_add(marks, caveat->mark);
    return words_join(marks, ", ");
}
