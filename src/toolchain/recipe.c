#include "toolchain/recipe.h"

#include "base/path.h"
#include "base/words.h"

#include <string.h>

static void flag_group_free(void *pointer)
{
    FlagGroup *group = pointer;
    g_free(group->origin);
    g_strfreev(group->words);
    g_free(group);
}

static bool add_group(Recipe *recipe, const char *origin, char **words, GError **error)
{
    if (!words || !*words)
        return true;
    FlagGroup *group = g_new(FlagGroup, 1);
    *group = (FlagGroup){g_strdup(origin), g_strdupv(words)};
    g_ptr_array_add(recipe->groups, group);
    if (flags_add(&recipe->flags, words, recipe->directory, error))
        return true;
    g_prefix_error(error, "%s: ", origin);
    return false;
}

/* nvcc would apply these unseen; here they are flags like any other. */
static bool add_variable(Recipe *recipe, const char *name, GError **error)
{
    const char *value = g_getenv(name);
    g_auto(GStrv) words = words_parse(value ? value : "", error);
    if (!words)
        g_prefix_error(error, "%s: ", name);
    return words && add_group(recipe, name, words, error);
}

static void expand_arch_word(Recipe *recipe)
{
    const char *word = recipe->flags.arch_word;
    if (!word || !after_prefix(word, "all"))
        return;
    g_auto(GStrv) names = toolkit_architectures(recipe->toolkit);
    for (char **name = names; *name; name++) {
        Target target;
        char last = (*name)[strlen(*name) - 1];
        bool wanted =
            g_str_equal(word, "all") ? g_ascii_isdigit(last) : last == '0' || name == names;
        if (wanted && target_parse(*name, &target, NULL))
            g_array_append_val(recipe->flags.targets, target);
    }
}

static bool use_target(Recipe *recipe, const char *name, ArchOrigin origin, GError **error)
{
    if (!target_parse(name, &recipe->target, error))
        return false;
    const Target *named = target_find(recipe->flags.targets, &recipe->target);
    if (named)
        recipe->target = *named;
    recipe->arch_origin = origin;
    return true;
}

static bool choose_target(Recipe *recipe, const Request *request, GError **error)
{
    expand_arch_word(recipe);
    const GArray *targets = recipe->flags.targets;
    if (request->arch)
        return use_target(recipe, request->arch, ARCH_CHOSEN, error);
    if (targets->len) {
        /* Among several, the one that the settings name. */
        Target preferred;
        const Target *found = NULL;
        if (request->settings_arch && target_parse(request->settings_arch, &preferred, NULL))
            found = target_find(targets, &preferred);
        recipe->target = found ? *found : g_array_index(targets, Target, 0);
        recipe->arch_origin = ARCH_FROM_FLAGS;
        return true;
    }
    bool wants_native = recipe->flags.arch_word != NULL;
    recipe->arch_origin = ARCH_FROM_GPU;
    if ((wants_native || !request->settings_arch) && local_gpu_target(&recipe->target))
        return true;
    if (request->settings_arch)
        return use_target(recipe, request->settings_arch, ARCH_FROM_SETTINGS, error);
    return use_target(recipe, DEFAULT_ARCH, ARCH_DEFAULT, error);
}

Recipe *recipe_new(const Request *request, GError **error)
{
    g_autoptr(Recipe) recipe = g_new0(Recipe, 1);
    recipe->references = 1;
    recipe->unit = g_strdup(request->file);
    recipe->directory = path_resolve(".", NULL);
    recipe->groups = g_ptr_array_new_with_free_func(flag_group_free);
    recipe->no_cache = request->no_cache;
    flags_init(&recipe->flags);
    recipe->toolkit = toolkit_find(request->cuda, error);

    bool ok = recipe->toolkit && add_variable(recipe, "NVCC_PREPEND_FLAGS", error) &&
              add_group(recipe, "settings", request->settings_flags, error) &&
              add_group(recipe, "command line", request->flags, error) &&
              add_variable(recipe, "NVCC_APPEND_FLAGS", error) &&
              choose_target(recipe, request, error);
    return ok ? g_steal_pointer(&recipe) : NULL;
}

Recipe *recipe_ref(Recipe *recipe)
{
    g_atomic_int_inc(&recipe->references);
    return recipe;
}

void recipe_unref(Recipe *recipe)
{
    if (!recipe || !g_atomic_int_dec_and_test(&recipe->references))
        return;
    g_free(recipe->unit);
    g_free(recipe->directory);
    g_ptr_array_unref(recipe->groups);
    flags_clear(&recipe->flags);
    g_free(recipe);
}

GPtrArray *recipe_arguments(const Recipe *recipe)
{
    const Target *target = &recipe->target;
    GPtrArray *words = words_new();
    words_add(words, recipe->toolkit->compiler);
    words_add(words, "-cubin");
    if (g_str_equal(target->ptx, target->sass))
        words_add_printf(words, "-arch=sm_%s", target->sass);
    else
        words_add_printf(words, "-gencode=arch=compute_%s,code=sm_%s", target->ptx, target->sass);
    if (!recipe->flags.debug)
        words_add(words, "-lineinfo");
    words_add(words, "-Xptxas=-v");
    for (unsigned i = 0; i < recipe->flags.words->len; i++)
        words_add(words, recipe->flags.words->pdata[i]);
    words_add_all(words, (char *[]){"-x", "cu", NULL});
    return words;
}

char *recipe_command(const Recipe *recipe)
{
    g_autoptr(GPtrArray) words = recipe_arguments(recipe);
    words_add(words, recipe->unit);
    g_auto(GStrv) argv = words_to_strv(words);
    return words_quote(argv);
}

const char *arch_origin_name(ArchOrigin origin)
{
    static const char *const names[] = {[ARCH_FROM_FLAGS] = "flags",
                                        [ARCH_FROM_SETTINGS] = "settings",
                                        [ARCH_FROM_GPU] = "local GPU",
                                        [ARCH_DEFAULT] = "default"};
    return names[origin];
}
