#include "toolchain/recipe.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "toolchain/choice.h"
#include "toolchain/filetype.h"
#include "toolchain/trust.h"
#include "toolchain/unit.h"

#include <string.h>

enum { CHOICES_TO_NAME = 12 };

typedef struct {
    Recipe *recipe;
    const Request *request;
    const Project *project;
    Question *question;
} Resolver;

void question_clear(Question *question)
{
    g_clear_pointer(&question->source, g_free);
    g_clear_pointer(&question->items, g_ptr_array_unref);
}

static void flag_group_free(void *pointer)
{
    FlagGroup *group = pointer;
    g_free(group->origin);
    g_strfreev(group->words);
    g_free(group);
}

/* Relative paths in the words start at `base`, or with NULL at the current folder. */
static bool add_group(Recipe *recipe, const char *origin, char **words, const char *base,
                      GError **error)
{
    if (!words || !*words)
        return true;
    FlagGroup *group = g_new(FlagGroup, 1);
    *group = (FlagGroup){g_strdup(origin), g_strdupv(words)};
    g_ptr_array_add(recipe->groups, group);
    g_autofree char *folder = path_resolve(base ? base : ".", NULL);
    if (flags_add(&recipe->flags, words, folder, g_strcmp0(folder, recipe->directory) != 0, error))
        return true;
    g_prefix_error(error, "%s: ", origin);
    return false;
}

/* nvcc would apply these unseen; here they are flags like any other. */
static bool add_variable(Recipe *recipe, const char *name, GError **error)
{
    const char *value = recipe->clang ? NULL : g_getenv(name);
    g_auto(GStrv) words = words_parse(value ? value : "", error);
    if (!words)
        g_prefix_error(error, "%s: ", name);
    return words && add_group(recipe, name, words, recipe->directory, error);
}

static bool ask_trust(const Resolver *resolver, const char *path, GPtrArray *risks, GError **error)
{
    if (!risks->len || trust_is_agreed(path, risks, resolver->request->trusts))
        return true;
    if (resolver->question)
        *resolver->question = (Question){ASK_TRUST, g_strdup(path), g_ptr_array_ref(risks)};
    g_autofree char *list = words_join(risks, "; ");
    return fail(error,
                "%s may not be your own, and can run programs of its choosing with: %s\n"
                "If you trust it, say so once with --trust.",
                path_for_display(path), list);
}

static bool check_project(const Resolver *resolver, GError **error)
{
    const Project *project = resolver->project;
    if (!project->path)
        return true;
    words_add(resolver->recipe->settings, project->path);
    g_autoptr(GPtrArray) risks = words_new();
    trust_list_program(risks, project->cuda);
    trust_list_program(risks, project->compiler);
    if (project->build)
        words_add(risks, project->build);
    if (!trust_list_risky_flags(risks, project->flags, project->folder, error)) {
        g_prefix_error(error, "%s: ", path_for_display(project->path));
        return false;
    }
    return ask_trust(resolver, project->path, risks, error);
}

/* NULL where the entry names none that can be run here. */
static char *entry_compiler(const Entry *entry)
{
    if (!entry || !entry->compiler || !strchr(entry->compiler, '/'))
        return entry ? g_strdup(entry->compiler) : NULL;
    g_autofree char *path = path_normalise(entry->compiler, entry->directory);
    if (file_is_program(path))
        return g_steal_pointer(&path);
    return strstr(path_name(path), "clang") ? g_strdup("clang++") : NULL;
}

static bool check_entry(const Resolver *resolver, const Unit *unit, const Entry *entry,
                        GError **error)
{
    g_autoptr(GPtrArray) risks = words_new();
    g_autofree char *compiler = entry_compiler(entry);
    trust_list_program(risks, compiler);
    if (!trust_list_risky_flags(risks, entry->flags, entry->directory, error)) {
        g_prefix_error(error, "%s: ", path_for_display(unit->database));
        return false;
    }
    return !risks->len || trust_is_own_entry(unit->database, entry) ||
           ask_trust(resolver, unit->database, risks, error);
}

static bool ask_unit(const Resolver *resolver, GPtrArray *choices, GError **error)
{
    if (resolver->question)
        *resolver->question = (Question){ASK_UNIT, NULL, g_ptr_array_ref(choices)};
    g_autoptr(GString) list = g_string_new("");
    for (unsigned i = 0; i < MIN(choices->len, CHOICES_TO_NAME); i++)
        g_string_append_printf(list, "\n  %s", path_for_display(choices->pdata[i]));
    return fail(error, "%u sources include %s; choose one with --unit FILE:%s%s", choices->len,
                path_for_display(resolver->request->file), list->str,
                choices->len > CHOICES_TO_NAME ? "\n  ..." : "");
}

static const Entry *choose_entry(const Resolver *resolver, const Unit *unit, GError **error)
{
    Recipe *recipe = resolver->recipe;
    const char *wanted = resolver->request->entry;
    recipe->entry = wanted ? unit->entries->len : 0;
    for (unsigned i = unit->entries->len; i-- > 0;) {
        const Entry *entry = unit->entries->pdata[i];
        g_autofree char *number = g_strdup_printf("%u", i + 1);
        g_ptr_array_insert(recipe->entries, 0, g_strdup(*entry->output ? entry->output : number));
        if (wanted && (g_str_equal(wanted, number) ||
                       (!g_ascii_isdigit(*wanted) && strstr(entry->output, wanted))))
            recipe->entry = i;
    }
    g_autofree char *list = words_join(recipe->entries, ", ");
    if (recipe->entry == unit->entries->len) {
        fail(error, "no entry matches '%s'; there are: %s", wanted, list);
        return NULL;
    }
    const Entry *entry = unit->entries->pdata[recipe->entry];
    if (unit->is_borrowed)
        words_add_printf(recipe->notes, "%s is not in %s; using the flags of %s",
                         path_for_display(unit->path), path_for_display(unit->database),
                         path_for_display(entry->file));
    else if (!wanted && unit->entries->len > 1)
        words_add_printf(recipe->notes,
                         "using the first of %u database entries (%s); --entry chooses",
                         unit->entries->len, list);
    words_add(recipe->settings, unit->database);
    return check_entry(resolver, unit, entry, error) ? entry : NULL;
}

static bool choose_compiler(const Resolver *resolver, const Entry *entry, GError **error)
{
    Recipe *recipe = resolver->recipe;
    const Request *request = resolver->request;
    if (request->remote && !recipe->artifact)
        return (recipe->server = server_find_compiler(request->remote, request->compiler, error)) &&
               (recipe->toolkit = toolkit_find(NULL, false, error));
    g_autofree char *built_with = entry_compiler(entry);
    const char *compiler = request->compiler             ? request->compiler
                           : resolver->project->compiler ? resolver->project->compiler
                                                         : built_with;
    bool is_clang = compiler && strstr(path_name(compiler), "clang");
    if (entry && !built_with)
        words_add(
            recipe->notes,
            "the database's compiler is not here, or not nvcc or clang; using the usual nvcc");
    if (is_clang && !(recipe->clang = g_find_program_in_path(compiler)))
        return fail(error, "cannot find %s", compiler);

    const char *named = !is_clang && compiler && strchr(compiler, '/') ? compiler : NULL;
    const char *const folders[] = {request->cuda, request->compiler ? named : NULL,
                                   resolver->project->cuda, named, request->settings_cuda};
    size_t first = 0;
    while (first + 1 < G_N_ELEMENTS(folders) && !folders[first])
        first++;
    return (recipe->toolkit = toolkit_find(folders[first], recipe->artifact == NULL, error));
}

static bool resolve_source(const Resolver *resolver, GError **error)
{
    Recipe *recipe = resolver->recipe;
    const Request *request = resolver->request;
    const Project *project = resolver->project;
    g_auto(Unit) unit = {0};
    if (!unit_find(request, project, &unit, error) ||
        (!unit.path && !ask_unit(resolver, unit.choices, error)))
        return false;
    const Entry *entry = unit.entries ? choose_entry(resolver, &unit, error) : NULL;
    if (unit.entries && !entry)
        return false;
    recipe->unit = g_strdup(unit.path);
    if (entry && g_file_test(entry->directory, G_FILE_TEST_IS_DIR)) {
        g_free(recipe->directory);
        recipe->directory = path_resolve(entry->directory, NULL);
    }
    bool ok = choose_compiler(resolver, entry, error) &&
              add_variable(recipe, "NVCC_PREPEND_FLAGS", error) &&
              add_group(recipe, "your settings", recipe->clang ? NULL : request->settings_flags,
                        NULL, error) &&
              (!entry || add_group(recipe, path_for_display(unit.database), entry->flags,
                                   entry->directory, error)) &&
              (!project->path || add_group(recipe, path_for_display(project->path), project->flags,
                                           project->folder, error)) &&
              add_group(recipe, "the command line", request->flags, NULL, error) &&
              add_variable(recipe, "NVCC_APPEND_FLAGS", error) &&
              choose_target(recipe, request->arch,
                            project->arch ? project->arch : request->settings_arch, error);
    if (ok && recipe->flags.link_time_optimised)
        words_add(recipe->notes, "not the final code: with -dlto it is made when linking; open the "
                                 "linked program to see that");
    return ok;
}

static bool resolve(const Resolver *resolver, GError **error)
{
    Recipe *recipe = resolver->recipe;
    const Request *request = resolver->request;
    const Project *project = resolver->project;
    bool is_built = is_artifact(request->file);
    if (!check_project(resolver, error))
        return false;
    if (request->build) {
        recipe->build = g_strdup(request->build);
        recipe->artifact = g_strdup(request->artifact);
    } else if (is_built) {
        recipe->artifact = g_strdup(request->file);
    } else if (project->build && !request->remote) {
        recipe->build = g_strdup(project->build);
        recipe->artifact = g_strdup(project->artifact);
        set_string(&recipe->directory, project->folder);
    }
    return recipe->artifact ? choose_compiler(resolver, NULL, error)
                            : resolve_source(resolver, error);
}

Recipe *recipe_new(const Request *request, Tree *tree G_GNUC_UNUSED, Question *question,
                   GError **error)
{
    /* A built file needs nothing of the project that it happens to lie in. */
    g_autoptr(Project) project =
        is_artifact(request->file) ? g_new0(Project, 1) : project_load(request->file, error);
    if (!project)
        return NULL;
    g_autoptr(Recipe) recipe = g_new(Recipe, 1);
    *recipe = (Recipe){.references = 1,
                       .instances = g_strdupv(request->instances),
                       .directory = path_resolve(".", NULL),
                       .groups = g_ptr_array_new_with_free_func(flag_group_free),
                       .no_cache = request->no_cache,
                       .entries = words_new(),
                       .settings = words_new(),
                       .notes = words_new()};
    flags_init(&recipe->flags);
    return resolve(&(Resolver){recipe, request, project, question}, error)
               ? g_steal_pointer(&recipe)
               : NULL;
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
    g_free(recipe->clang);
    g_free(recipe->unit);
    g_strfreev(recipe->instances);
    g_free(recipe->directory);
    g_ptr_array_unref(recipe->groups);
    flags_clear(&recipe->flags);
    g_free(recipe->artifact);
    g_free(recipe->build);
    g_ptr_array_unref(recipe->entries);
    g_ptr_array_unref(recipe->settings);
    g_ptr_array_unref(recipe->notes);
    g_free(recipe);
}
