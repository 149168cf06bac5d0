#include "toolchain/resolve/resolver.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "toolchain/choice.h"
#include "toolchain/filetype.h"
#include "toolchain/flags/builtflags.h"
#include "toolchain/locate.h"
#include "toolchain/project/launches.h"

#include <string.h>

enum { CHOICES_TO_NAME = 12 };

static void flag_group_free(void *pointer)
{
    FlagGroup *group = pointer;
    g_free(group->origin);
    g_strfreev(group->words);
    g_free(group);
}

typedef enum { FROM_USER, FROM_PROJECT, FROM_DATABASE } Author;

/* Relative paths in the words start at `base`, or with NULL at the current folder. */
static bool add_group(const Resolver *resolver, Author author, const char *origin, char **words,
                      const char *base, GError **error)
{
    Recipe *recipe = resolver->recipe;
    if (!words || !*words)
        return true;
    FlagGroup *group = g_new(FlagGroup, 1);
    *group = (FlagGroup){.origin = g_strdup(origin), .words = g_strdupv(words)};
    g_ptr_array_add(recipe->groups, group);
    g_autofree char *folder = path_resolve(base ? base : ".", NULL);
    FlagSource source = {.directory = folder,
                         .tree = &resolver->snapshot->tree,
                         .anchors = g_strcmp0(folder, recipe->directory) != 0,
                         .is_recorded = author == FROM_DATABASE};
    if (!flags_read(&recipe->flags, words, &source, error))
        return fail_prefixed(error, "%s: ", origin);
    return author != FROM_USER || check_option_files(resolver, words, folder, error);
}

static bool add_command_line(const Resolver *resolver, GError **error)
{
    return add_group(resolver, FROM_USER, "the command line", resolver->request->flags, NULL,
                     error);
}

/* nvcc would apply these unseen; here they are flags like any other. A value that the entry
 * (optional) sets takes the place of ours. */
static bool add_variable(const Resolver *resolver, const Entry *entry, const char *name,
                         GError **error)
{
    bool is_replaced = entry && g_environ_getenv(entry->variables, name);
    const char *value = resolver->recipe->clang || is_replaced ? NULL : g_getenv(name);
    g_auto(GStrv) words = split_nvcc_variable(value ? value : "", error);
    if (!words)
        g_prefix_error(error, "%s: ", name);
    return words && add_group(resolver, FROM_USER, name, words, resolver->recipe->directory, error);
}

static bool ask_unit(const Resolver *resolver, GPtrArray *choices, GError **error)
{
    if (resolver->question)
        *resolver->question = (Question){.kind = ASK_UNIT, .items = g_ptr_array_ref(choices)};
    g_autoptr(GString) list = g_string_new("");
    for (unsigned i = 0; i < MIN(choices->len, CHOICES_TO_NAME); i++)
        g_string_append_printf(list, "\n  %s", path_for_display(choices->pdata[i]));
    return fail(error, "%u sources include %s; choose one with --unit FILE:%s%s", choices->len,
                path_for_display(resolver->request->file), list->str,
                choices->len > CHOICES_TO_NAME ? "\n  ..." : "");
}

/* `built_with` is the database's compiler, or NULL. Built code needs the toolkit too. */
static bool find_tools(const Resolver *resolver, const char *built_with, GError **error)
{
    Recipe *recipe = resolver->recipe;
    const Request *request = resolver->request;
    const char *compiler = request->compiler ? request->compiler : resolver->project->compiler;
    if (!compiler)
        compiler = built_with;
    bool is_clang = compiler && strstr(path_name(compiler), "clang");
    if (is_clang && !(recipe->clang = find_installed_program(compiler)))
        return fail(error, "cannot find %s", compiler);

    const char *named = !is_clang && compiler && strchr(compiler, '/') ? compiler : NULL;
    const char *const folders[] = {request->cuda, request->compiler ? named : NULL,
                                   resolver->project->cuda, named, request->settings_cuda};
    size_t first = 0;
    while (first + 1 < G_N_ELEMENTS(folders) && !folders[first])
        first++;
    recipe->toolkit = toolkit_find(folders[first], recipe->unit != NULL, error);
    return recipe->toolkit != NULL;
}

static bool choose_compiler(const Resolver *resolver, const Entry *entry, GError **error)
{
    Recipe *recipe = resolver->recipe;
    const Request *request = resolver->request;
    if (request->remote) {
        recipe->front_end = &front_end_server;
        recipe->server = server_choose_compiler(request->remote, request->compiler,
                                                g_cancellable_get_current(), error);
        recipe->toolkit = recipe->server ? toolkit_find(NULL, false, error) : NULL;
        return recipe->toolkit != NULL;
    }
    g_autofree char *built_with = entry_compiler(entry);
    if (entry && !built_with && !driver_is_wrapper(entry->driver))
        words_add(
            recipe->notes,
            "the database's compiler is not here, or not nvcc or clang; using the usual nvcc");
    if (!find_tools(resolver, built_with, error))
        return false;
    recipe->front_end = recipe->clang ? &front_end_clang : &front_end_nvcc;
    return true;
}

static bool add_source_flags(const Resolver *resolver, const Entry *entry, GError **error)
{
    const Recipe *recipe = resolver->recipe;
    const Project *project = resolver->project;
    if (!add_variable(resolver, entry, "NVCC_PREPEND_FLAGS", error))
        return false;
    if (recipe->front_end->is_nvcc && !add_group(resolver, FROM_USER, "your settings",
                                                 resolver->request->settings_flags, NULL, error))
        return false;
    if (entry && !add_group(resolver, FROM_DATABASE, path_for_display(recipe->database),
                            entry->flags, entry->directory, error))
        return false;
    if (project->path && !add_group(resolver, FROM_PROJECT, path_for_display(project->path),
                                    project->flags, project->folder, error))
        return false;
    return add_command_line(resolver, error) &&
           add_variable(resolver, entry, "NVCC_APPEND_FLAGS", error);
}

static bool resolve_source(const Resolver *resolver, GError **error)
{
    Recipe *recipe = resolver->recipe;
    const Request *request = resolver->request;
    const Project *project = resolver->project;
    g_auto(Unit) unit = {0};
    if (!unit_find(request, project, resolver->snapshot, &unit, error))
        return false;
    if (!unit.path)
        return ask_unit(resolver, unit.choices, error);
    const Entry *entry = unit.entries ? choose_entry(resolver, &unit, error) : NULL;
    if (unit.entries && !entry)
        return false;
    recipe->unit = g_strdup(unit.path);
    recipe->can_choose_any_target = true;
    if (entry && g_file_test(entry->directory, G_FILE_TEST_IS_DIR)) {
        g_free(recipe->directory);
        recipe->directory = path_resolve(entry->directory, NULL);
    }
    if (!choose_compiler(resolver, entry, error) || !add_source_flags(resolver, entry, error))
        return false;
    if (recipe->flags.link_time_optimised)
        words_add(recipe->notes, "not the final code: with -dlto it is made when linking; open the "
                                 "linked program to see that");
    return choose_target(recipe, request->arch,
                         project->arch ? project->arch : request->settings_arch, error);
}

/* `command` makes the artifact, or is NULL. */
static bool resolve_built(const Resolver *resolver, const char *command, const char *artifact,
                          GError **error)
{
    Recipe *recipe = resolver->recipe;
    recipe->front_end = command ? &front_end_own_command : &front_end_built;
    recipe->build = g_strdup(command);
    recipe->artifact = g_strdup(artifact);
    if (command && resolver->snapshot->source && !check_own_code(resolver, command, error))
        return false;
    recipe->can_choose_any_target = g_str_has_suffix(artifact, ".ptx");
    bool is_ptx = !command && recipe->can_choose_any_target;
    return find_tools(resolver, NULL, error) &&
           (!is_ptx || add_variable(resolver, NULL, "NVCC_PREPEND_FLAGS", error)) &&
           add_command_line(resolver, error) &&
           (!is_ptx || add_variable(resolver, NULL, "NVCC_APPEND_FLAGS", error)) &&
           flags_fit_built(&recipe->flags, artifact, is_ptx, error);
}

static char *find_python(const Request *request, GError **error)
{
    if (request->python) {
        g_autofree char *named = g_find_program_in_path(request->python);
        if (!named)
            return fail_null(error, "--python names %s, which is no program", request->python);
        return path_absolute(named, NULL);
    }
    char *found = find_installed_program("python3");
    if (!found)
        found = find_installed_program("python");
    if (!found)
        fail(error, "there is no python3 on PATH; activate the environment that has Triton, or "
                    "name its Python with --python");
    return found;
}

/* Without a word from the user, it is that of the GPU on which the kernels last ran. */
static bool choose_triton_target(const Resolver *resolver, GError **error)
{
    Recipe *recipe = resolver->recipe;
    const Request *request = resolver->request;
    const char *set = resolver->project->arch ? resolver->project->arch : request->settings_arch;
    g_autofree char *path = launches_path(request->file);
    g_autoptr(GBytes) content = file_read(path, SOURCE_SIZE_LIMIT, NULL);
    g_auto(Launches) launches = launches_parse(content);
    if (!choose_target(recipe, request->arch, set ? set : launches.arch, error))
        return false;
    if (!set && recipe->arch_origin == ARCH_FROM_SETTINGS)
        recipe->arch_origin = ARCH_FROM_LAUNCH;
    enum { FIRST_SPECIFIC = 90 };
    unsigned number = target_number(&recipe->target);
    g_autofree char *name = g_strdup_printf("sm_%u%s", number, number >= FIRST_SPECIFIC ? "a" : "");
    return target_parse(name, &recipe->target, error);
}

static bool resolve_triton(const Resolver *resolver, GError **error)
{
    Recipe *recipe = resolver->recipe;
    const Request *request = resolver->request;
    if (request->flags && *request->flags)
        return fail(
            error,
            "Triton takes no compiler flags; give its options in --instantiate, like num_warps=8");
    recipe->front_end = &front_end_triton;
    recipe->python = find_python(request, error);
    if (!recipe->python || !find_tools(resolver, NULL, error))
        return false;
    recipe->unit = g_strdup(request->file);
    recipe->can_choose_any_target = true;
    return check_own_code(resolver, "Python, on the imports and definitions that the kernels need",
                          error) &&
           choose_triton_target(resolver, error);
}

static bool resolve(const Resolver *resolver, GError **error)
{
    const Request *request = resolver->request;
    const Project *project = resolver->project;
    if (!check_project(resolver, error))
        return false;
    if (request->build)
        return resolve_built(resolver, request->build, request->artifact, error);
    if (is_artifact(request->file))
        return resolve_built(resolver, NULL, request->file, error);
    if (is_python_name(request->file) && !project->build)
        return resolve_triton(resolver, error);
    if (!project->build || request->remote)
        return resolve_source(resolver, error);
    set_string(&resolver->recipe->directory, project->folder);
    return resolve_built(resolver, project->build, project->artifact, error);
}

Recipe *recipe_resolve(const Request *request, Snapshot *snapshot, GCancellable *cancel,
                       Question *question, GError **error)
{
    /* A built file needs nothing of the project that it happens to lie in. */
    g_autoptr(Project) project = is_artifact(request->file)
                                     ? g_new0(Project, 1)
                                     : project_load(request->file, snapshot, error);
    if (!project)
        return NULL;
    g_autoptr(Recipe) recipe = g_atomic_rc_box_new0(Recipe);
    *recipe = (Recipe){.instances = g_strdupv(request->instances),
                       .directory = path_resolve(".", NULL),
                       .groups = g_ptr_array_new_with_free_func(flag_group_free),
                       .no_cache = request->no_cache,
                       .entries = words_new(),
                       .settings = words_new(),
                       .notes = words_new()};
    flags_init(&recipe->flags);
    Resolver resolver = {.recipe = recipe,
                         .request = request,
                         .project = project,
                         .snapshot = snapshot,
                         .question = question};
    if (cancel)
        g_cancellable_push_current(cancel);
    bool ok = resolve(&resolver, error);
    if (cancel)
        g_cancellable_pop_current(cancel);
    /* A query that was cut short looks like one without an answer. */
    if (!ok || g_cancellable_set_error_if_cancelled(cancel, error))
        return NULL;
    words_add_all(recipe->notes, project->notes);
    words_extend(recipe->notes, recipe->flags.notes);
    FOR_EACH(const Place, place, snapshot->places)
        if (!place->is_pattern && g_strcmp0(place->stamp, FOLDER_STAMP) != 0)
            words_add(recipe->settings, place->path);
    return g_steal_pointer(&recipe);
}

Recipe *recipe_new(const Request *request, Tree *tree, GCancellable *cancel, GError **error)
{
    g_autoptr(Snapshot) snapshot = snapshot_new(tree);
    return recipe_resolve(request, snapshot, cancel, NULL, error);
}
