#include "toolchain/choice.h"

#include "base/words.h"
#include "toolchain/slurm.h"

#include <string.h>

static void expand_arch_word(Recipe *recipe)
{
    Flags *flags = &recipe->flags;
    const char *word = flags->arch_word;
    Target native;
    if (!word)
        return;
    if (g_str_equal(word, "native")) {
        flags->lacks_native_gpu = !local_gpu_target(&native);
        if (!flags->lacks_native_gpu && flags->targets->len)
            targets_add(flags->targets, &native);
        return;
    }
    g_auto(GStrv) names = toolkit_architectures(recipe->toolkit);
    for (char **name = names; *name; name++) {
        Target target;
        char last = (*name)[strlen(*name) - 1];
        bool wanted =
            g_str_equal(word, "all") ? g_ascii_isdigit(last) : last == '0' || name == names;
        if (wanted && target_parse(*name, &target, NULL))
            targets_add(flags->targets, &target);
    }
}

/* A cluster may have GPUs that are too old or too new for the toolkit. */
static bool cluster_target(const Toolkit *toolkit, Target *target)
{
    g_autoptr(GArray) targets = slurm_targets();
    g_auto(GStrv) names = targets->len && toolkit->compiler ? toolkit_architectures(toolkit) : NULL;
    FOR_EACH_VALUE(const Target, offered, targets) {
        g_autofree char *name = target_name(offered);
        if (!names || word_in(name, (const char *const *)names))
            return target_parse(name, target, NULL);
    }
    return false;
}

static ArchOrigin find_preferred(const Recipe *recipe, const char *from_settings, Target *target)
{
    bool wants_native = g_strcmp0(recipe->flags.arch_word, "native") == 0;
    if ((wants_native || !from_settings) && local_gpu_target(target))
        return ARCH_FROM_GPU;
    if (from_settings && target_parse(from_settings, target, NULL))
        return ARCH_FROM_SETTINGS;
    if (cluster_target(recipe->toolkit, target))
        return ARCH_FROM_SLURM;
    target_parse(DEFAULT_ARCH, target, NULL);
    return ARCH_DEFAULT;
}

bool choose_target(Recipe *recipe, const char *chosen, const char *from_settings, GError **error)
{
    expand_arch_word(recipe);
    const GArray *named = recipe->flags.targets;
    g_assert(named->data || !named->len);
    Target *target = &recipe->target;
    if (chosen) {
        recipe->arch_origin = ARCH_CHOSEN;
        recipe->flags.lacks_native_gpu = false;
        if (!target_parse(chosen, target, error))
            return false;
        if (target_find(named, target) && !strchr(chosen, ','))
            *target = *target_find(named, target);
        return true;
    }
    recipe->arch_origin =
        named->len == 1 ? ARCH_DEFAULT : find_preferred(recipe, from_settings, target);
    if (!named->len)
        return true;

    /* sm_90a serves a GPU that calls itself sm_90. */
    const Target *best = recipe->arch_origin == ARCH_DEFAULT ? NULL : target_find(named, target);
    for (unsigned i = 0; !best && recipe->arch_origin != ARCH_DEFAULT && i < named->len; i++)
        if (target_number(&g_array_index(named, Target, i)) == target_number(target))
            best = &g_array_index(named, Target, i);
    *target = best ? *best : g_array_index(named, Target, 0);
    recipe->arch_origin = recipe->front_end->compiles_source ? ARCH_FROM_FLAGS : ARCH_FROM_FILE;
    return true;
}

const char *arch_origin_name(ArchOrigin origin)
{
    static const char *const names[] = {
        [ARCH_FROM_FLAGS] = "flags",        [ARCH_FROM_SETTINGS] = "settings",
        [ARCH_FROM_GPU] = "local GPU",      [ARCH_FROM_SLURM] = "Slurm",
        [ARCH_DEFAULT] = "default",         [ARCH_FROM_FILE] = "in the file",
        [ARCH_FROM_LAUNCH] = "last launch",
    };
    return names[origin];
}
