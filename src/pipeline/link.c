#include "pipeline/link.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/words.h"
#include "listing/names.h"
#include "listing/resources/calls.h"
#include "toolchain/filetype.h"
#include "toolchain/project/database.h"

/* How many units to build although their own text does not name what is looked for. */
enum { BLIND_BUILD_LIMIT = 8 };

typedef struct {
    char *file;
    char *output;     /* of its database entry, or NULL */
    size_t closeness; /* units of one program have their outputs in one folder */
    bool is_library;  /* of -l: it may be huge, so it is not read on a guess */
    Build *build;     /* NULL until it is built */
} Candidate;

/* Where what one module leaves undefined is looked for: among the modules of the same file, the
 * sources, objects and libraries on the command line, and the database. */
typedef struct {
    const Job *job;
    Build *build;
    BuildRunner *run;
    GArray *candidates; /* the closest first; NULL until one is needed */
    unsigned blind_builds;
} Providers;

static void candidate_clear(void *pointer)
{
    Candidate *candidate = pointer;
    g_free(candidate->file);
    g_free(candidate->output);
    build_unref(candidate->build);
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
    if (!recipe->front_end->compiles_source || recipe->front_end->is_remote)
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
        size_t closeness = common_length(own, entry->output);
        while (closeness && own[closeness - 1] != '/')
            closeness--;
        Candidate listed = {.file = g_strdup(entry->file),
                            .output = *entry->output ? g_strdup(entry->output) : NULL,
                            .closeness = closeness};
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

/* For kernels that launch kernels. */
static void add_device_runtime(GPtrArray *words, const Toolkit *toolkit)
{
    g_autofree char *root = toolkit->compiler ? toolkit_root(toolkit) : NULL;
    for (const char *const *folder = WORDS("lib64", "lib"); root && *folder; folder++) {
        g_autofree char *path = g_build_filename(root, *folder, "libcudadevrt.a", NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS)) {
            words_add(words, path);
            return;
        }
    }
}

/* With `only`, a list of symbols, all other kernels are dropped. */
static Cubin *run_linker(const Job *job, const Build *build, const GPtrArray *modules,
                         const char *only, GError **error)
{
    g_auto(GStrv) linkers = toolkit_programs(build->recipe->toolkit, "nvlink");
    if (!*linkers) {
        fail(error, "nvlink was not found; it comes with nvcc");
        return NULL;
    }
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch)
        return NULL;
    g_autofree char *result = g_build_filename(scratch, "linked.cubin", NULL);
    g_autoptr(GPtrArray) words = words_new();
    words_add_all(
        words, (char *const *)WORDS("nvlink", "-w", "-arch", build->listing->arch, "-o", result));
    if (only)
        words_add_printf(words, "--kernels-used=%s", only);
    for (unsigned i = 0; i < modules->len; i++) {
        words_add_printf(words, "%u.cubin", i);
        g_autoptr(GBytes) code =
            cubin_with_weak_variables(((const Module *)modules->pdata[i])->cubin);
        g_autofree char *path = file_write_in(scratch, words->pdata[words->len - 1], code, error);
        if (!path)
            return NULL;
    }
    add_device_runtime(words, build->recipe->toolkit);
    Command command = {.words = words, .directory = scratch};
    g_autoptr(GError) first_error = NULL;
    for (unsigned i = 0; linkers[i]; i++) {
        set_string((char **)&words->pdata[0], linkers[i]);
        g_autoptr(GBytes) output = process_capture(&command, job->cancel, i ? NULL : &first_error);
        if (!output)
            continue;
        g_autoptr(GBytes) linked = file_read(result, PRODUCT_SIZE_LIMIT, error);
        return linked ? cubin_new(linked, error) : NULL;
    }
    g_propagate_error(error, g_steal_pointer(&first_error));
    return NULL;
}

static bool awaits_linker(const Kernel *kernel)
{
    return kernel->is_entry && kernel->module->cubin && kernel->module->cubin->is_relocatable &&
           kernel->bounds[RESOURCE_SHARED_BYTES] != EXACTLY;
}

/* Whether its code, or that of a function that it names, names one of the missing symbols. */
static bool needs_any(const Cubin *cubin, const char *symbol, GHashTable *missing, GHashTable *seen)
{
    if (g_hash_table_contains(missing, symbol))
        return true;
    const CubinSection *code = cubin_section(cubin, ".text.", symbol);
    if (!code || !code->relocations || !g_hash_table_add(seen, (char *)symbol))
        return false;
    FOR_EACH_VALUE(const CubinRelocation, relocation, code->relocations)
        if (needs_any(cubin, relocation->symbol->name, missing, seen))
            return true;
    return false;
}

/* One kernel's missing callee must not cost the others their figures. */
static char *list_complete_kernels(GHashTable *kernels, GHashTable *missing)
{
    g_autoptr(GPtrArray) symbols = words_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, kernels);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        const Kernel *kernel = value;
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
        if (!needs_any(kernel->module->cubin, kernel->symbol, missing, seen))
            words_add(symbols, kernel->symbol);
    }
    return words_join(symbols, ",");
}

static const char *how_to_link(const FrontEnd *front_end)
{
    if (front_end->is_remote)
        return "a server is sent one unit only, so build it here";
    if (!front_end->compiles_source)
        return "open the linked program, or a library that holds both objects";
    return "name its source after --, or list it in compile_commands.json";
}

static void explain(Build *build, GHashTable *missing, const GError *error)
{
    g_autoptr(GList) symbols = g_list_sort(g_hash_table_get_keys(missing), (GCompareFunc)strcmp);
    g_autofree char *name = symbols ? name_qualified(symbols->data) : NULL;
    g_autofree char *reason =
        name ? g_strdup_printf("%s is defined in no unit that was found and built; %s", name,
                               how_to_link(build->recipe->front_end))
             : g_strndup(error->message, 300);
    build_say(build, SEVERITY_NOTE, "not linked, so some figures are bounds: %s", reason);
}

static void link_module(const Job *job, Build *build, const Module *module, Providers *providers)
{
    g_autoptr(GHashTable) kernels = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH(Kernel, kernel, build->listing->kernels)
        if (kernel->module == module && awaits_linker(kernel) &&
            (kernel->length || !build->is_partial))
            g_hash_table_insert(kernels, kernel->symbol, kernel);
    if (!g_hash_table_size(kernels))
        return;

    g_autoptr(GHashTable) missing = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) modules = g_ptr_array_new();
    g_ptr_array_add(modules, (void *)module);
    FOR_EACH(const Module, needed, modules)
        FOR_EACH_VALUE(const CubinSymbol, symbol, needed->cubin->symbols)
            if (is_left_to_another_unit(symbol) && !provide(providers, symbol->name, modules))
                g_hash_table_add(missing, (char *)symbol->name);
    g_autoptr(GError) error = NULL;
    g_autoptr(Cubin) linked = run_linker(job, build, modules, NULL, &error);
    if (!linked) {
        explain(build, missing, error);
        g_autofree char *complete = list_complete_kernels(kernels, missing);
        if (*complete && g_hash_table_size(missing))
            linked = run_linker(job, build, modules, complete, NULL);
    }
    if (!linked)
        return;
    g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
    add_functions(functions, build, modules);
    for (unsigned i = 0; providers->candidates && i < providers->candidates->len; i++)
        add_functions(functions, g_array_index(providers->candidates, Candidate, i).build, modules);
    calls_add_up(kernels, linked, functions);
}

void link_build(const Job *job, Build *build, BuildRunner *run)
{
    if (job->request->is_unlinked)
        return;
    Providers providers = {.job = job, .build = build, .run = run};
    FOR_EACH(const Module, module, build->listing->modules)
        if (module->cubin && module->cubin->is_relocatable)
            link_module(job, build, module, &providers);
    g_clear_pointer(&providers.candidates, g_array_unref);
}
