#include "pipeline/build.h"

#include "base/path.h"
#include "base/words.h"
#include "pipeline/advice.h"
#include "pipeline/frontend/artifact.h"
#include "pipeline/frontend/compile.h"
#include "pipeline/frontend/ownbuild.h"
#include "pipeline/frontend/remote/remote.h"
#include "pipeline/frontend/triton/triton.h"
#include "pipeline/link.h"
#include "pipeline/readable.h"
#include "toolchain/filetype.h"

/* Until the preprocessor has run, the files of the build before are the best guess. */
static Inputs *first_inputs(const Job *job)
{
    Inputs *inputs = inputs_new();
    g_bytes_unref(inputs_add(inputs, job->tree, job->request->file,
                             is_artifact(job->request->file) ? INPUT_STAMPED : INPUT_PROJECT));
    for (unsigned i = 0; job->earlier && i < job->earlier->all->len; i++) {
        const Input *input = inputs_at(job->earlier, i);
        bool was_just_saved =
            input->kind < INPUT_SYSTEM && !input_is_current(input, job->tree, NULL);
        if (was_just_saved && !g_str_equal(input->path, job->request->file))
            g_bytes_unref(inputs_add(inputs, job->tree, input->path, input->kind));
    }
    return inputs;
}

static bool was_read(const Inputs *inputs, const char *path)
{
    g_autofree char *real = path_resolve(path, NULL);
    FOR_EACH_VALUE(const Input, input, inputs->all) {
        g_autofree char *same =
            input->kind <= INPUT_SYSTEM && g_str_equal(path_name(input->path), path_name(real))
                ? path_resolve(input->path, NULL)
                : NULL;
        if (g_strcmp0(same, real) == 0 || g_str_equal(input->path, path))
            return true;
    }
    return false;
}

static bool compile_here(const Job *job, Build *build, GError **error)
{
    Recipe *recipe = build->recipe;
    if (job->observer.recipe)
        job->observer.recipe(recipe, job->observer.data);
    if (!compile_build(job, build, error))
        return false;
    if (!build->listing && !job->tree && !job->wants_only_keys)
        advice_suggest_folders(build);
    if (build->listing && !was_read(build->inputs, build->file))
        build_say(build, SEVERITY_WARNING,
                  "with these flags %s does not include %s; --unit names another source, "
                  "or the header itself",
                  path_for_display(recipe->unit), path_for_display(build->file));
    return true;
}

/* Each fills in the build's listing, inputs and diagnostics. */
static const struct {
    const FrontEnd *front_end;
    bool (*build)(const Job *job, Build *build, GError **error);
} builders[] = {
    {&front_end_nvcc, compile_here},    {&front_end_clang, compile_here},
    {&front_end_server, remote_build},  {&front_end_triton, triton_build},
    {&front_end_built, artifact_build}, {&front_end_own_command, artifact_build_by_command},
};

static bool make_recipe(const Job *job, Build *build, GError **error)
{
    g_autoptr(Snapshot) snapshot = snapshot_new(job->tree);
    build->recipe = recipe_resolve(job->request, snapshot, job->cancel, &build->question, error);
    build->is_hopeless = !build->recipe && build->question.kind == ASK_NOTHING;
    build->settings = inputs_new();
    FOR_EACH(const Place, place, snapshot->places) {
        InputKind kind = place->is_pattern ? INPUT_PATTERN : INPUT_STAMPED;
        inputs_add_copy(build->settings,
                        &(Input){.path = place->path, .kind = kind, .stamp = place->stamp});
    }
    return build->recipe != NULL;
}

static bool run(const Job *job, Build *build, GError **error)
{
    if (job->observer.inputs && !job->earlier && !job->request->build)
        job->observer.inputs(build->inputs, job->observer.data);
    Tree *tree = job->tree;
    build->file = tree ? tree->locate(tree, job->request->file) : g_strdup(job->request->file);
    if (tree && !build->file)
        return fail(error, "%s does not exist in %s", path_for_display(job->request->file),
                    tree->name);
    if (!check_readable(build->file, job->request, tree, error) || !make_recipe(job, build, error))
        return false;
    Recipe *recipe = build->recipe;
    if (recipe->front_end->compiles_source) {
        if (!recipe->python && !check_compilable(build->file, error))
            return false;
        /* The revision may have the file under another name. */
        g_autofree char *unit = tree ? tree->locate(tree, recipe->unit) : NULL;
        if (unit)
            set_string(&recipe->unit, unit);
    }
    if (job->wants_only_keys && !recipe->front_end->plan)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(builders); i++)
        if (builders[i].front_end == recipe->front_end)
            return builders[i].build(job, build, error);
    g_assert_not_reached();
}

Build *build_run(const Job *job)
{
    gint64 began_at = g_get_monotonic_time();
    g_autoptr(Build) build = build_new(first_inputs(job));
    g_autoptr(GError) error = NULL;
    if (!run(job, build, &error))
        build_say(build, SEVERITY_ERROR, "%s", error->message);
    if (!build->listing && !job->wants_only_keys &&
        (error_is(error, ERROR_NO_ROOM) || build_first_error(build)->code == DIAGNOSTIC_NO_ROOM))
        build_say(build, SEVERITY_NOTE, "set TMPDIR to a folder with room to write");
    if (build->listing) {
        const Recipe *recipe = build->recipe;
        listing_set_unit(build->listing, recipe->unit ? recipe->unit : recipe->artifact);
        link_build(job, build, build_run);
    }
    if (!build->templates)
        build->templates =
            build->listing ? advice_idle_templates(build->listing) : g_ptr_array_new();
    build->duration = g_get_monotonic_time() - began_at;
    bool is_cancelled = g_cancellable_is_cancelled(job->cancel);
    if (!job->shortcuts || is_cancelled)
        build_settle(job, build);
    return is_cancelled ? NULL : g_steal_pointer(&build);
}

Build *build_prepare(const Request *request, GError **error)
{
    Job job = {.request = request};
    g_autoptr(Build) build = build_new(NULL);
    build->file = g_strdup(request->file);
    if (!check_readable(request->file, request, NULL, error))
        return NULL;
    build->recipe = recipe_new(request, NULL, NULL, error);
    if (!build->recipe)
        return NULL;
    if (build->recipe->front_end->runs_own_command && !own_build_run(&job, build, error))
        return NULL;
    if (!build_first_error(build))
        return g_steal_pointer(&build);
    g_autofree char *line = diagnostic_format(build_first_error(build));
    fail(error, "%s", line);
    return NULL;
}

void build_settle(const Job *job, Build *build)
{
    compile_settle(job, g_steal_pointer(&build->unsettled));
    triton_settle(job, build);
}
