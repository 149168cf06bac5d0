#include "toolchain/planner/plan.h"

#include "base/file.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/words.h"
#include "toolchain/command.h"
#include "toolchain/planner/planner.h"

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
