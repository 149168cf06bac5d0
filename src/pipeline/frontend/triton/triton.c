#include "pipeline/frontend/triton/triton.h"

#include "base/digest.h"
#include "base/embedded.h"
#include "base/path.h"
#include "base/pool.h"
#include "base/resources.h"
#include "base/words.h"
#include "listing/names/labels.h"
#include "pipeline/advice.h"
#include "pipeline/cache/store.h"
#include "pipeline/disassemble.h"
#include "pipeline/frontend/triton/compiled.h"
#include "pipeline/frontend/triton/imports.h"
#include "pipeline/frontend/triton/python.h"
#include "pipeline/shortcut/shortcuts.h"
#include "pipeline/stage/source_reader.h"
#include "toolchain/project/launches.h"

#include <string.h>

typedef struct {
    const Job *job;
    Build *build;
    Shortcuts *shortcuts;
    json_t *request; /* to the helper */
    Inputs *inputs;
    Compiled compiled;
    bool is_complete; /* every file that Python read was among the inputs beforehand */
} TritonRun;

static json_t *json_instances(const GPtrArray *instances)
{
    json_t *array = json_array();
    FOR_EACH(const char, instance, instances) {
        g_autofree char *name = g_strstrip(g_strndup(instance, strcspn(instance, "<")));
        g_autoptr(GPtrArray) arguments = template_arguments(instance);
        if (arguments->len == 1 && !*(char *)arguments->pdata[0])
            g_ptr_array_set_size(arguments, 0);
        json_array_append_new(array, json_pack("[oo]", json_text(name), json_words(arguments)));
    }
    return array;
}

static char *users_triton_cache(void)
{
    const char *home = g_getenv("TRITON_HOME");
    if (g_getenv("TRITON_CACHE_DIR"))
        return path_absolute(g_getenv("TRITON_CACHE_DIR"), NULL);
    return g_build_filename(home ? home : g_get_home_dir(), ".triton", "cache", NULL);
}

static json_t *make_request(const TritonRun *run)
{
    const Recipe *recipe = run->build->recipe;
    json_t *texts = json_object();
    imports_gather(recipe->unit, recipe->unit, run->job->tree, run->inputs, texts);
    for (unsigned i = 0; run->job->earlier && i < run->job->earlier->all->len; i++) {
        const Input *input = inputs_at(run->job->earlier, i);
        if (input->kind == INPUT_PROJECT && g_str_has_suffix(input->path, ".py"))
            imports_gather(input->path, recipe->unit, run->job->tree, run->inputs, texts);
    }
    g_autofree char *record = launches_path(run->job->request->file);
    g_autoptr(GBytes) recorded = inputs_add(run->inputs, NULL, record, INPUT_LIBRARY);
    g_auto(Launches) launches = launches_parse(recorded);
    g_autoptr(GPtrArray) instances = words_new();
    words_add_all(instances, recipe->instances);
    g_autofree char *cache = users_triton_cache();
    return json_pack("{so so so si so so so}", "path", json_text(recipe->unit), "directory",
                     json_text(recipe->directory), "files", texts, "arch",
                     target_number(&recipe->target), "instances", json_instances(instances),
                     "launches", json_instances(launches.instances), "cache", json_text(cache));
}

static char *cache_key(const TritonRun *run)
{
    g_autoptr(Digest) digest = digest_new();
    g_autofree char *request = json_dumps(run->request, JSON_SORT_KEYS);
    g_autoptr(GBytes) helper = embedded_file("src/pipeline/frontend/triton/helper.py");
    digest_add_text(digest, request);
    digest_add_bytes(digest, helper);
    digest_add_file(digest, run->build->recipe->python);
    store_digest_surroundings(run->build->recipe, digest);
    g_autofree char *hex = digest_hex(digest);
    return g_strconcat("triton/", hex, NULL);
}

/* Returns whether Python read a file from the disk that the revision has otherwise. */
static bool add_unforeseen_files(TritonRun *run)
{
    Tree *tree = run->job->tree;
    json_t *texts = json_object_get(run->request, "files");
    json_t *files = json_object_get(run->compiled.reply, "files");
    bool is_wrong = false;
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *path = json_string_value(json_array_get(files, i));
        if (!path || json_object_get(texts, path))
            continue;
        run->is_complete = false;
        imports_gather(path, run->build->recipe->unit, tree, run->inputs, texts);
        is_wrong |= tree && path_below(path, tree->root) && json_object_get(texts, path);
    }
    return is_wrong;
}

static bool disassemble_new(TritonRun *run, GError **error)
{
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_autoptr(GList) kernels = g_hash_table_get_values(run->compiled.kernels);
    for (GList *each = kernels; each; each = each->next)
        if (!((CompiledKernel *)each->data)->products.sass)
            g_ptr_array_add(waiting, &((CompiledKernel *)each->data)->products);
    job_enter(run->job, STAGE_DISASSEMBLING);
    return shortcuts_disassemble_all(run->shortcuts, run->build->recipe, waiting, run->job->cancel,
                                     error);
}

/* With `first`, only that kernel is compiled, or any one if there is none such. */
static bool ask(TritonRun *run, const char *first, GError **error)
{
    const Recipe *recipe = run->build->recipe;
    for (bool is_wrong = true; is_wrong;) {
        g_autoptr(json_t) request = json_copy(run->request);
        g_autoptr(GList) titles = g_hash_table_get_keys(run->compiled.kernels);
        json_t *done = json_array();
        for (GList *title = titles; title; title = title->next)
            json_array_append_new(done, json_text(title->data));
        json_object_set_new(request, "done", done);
        json_object_set_new(request, "first", json_text(first));
        json_object_set_new(request, "jobs", json_integer(pool_limit()));
        job_enter(run->job, STAGE_COMPILING);
        shortcuts_warm_disassembler(run->shortcuts, recipe, 0);
        if (!python_ask(recipe, shortcuts_take_python(run->shortcuts, recipe), request,
                        compiled_take_reply, &run->compiled, run->job->cancel, error))
            return false;
        is_wrong = add_unforeseen_files(run);
        if (is_wrong) {
            g_hash_table_remove_all(run->compiled.kernels);
            json_object_clear(run->compiled.errors);
        }
    }
    return disassemble_new(run, error);
}

static void name_parameters(Listing *listing, const json_t *kernel)
{
    const char *title = json_member_text(kernel, "title");
    json_t *names = json_object_get(kernel, "parameters");
    g_autoptr(GPtrArray) arguments = template_arguments(title);
    g_string_append_printf(listing->source_words, WORDS_OF_TEMPLATE "\t%.*s",
                           (int)strcspn(title, "<"), title);
    for (size_t i = 0; i < arguments->len; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        g_string_append_printf(listing->source_words, "\t%s", name ? name : "");
    }
    g_string_append_c(listing->source_words, '\n');
}

static void load_source(SourceFile *file, void *reader)
{
    source_reader_load(file, reader);
    file->in_project &= !strstr(file->path, "-packages/triton/");
}

/* In a preview, the kernels that are not compiled yet are there without code. */
static Listing *make_listing(const TritonRun *run, GError **error)
{
    g_autoptr(Listing) listing = source_reader_begin(run->build);
    json_t *kernels = json_object_get(run->compiled.reply, "kernels");
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        const char *title = json_member_text(json_array_get(kernels, i), "title");
        const CompiledKernel *compiled = g_hash_table_lookup(run->compiled.kernels, title);
        if (json_object_get(run->compiled.errors, title))
            continue;
        if (!listing_add_module(listing, compiled ? &compiled->products : &(Products){0}, error))
            return NULL;
        g_autofree char *symbol = g_strndup(title, strcspn(title, "<"));
        if (compiled)
            triton_parts_attach(&compiled->parts, listing);
        else
            listing_add_outlines(listing, &(KernelOutline){.symbol = symbol}, 1);
        listing_name_instance(listing, title);
        name_parameters(listing, json_array_get(kernels, i));
    }
    sources_add_file(listing->sources, run->build->recipe->unit);
    listing_finish(listing, run->build->file, load_source,
                   &(SourceReader){.inputs = run->inputs, .tree = run->job->tree});
    return g_steal_pointer(&listing);
}

static void report(const TritonRun *run, Severity severity, const json_t *error, const char *title)
{
    const char *path = json_string_value(json_object_get(error, "path"));
    g_autofree char *message = g_strjoin(" in ", json_member_text(error, "message"), title, NULL);
    Diagnostic *diagnostic =
        diagnostics_add(run->build->diagnostics, severity, path,
                        (unsigned)json_integer_value(json_object_get(error, "line")), message);
    g_autoptr(GBytes) content = path ? tree_read(run->job->tree, path, NULL) : NULL;
    diagnostic->text = text_new(content);
}

/* Returns whether there is anything to show. Triton's tuner too passes over what does not compile.
 */
static bool report_errors(const TritonRun *run)
{
    const json_t *fatal = json_object_get(run->compiled.reply, "error");
    if (fatal) {
        report(run, SEVERITY_ERROR, fatal, NULL);
        return false;
    }
    bool has_code = g_hash_table_size(run->compiled.kernels) > 0;
    const char *title;
    json_t *error;
    json_object_foreach(run->compiled.errors, title, error)
    {
        report(run, has_code ? SEVERITY_WARNING : SEVERITY_ERROR, error, has_code ? title : NULL);
        if (!has_code)
            return false;
    }
    return true;
}

static bool has_kernels_left(const Compiled *compiled)
{
    return g_hash_table_size(compiled->kernels) + json_object_size(compiled->errors) <
           json_array_size(json_object_get(compiled->reply, "kernels"));
}

static bool compile(TritonRun *run, GError **error)
{
    const Observer *observer = &run->job->observer;
    unsigned line;
    g_autofree char *focus = focus_get(run->job->focus, &line);
    const char *first = focus ? focus : "";
    if (!ask(run, observer->preview ? first : NULL, error))
        return false;
    if (!has_kernels_left(&run->compiled) || json_object_get(run->compiled.reply, "error"))
        return true;
    g_autoptr(Listing) preview = make_listing(run, NULL);
    if (preview && observer->preview && g_hash_table_size(run->compiled.kernels))
        observer->preview(preview, observer->data);
    priority_lower();
    return ask(run, NULL, error);
}

static GPtrArray *reply_texts(const TritonRun *run, const char *member)
{
    GPtrArray *texts = words_new();
    json_t *array = json_object_get(run->compiled.reply, member);
    for (size_t i = 0; i < json_array_size(array); i++)
        words_add(texts, json_string_value(json_array_get(array, i)));
    return texts;
}

static void say_origins(const TritonRun *run)
{
    Build *build = run->build;
    Recipe *recipe = build->recipe;
    set_string(&recipe->triton_version, json_member_text(run->compiled.reply, "version"));
    g_autoptr(GPtrArray) learned = reply_texts(run, "learned");
    if (learned->len && !run->job->tree)
        launches_remember(run->job->request->file, NULL, learned, NULL);
    if (build->listing->kernels->len && !(recipe->instances && *recipe->instances))
        words_add_printf(
            recipe->notes,
            "the kernels are specialised as %s; run the script again if its launches change",
            learned->len ? "in Triton's cache" : "when they were last launched");
    g_autoptr(GPtrArray) proposals = reply_texts(run, "proposals");
    build->templates = advice_proposals(proposals);
}

static bool run_triton(TritonRun *run, GError **error)
{
    Build *build = run->build;
    g_autofree char *key = cache_key(run);
    build->is_cached = !build->recipe->no_cache && compiled_recall(&run->compiled, key);
    if (!build->is_cached && !compile(run, error))
        return false;
    if (!report_errors(run))
        return true;
    build->listing = make_listing(run, error);
    if (!build->listing)
        return false;
    build->has_sass = true;
    g_autoptr(GList) kernels = g_hash_table_get_values(run->compiled.kernels);
    for (GList *each = kernels; each; each = each->next) {
        const Products *products = &((CompiledKernel *)each->data)->products;
        if (build->has_sass)
            build_explain_missing_sass(build, products->no_sass_reason);
        build->has_sass &= products->sass != NULL;
    }
    say_origins(run);
    /* A kernel that lacks a specialisation may find one in Triton's cache the next time. */
    if (!build->is_cached && !build->recipe->no_cache && run->is_complete && build->has_sass &&
        !json_object_size(run->compiled.errors) && !build->templates->len)
        compiled_store(&run->compiled, key);
    return true;
}

bool triton_build(const Job *job, Build *build, GError **error)
{
    g_autoptr(Shortcuts) shortcuts =
        job->shortcuts ? shortcuts_ref(job->shortcuts) : shortcuts_new();
    g_autoptr(Inputs) inputs = inputs_new();
    TritonRun run = {.job = job,
                     .build = build,
                     .shortcuts = shortcuts,
                     .inputs = inputs,
                     .compiled = compiled_new(),
                     .is_complete = true};
    run.request = make_request(&run);
    bool ok = run_triton(&run, error);
    build->is_hopeless = !ok && !run.compiled.reply;
    build_set_inputs(build, job, inputs);
    if (job->observer.recipe)
        job->observer.recipe(build->recipe, job->observer.data);
    compiled_clear(&run.compiled);
    json_decref(run.request);
    return ok;
}

void triton_settle(const Job *job, const Build *build)
{
    if (!job->shortcuts || !build->recipe || !build->recipe->python || build->is_hopeless ||
        shortcuts_are_off(job->shortcuts) || g_cancellable_is_cancelled(job->cancel))
        return;
    g_autoptr(Standby) waiting = shortcuts_take_python(job->shortcuts, build->recipe);
    if (!standby_is_alive(waiting)) {
        standby_free(waiting);
        waiting = python_start(build->recipe);
    }
    shortcuts_keep_python(job->shortcuts, build->recipe, g_steal_pointer(&waiting));
    shortcuts_warm_disassembler(job->shortcuts, build->recipe, BACKGROUND_NICENESS);
}
