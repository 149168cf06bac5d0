#include "pipeline/link.h"

#include "base/file.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/words.h"
#include "listing/names/names.h"
#include "listing/resources/calls.h"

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
    g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) modules = providers_gather(providers, module, functions, missing);
    g_autoptr(GError) error = NULL;
    g_autoptr(Cubin) linked = run_linker(job, build, modules, NULL, &error);
    if (!linked) {
        explain(build, missing, error);
        g_autofree char *complete = list_complete_kernels(kernels, missing);
        if (*complete && g_hash_table_size(missing))
            linked = run_linker(job, build, modules, complete, NULL);
    }
    if (linked)
        calls_add_up(kernels, linked, functions);
}

void link_build(const Job *job, Build *build, BuildRunner *run)
{
    if (job->request->is_unlinked)
        return;
    g_auto(Providers) providers = {.job = job, .build = build, .run = run};
    FOR_EACH(const Module, module, build->listing->modules)
        if (module->cubin && module->cubin->is_relocatable)
            link_module(job, build, module, &providers);
}
