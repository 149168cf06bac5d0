#include "pipeline/frontend/ownbuild.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/resources.h"
#include "base/walk.h"
#include "base/words.h"
#include "toolchain/filetype.h"
#include "toolchain/project/includes.h"
#include "toolchain/project/project.h"

#include <string.h>

enum { OUTPUT_TO_QUOTE = 1500, TURN_CHECK_US = 10000 };

static void watch(Build *build, const char *path)
{
    /* The artifact changes with every run, which must not start another. */
    if (!path || g_str_equal(path, build->recipe->artifact))
        return;
    FOR_EACH_VALUE(const Input, input, build->inputs->all)
        if (g_str_equal(input->path, path))
            return;
    g_bytes_unref(inputs_add(build->inputs, NULL, path, INPUT_PROJECT));
}

/* A cancelled make must have cleared away its half-made files before the next one starts. */
static bool run_in_turn(const Command *command, GCancellable *cancel, Output *output,
                        GError **error)
{
    static gint is_running;
    while (!g_atomic_int_compare_and_exchange(&is_running, false, true)) {
        if (g_cancellable_set_error_if_cancelled(cancel, error))
            return false;
        g_usleep(TURN_CHECK_US);
    }
    bool ok = process_run(command, cancel, output, error);
    g_atomic_int_set(&is_running, false);
    return ok;
}

static bool take_output(const Job *job, Build *build, const Output *output, GError **error)
{
    const Recipe *recipe = build->recipe;
    g_autofree char *log = g_strconcat(bytes_text(output->out), bytes_text(output->err), NULL);
    diagnostics_read(build->diagnostics, log, NULL, recipe->directory);
    FOR_EACH(Diagnostic, diagnostic, build->diagnostics) {
        g_autoptr(GBytes) content =
            diagnostic->path ? tree_read(job->tree, diagnostic->path, NULL) : NULL;
        diagnostic->text = text_new(content);
        if (output->succeeded)
            diagnostic->severity = MIN(diagnostic->severity, SEVERITY_WARNING);
    }
    if (output->succeeded || build_first_error(build))
        return true;
    size_t length = strlen(g_strchomp(log));
    return fail_with(error, blames_room(log) ? ERROR_NO_ROOM : ERROR_OTHER, "`%s` failed:\n%s",
                     recipe->build, log + length - MIN(length, OUTPUT_TO_QUOTE));
}

bool own_build_run(const Job *job, Build *build, GError **error)
{
    /* As they are before the command reads them, so that a save during the run is noticed. */
    inputs_unref(build->inputs);
    build->inputs = inputs_new();
    watch(build, build->file);
    for (unsigned i = 0; job->earlier && i < job->earlier->all->len; i++)
        watch(build, inputs_at(job->earlier, i)->path);

    job_enter(job, STAGE_COMPILING);
    const Recipe *recipe = build->recipe;
    Command command = {.argv = WORDS("/bin/sh", "-c", recipe->build),
                       .directory = recipe->directory,
                       .is_ended_gently = true};
    g_auto(Output) output = {0};
    if (!run_in_turn(&command, job->cancel, &output, error))
        return false;
    return take_output(job, build, &output, error);
}

void revision_copy_clear(RevisionCopy *copy)
{
    g_clear_pointer(&copy->folder, scratch_free);
    g_free(copy->artifact);
}

bool own_build_run_in_copy(const Job *job, Build *build, RevisionCopy *copy, GError **error)
{
    const Recipe *recipe = build->recipe;
    Tree *tree = job->tree;
    const char *artifact = path_below(recipe->artifact, tree->root);
    const char *folder = path_below(recipe->directory, tree->root);
    if (!tree->copy || !artifact || !folder)
        return fail(
            error,
            "your own build command can run on another revision only if it is run inside the "
            "repository and makes its artifact there");
    copy->folder = scratch_new(error);
    if (!copy->folder || !tree->copy(tree, copy->folder, job->cancel, error))
        return false;
    copy->artifact = g_build_filename(copy->folder, artifact, NULL);
    g_autofree char *directory = g_build_filename(copy->folder, folder, NULL);
    g_autofree char *artifact_folder = g_path_get_dirname(copy->artifact);
    g_mkdir_with_parents(artifact_folder, 0700);
    g_mkdir_with_parents(directory, 0700);
    /* An absolute path would lead back to the working tree. */
    g_autofree char *text = replace_all(recipe->build, tree->root, copy->folder);
    job_enter(job, STAGE_COMPILING);
    Command command = {.argv = WORDS("/bin/sh", "-c", text),
                       .directory = directory,
                       .niceness = BACKGROUND_NICENESS};
    g_auto(Output) output = {0};
    if (!process_run(&command, job->cancel, &output, error))
        return false;
    bytes_replace(&output.out, copy->folder, tree->root);
    bytes_replace(&output.err, copy->folder, tree->root);
    if (output.succeeded && !g_file_test(copy->artifact, G_FILE_TEST_EXISTS))
        return fail(error, "`%s` did not make %s in a copy of %s", recipe->build, artifact,
                    tree->name);
    return take_output(job, build, &output, error);
}

typedef struct {
    Build *build;
    IncludeWalk *walk;
    const char *root;
    GPtrArray *headers; /* below the root; NULL until needed */
} HeaderSearch;

static bool watch_header(const char *path, GArray **includes, void *data)
{
    Build *build = ((HeaderSearch *)data)->build;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    watch(build, path);
    g_autoptr(GBytes) content = file_read(path, SOURCE_SIZE_LIMIT, NULL);
    *includes = includes_scan(content);
    /* The file's own folder may be on the search path. */
    FOR_EACH_VALUE(Include, include, *includes)
        include->is_quoted = true;
    return true;
}

/* The command's search path is not known, so any header of the project with that name will do. */
static void watch_namesakes(const char *name, void *data)
{
    HeaderSearch *search = data;
    if (!search->headers)
        search->headers = walk_files(search->root, is_source_name, NULL);
    g_autofree char *ending = g_strconcat("/", name, NULL);
    for (unsigned i = 0; i < search->headers->len; i++) {
        g_autofree char *header = g_build_filename(search->root, search->headers->pdata[i], NULL);
        if (g_str_has_suffix(header, ending))
            include_walk_file(search->walk, header);
    }
}

void own_build_watch(const Job *job, Build *build)
{
    const Sources *sources = build->listing ? build->listing->sources : NULL;
    for (unsigned i = 0; sources && i < sources->files->len; i++)
        if (sources_file(sources, i)->in_project)
            watch(build, sources_file(sources, i)->path);
    FOR_EACH(const Diagnostic, diagnostic, build->diagnostics)
        watch(build, diagnostic->path);
    g_autofree char *makefile = g_build_filename(build->recipe->directory, "Makefile", NULL);
    watch(build, makefile);

    g_autofree char *root = project_root(job->request->file);
    HeaderSearch search = {.build = build, .root = root};
    g_auto(IncludeWalk) walk = {.visit = watch_header, .miss = watch_namesakes, .data = &search};
    search.walk = &walk;
    for (unsigned i = 0; i < build->inputs->all->len; i++)
        include_walk_file(&walk, inputs_at(build->inputs, i)->path);
    include_walk_follow(&walk);
    g_clear_pointer(&search.headers, g_ptr_array_unref);
}
