#include "pipeline/providers.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "listing/names/names.h"
#include "listing/resources/calls.h"
#include "toolchain/filetype.h"
#include "toolchain/project/database.h"

#include <string.h>

/* How many units to build although their own text does not name what is looked for. */
enum { BLIND_BUILD_LIMIT = 8 };

typedef struct {
    char *file;
    char *output;     /* of its database entry, or NULL */
    size_t closeness; /* units of one program have their outputs in one folder */
    bool is_library;  /* of -l: it may be huge, so it is not read on a guess */
    Build *build;     /* NULL until it is built */
} Candidate;

static void candidate_clear(void *pointer)
{
    Candidate *candidate = pointer;
    g_free(candidate->file);
    g_free(candidate->output);
    build_unref(candidate->build);
}

void providers_clear(Providers *providers)
{
    g_clear_pointer(&providers->candidates, g_array_unref);
}

static size_t common_folder_length(const char *a, const char *b)
{
    size_t length = common_length(a, b);
    while (length && a[length - 1] != '/')
        length--;
    return length;
}

static int closest_first(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    return (a->closeness < b->closeness) - (a->closeness > b->closeness);
}

static GPtrArray *list_values(const Recipe *recipe, const char *name)
{
    GPtrArray *values = words_new();
    FOR_EACH(const Flag, flag, recipe->flags.all) {
        g_auto(GStrv) items = flag_is(flag, name) ? split_nvcc_list(flag->value, NULL) : NULL;
        words_add_all(values, items);
    }
    return values;
}

/* Where the linker would find -lNAME among the -L folders, or NULL. */
static char *find_library(const Recipe *recipe, const char *name)
{
    g_autofree char *file = g_strconcat("lib", name, ".a", NULL);
    g_autoptr(GPtrArray) folders = list_values(recipe, "-L");
    FOR_EACH(const char, folder, folders) {
        g_autofree char *full = path_absolute(folder, recipe->directory);
        g_autofree char *path = path_resolve(file, full);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static GArray *list_candidates(const Recipe *recipe, Tree *tree)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(candidates, candidate_clear);
    /* A server is sent only what the user opened. */
    if (!recipe->front_end->plan)
        return candidates;
    FOR_EACH(const char, input, recipe->flags.inputs) {
        Candidate named = {.file = g_strdup(input), .closeness = SIZE_MAX};
        g_array_append_val(candidates, named);
    }
    g_autoptr(GPtrArray) libraries = list_values(recipe, "-l");
    FOR_EACH(const char, name, libraries) {
        Candidate library = {
            .file = find_library(recipe, name), .closeness = SIZE_MAX, .is_library = true};
        if (library.file)
            g_array_append_val(candidates, library);
    }
    g_autoptr(GPtrArray) entries = recipe_database_entries(recipe, tree);
    const char *own =
        recipe->entry < recipe->entries->len ? recipe->entries->pdata[recipe->entry] : "";
    for (unsigned i = 0; entries && i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        Candidate listed = {.file = g_strdup(entry->file),
                            .output = *entry->output ? g_strdup(entry->output) : NULL,
                            .closeness = common_folder_length(own, entry->output)};
        g_array_append_val(candidates, listed);
    }
    for (unsigned i = candidates->len; i-- > 0;)
        if (g_str_equal(g_array_index(candidates, Candidate, i).file, recipe->unit))
            g_array_remove_index(candidates, i);
    g_array_sort(candidates, closest_first);
    return candidates;
}

static void append_inputs(Inputs *all, const Inputs *more, GHashTable *seen, bool are_users)
{
    FOR_EACH_VALUE(const Input, input, more->all)
        if ((input->kind < INPUT_SYSTEM) == are_users && g_hash_table_add(seen, input->path))
            inputs_add_copy(all, input);
    all->is_incomplete |= more->is_incomplete;
}

static void watch_too(Providers *providers, const Inputs *more)
{
    Build *build = providers->build;
    g_autoptr(Inputs) all = inputs_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    append_inputs(all, build->inputs, seen, true);
    append_inputs(all, more, seen, true);
    append_inputs(all, build->inputs, seen, false);
    append_inputs(all, more, seen, false);
    build_set_inputs(build, providers->job, all);
}

static void build_candidate(Providers *providers, Candidate *candidate)
{
    const Job *job = providers->job;
    g_autoptr(Request) request = request_copy(job->request);
    request_set_file(request, candidate->file);
    set_string(&request->entry, candidate->output);
    set_string(&request->arch, providers->build->listing->arch);
    g_clear_pointer(&request->kernel, g_free);
    if (is_artifact(candidate->file))
        g_clear_pointer(&request->flags, g_strfreev);
    request->is_unlinked = true;
    request->is_lazy = false;
    candidate->build =
        providers->run(&(Job){.request = request, .tree = job->tree, .cancel = job->cancel});
    if (!candidate->build)
        return;
    watch_too(providers, candidate->build->inputs);
    if (candidate->build->listing)
        return;
    g_autofree char *reason = diagnostic_format(build_first_error(candidate->build));
    build_say(providers->build, SEVERITY_NOTE, "cannot link with %s: %s",
              path_for_display(candidate->file), reason);
}

static bool defines(const Module *module, const char *name)
{
    if (!module->cubin || !module->cubin->is_relocatable)
        return false;
    const CubinSymbol *symbol = cubin_symbol(module->cubin, name);
    return symbol && symbol->section && !symbol->is_local;
}

/* Two definitions are both taken: the linker knows whether that is allowed. */
static bool take_definitions(const Build *build, const char *name, GPtrArray *modules)
{
    bool has_any = false;
    for (unsigned i = 0; build && build->listing && i < build->listing->modules->len; i++) {
        Module *module = build->listing->modules->pdata[i];
        if (!defines(module, name))
            continue;
        has_any = true;
        if (!g_ptr_array_find(modules, module, NULL))
            g_ptr_array_add(modules, module);
    }
    return has_any;
}

static bool mentions(Tree *tree, const char *file, const char *identifier)
{
    g_autoptr(GBytes) text = tree_read(tree, file, NULL);
    return text && memmem(bytes_text(text), g_bytes_get_size(text), identifier, strlen(identifier));
}

static bool search(Providers *providers, const char *name, bool is_blind, GPtrArray *modules)
{
    g_autofree char *identifier = name_identifier(name);
    const Candidate *found = NULL;
    FOR_EACH_VALUE(Candidate, candidate, providers->candidates) {
        if (found && (is_blind || candidate->closeness < found->closeness))
            break;
        if (is_blind && candidate->is_library)
            continue;
        if (!candidate->build && is_blind && providers->blind_builds++ >= BLIND_BUILD_LIMIT)
            break;
        if (!candidate->build &&
            (is_blind || mentions(providers->job->tree, candidate->file, identifier)))
            build_candidate(providers, candidate);
        if (take_definitions(candidate->build, name, modules))
            found = candidate;
    }
    return found != NULL;
}

static bool provide(Providers *providers, const char *name, GPtrArray *modules)
{
    for (unsigned i = 0; i < modules->len; i++)
        if (defines(modules->pdata[i], name))
            return true;
    if (take_definitions(providers->build, name, modules))
        return true;
    if (!providers->candidates)
        providers->candidates = list_candidates(providers->build->recipe, providers->job->tree);
    return search(providers, name, false, modules) || search(providers, name, true, modules);
}

/* The rest comes from the linker, the driver or the device runtime. */
static bool is_left_to_another_unit(const CubinSymbol *symbol)
{
    /* A variable in global or constant memory changes no figure. */
    if (symbol->is_object && !symbol->is_shared)
        return false;
    if (symbol->section || symbol->is_local || symbol->is_weak ||
        (symbol->is_shared && !symbol->size))
        return false;
    return !calls_is_system(symbol->name) &&
           !g_regex_match_simple("^(\\.nv\\.|(__)?cuda(CDP|[A-Z]))", symbol->name, G_REGEX_RAW, 0);
}

static void add_functions(GHashTable *functions, const Build *build, const GPtrArray *modules)
{
    for (unsigned i = 0; build && build->listing && i < build->listing->kernels->len; i++) {
        Kernel *kernel = build->listing->kernels->pdata[i];
        if (g_ptr_array_find((GPtrArray *)modules, kernel->module, NULL) &&
            !g_hash_table_contains(functions, kernel->symbol))
            g_hash_table_insert(functions, kernel->symbol, kernel);
    }
}

GPtrArray *providers_gather(Providers *providers, const Module *module, GHashTable *functions,
                            GHashTable *missing)
{
    GPtrArray *modules = g_ptr_array_new();
    g_ptr_array_add(modules, (void *)module);
    FOR_EACH(const Module, needed, modules)
        FOR_EACH_VALUE(const CubinSymbol, symbol, needed->cubin->symbols)
            if (is_left_to_another_unit(symbol) && !provide(providers, symbol->name, modules))
                g_hash_table_add(missing, (char *)symbol->name);
    add_functions(functions, providers->build, modules);
    for (unsigned i = 0; providers->candidates && i < providers->candidates->len; i++)
        add_functions(functions, g_array_index(providers->candidates, Candidate, i).build, modules);
    return modules;
}
