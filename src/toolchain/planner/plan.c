#include "toolchain/planner/plan.h"

#include "base/file.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/words.h"
#include "toolchain/command.h"
#include "toolchain/planner/planner.h"

#include <stdlib.h>

/* nvcc's own LD_LIBRARY_PATH has an empty item, which would load libraries from the folder that the
 * compiler runs in, and that may be a stranger's. */
void plan_set_variable(Plan *plan, const char *name, const char *value)
{
    g_autoptr(GPtrArray) folders = path_list_split(value);
    g_autofree char *list = words_join(folders, ":");
    bool is_list = word_in(name, WORDS("PATH", "LD_LIBRARY_PATH"));
    if (value)
        plan->environment = g_environ_setenv(plan->environment, name, is_list ? list : value, TRUE);
}

void plan_add_libdevice(Plan *plan, const char *folder)
{
    g_autoptr(GPtrArray) files = path_glob(folder, "*.bc");
    for (unsigned i = 0; i < files->len; i++)
        words_add_once(plan->programs, files->pdata[i]);
}

/* In an empty folder, because the compiler's driver starts programs of its own. */
bool plan_ask_driver(const Plan *plan, char **words, GCancellable *cancel, Output *output,
                     GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch)
        return false;
    g_auto(GStrv) environment = plan_environment(plan, scratch);
    Command command = {
        .argv = (const char *const *)words, .directory = scratch, .environment = environment};
    if (!process_run(&command, cancel, output, error))
        return false;
    if (output->succeeded)
        return true;
    /* On a full disk nvcc may blame the host compiler instead. */
    g_autoptr(GBytes) filler = g_bytes_new_take(g_malloc0(MIB), MIB);
    g_autofree char *probe = file_write_in(scratch, "probe", filler, error);
    return probe != NULL;
}

Plan *plan_new(const Recipe *recipe, bool keeps_functions, GCancellable *cancel, GError **error)
{
    g_autoptr(Plan) plan = g_atomic_rc_box_new0(Plan);
    plan->toolkit_includes = words_new();
    plan->programs = words_new();
    plan->environment = recipe_environment(recipe);
    plan_set_variable(plan, "PATH", g_environ_getenv(plan->environment, "PATH"));
    plan_set_variable(plan, "LD_LIBRARY_PATH", g_getenv("LD_LIBRARY_PATH"));
    words_add(plan->programs, recipe->toolkit->compiler);
    if (!recipe->front_end->plan(plan, recipe, keeps_functions, cancel, error))
        return NULL;
    return g_steal_pointer(&plan);
}

static void plan_clear(Plan *plan)
{
    g_strfreev(plan->environment);
    g_strfreev(plan->preprocess);
    g_strfreev(plan->compile);
    g_strfreev(plan->assemble);
    g_ptr_array_unref(plan->toolkit_includes);
    g_ptr_array_unref(plan->programs);
    g_free(plan->warnings);
}
DEFINE_SHARED(Plan, plan)

void plan_digest(const Plan *plan, Digest *digest)
{
    digest_add_words(digest, plan->compile);
    digest_add_words(digest, plan->assemble);
    for (unsigned i = 0; i < plan->programs->len; i++)
        digest_add_file(digest, plan->programs->pdata[i]);
}

GPtrArray *plan_command(char **command, const char *scratch)
{
    GPtrArray *words = words_new();
    for (; *command; command++)
        g_ptr_array_add(words, replace_all(*command, PLAN_SCRATCH, scratch));
    return words;
}

char **plan_environment(const Plan *plan, const char *scratch)
{
    char **environment = g_environ_setenv(g_strdupv(plan->environment), "TMPDIR", scratch, TRUE);
    return g_environ_setenv(environment, "LC_ALL", "C", TRUE);
}

static const char *const folder_flags[] = {"-I", "-isystem", "-iquote", "-idirafter", NULL};
static const char *const file_flags[] = {"-include", "-imacros", NULL};

const char *plan_include_value(char *const *words, bool *is_folder)
{
    *is_folder = word_in(words[0], folder_flags);
    return *is_folder || word_in(words[0], file_flags) ? words[1] : NULL;
}

char **split_joined_folders(char **words)
{
    g_autoptr(GPtrArray) split = words_new();
    for (; *words; words++) {
        const char *value = NULL;
        for (const char *const *flag = folder_flags; *flag && !value; flag++)
            if ((value = after_prefix(*words, *flag)))
                words_add(split, *flag);
        if (!value || *value)
            words_add(split, value ? value : *words);
    }
    return words_to_strv(split);
}

/* Libraries such as CUB name their namespaces after the whole list. */
static void add_architecture_list(GPtrArray *words, const GArray *targets)
{
    g_autoptr(GPtrArray) numbers = words_new();
    FOR_EACH_VALUE(const Target, target, targets) {
        g_autofree char *number = g_strdup_printf("%lu0", strtoul(target->ptx, NULL, 10));
        words_add_once(numbers, number);
    }
    g_ptr_array_sort(numbers, words_compare_versions);
    g_autofree char *list = words_join(numbers, ",");
    words_add_printf(words, "-D__CUDA_ARCH_LIST__=%s", list);
}

char **adapt_preprocess(char **command, const Recipe *recipe)
{
    g_auto(GStrv) split = split_joined_folders(command);
    g_autoptr(GPtrArray) words = words_new();
    for (char **word = split; *word; word++) {
        bool is_folder;
        const char *value = plan_include_value(word, &is_folder);
        if (value) {
            words_add(words, *word++);
            if (is_folder && !g_path_is_absolute(value))
                g_ptr_array_add(words, g_build_filename(recipe->directory, value, NULL));
            else
                words_add(words, value);
        } else if (g_str_equal(*word, "-o") && word[1]) {
            word++;
        } else if (after_prefix(*word, "-D__CUDA_ARCH_LIST__=") &&
                   target_find(recipe->flags.targets, &recipe->target)) {
            add_architecture_list(words, recipe->flags.targets);
        } else if (!g_str_equal(*word, PLAN_STAND_IN)) {
            words_add(words, *word);
        }
    }
    return words_to_strv(words);
}
