#include "pipeline/frontend/remote/bundle.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "listing/diagnostics.h"
#include "toolchain/command.h"
#include "toolchain/flags/flag.h"
#include "toolchain/project/includes.h"
#include "toolchain/project/project.h"

enum { SIZE_LIMIT = 16 * MIB };

static bool offer(const char *path, GArray **includes, void *data)
{
    Bundle *bundle = data;
    bool exists = tree_has_file(bundle->tree, path);
    g_autofree char *real = path_resolve(path, NULL);
    if (!path_below(path, bundle->root) || !path_below(real, bundle->root)) {
        if (exists)
            words_add(bundle->withheld, path);
        return exists;
    }
    GBytes *content =
        inputs_add(bundle->inputs, bundle->tree, path, exists ? INPUT_PROJECT : INPUT_PROBE);
    if (content) {
        words_add(bundle->paths, path);
        g_hash_table_insert(bundle->content, g_strdup(path), content);
        bundle->size += g_bytes_get_size(content);
        if (bundle->size <= SIZE_LIMIT)
            *includes = includes_scan(content);
    }
    return exists;
}

static void choose_base(Bundle *bundle)
{
    const char *unit = bundle->paths->pdata[0];
    bundle->base = g_path_get_dirname(unit);
    for (unsigned i = 1; i < bundle->paths->len; i++) {
        const char *path = bundle->paths->pdata[i];
        bundle->is_wrapped |= g_str_equal(path_name(path), SERVER_SOURCE);
        while (!path_below(path, bundle->base)) {
            g_autofree char *inner = bundle->base;
            bundle->base = g_path_get_dirname(inner);
            bundle->is_wrapped = true;
        }
    }
}

Bundle *bundle_new(const Recipe *recipe, Tree *tree, bool is_program, GError **error)
{
    g_auto(GStrv) words = words_to_strv(recipe->flags.words);
    g_autoptr(Bundle) bundle = g_new(Bundle, 1);
    *bundle =
        (Bundle){.tree = tree,
                 .root = project_root(recipe->unit),
                 .paths = words_new(),
                 .content = string_table_new((GDestroyNotify)g_bytes_unref),
                 .withheld = words_new(),
                 .folders = flags_folders(words, &(FlagFiles){.directory = recipe->directory}),
                 .inputs = inputs_new(),
                 .is_program = is_program};
    g_auto(IncludeWalk) walk = {.visit = offer, .data = bundle, .folders = bundle->folders};
    include_walk_file(&walk, recipe->unit);
    if (!bundle->paths->len) {
        fail(error, "%s cannot be read, or is a link out of its project",
             path_for_display(recipe->unit));
        return NULL;
    }
    for (unsigned i = 0; is_program && i < recipe->flags.inputs->len; i++)
        include_walk_file(&walk, recipe->flags.inputs->pdata[i]);
    FOR_EACH(const Flag, flag, recipe->flags.all)
        if (flag_is(flag, "-include"))
            include_walk_header(&walk, flag->value, recipe->directory);
    include_walk_follow(&walk);
    if (bundle->size > SIZE_LIMIT) {
        fail(error, "the file and its headers are more than the %d MiB that cupane sends",
             SIZE_LIMIT / MIB);
        return NULL;
    }
    choose_base(bundle);
    g_autofree char *taken = g_build_filename(bundle->base, SERVER_SOURCE, NULL);
    if (bundle->is_wrapped && words_contain(bundle->paths, taken)) {
        fail(error, "the server keeps the name " SERVER_SOURCE " for itself; rename that header");
        return NULL;
    }
    return g_steal_pointer(&bundle);
}

void bundle_free(Bundle *bundle)
{
    g_free(bundle->root);
    g_free(bundle->base);
    g_ptr_array_unref(bundle->paths);
    g_hash_table_unref(bundle->content);
    g_ptr_array_unref(bundle->withheld);
    g_ptr_array_unref(bundle->folders);
    inputs_unref(bundle->inputs);
    g_free(bundle);
}

static void append_paths(GString *text, const char *heading, const GPtrArray *paths)
{
    for (unsigned i = 0; i < paths->len; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : heading, path_for_display(paths->pdata[i]));
}

char *bundle_describe(const Bundle *bundle, const Recipe *recipe)
{
    GString *text = g_string_append(g_string_new("sending to "), recipe->server->host);
    append_paths(text, ": ", bundle->paths);
    append_paths(text, "; not sent, being outside the project: ", bundle->withheld);
    return g_string_free(text, FALSE);
}

/* Where the server has a file or a folder; NULL if it has not. */
static const char *server_path(const Bundle *bundle, const char *path)
{
    const char *relative = path_below(path, bundle->base);
    return relative && !*relative ? "." : relative;
}

static void add_forced_header(GPtrArray *words, const Bundle *bundle, const char *name,
                              const char *directory)
{
    g_autofree char *path = path_normalise(name, directory);
    if (g_hash_table_contains(bundle->content, path))
        name = server_path(bundle, path);
    else if (g_path_is_absolute(name))
        name = path_name(path);
    words_add_printf(words, "-include=%s", name);
}

static void add_flags(GPtrArray *words, const Bundle *bundle, const Recipe *recipe)
{
    FOR_EACH(const char, folder, bundle->folders)
        if (server_path(bundle, folder))
            words_add_printf(words, "-I%s", server_path(bundle, folder));
    FOR_EACH(const Flag, flag, recipe->flags.all) {
        if (flag_is(flag, "-include"))
            add_forced_header(words, bundle, flag->value, recipe->directory);
        else if (!flag->name ||
                 !word_in(flag->name, WORDS("-I", "-isystem", "-L", "-ccbin", "--cuda-path")))
            flags_add_words(words, flag);
    }
    FOR_EACH(const char, input, recipe->flags.inputs)
        if (bundle->is_program && g_hash_table_contains(bundle->content, input) &&
            !g_str_equal(input, recipe->unit))
            words_add_printf(words, "./%s", server_path(bundle, input));
}

static char *arguments_of(const Bundle *bundle, const Recipe *recipe)
{
    g_autoptr(GPtrArray) words = words_new();
    const Target *target = &recipe->target;
    if (!bundle->is_program) {
        g_ptr_array_add(words, target_gencode(target));
        words_add_all(words, (char *[]){"-Xptxas=-v", "-Xfatbin=-compress=false", NULL});
    } else if (recipe->arch_origin <= ARCH_FROM_SETTINGS) {
        /* A guess from this machine says nothing of the server's GPU. */
        words_add_printf(words, "-arch=sm_%s", target->sass);
    }
    add_flags(words, bundle, recipe);
    return words_to_shell(words);
}

static json_t *json_source(const Bundle *bundle, const Recipe *recipe)
{
    const char *unit = bundle->paths->pdata[0];
    g_autofree char *appendix = recipe_appendix(recipe);
    g_autoptr(GString) text = g_string_new(bytes_text(g_hash_table_lookup(bundle->content, unit)));
    if (bundle->is_wrapped)
        g_string_printf(text, "#include \"%s\"\n", server_path(bundle, unit));
    if (*appendix || !text->len)
        g_string_append_printf(text, "\n#line 1 \"" INSTANTIATION_FILE "\"\n%s", appendix);
    return json_text(text->str);
}

json_t *bundle_send(const Bundle *bundle, const Recipe *recipe, json_t *execution,
                    GCancellable *cancel, GError **error)
{
    json_t *files = json_array(),
           *filters = json_pack("{sb sb}", "execute", execution != NULL, "dontMaskFilenames", true);
    for (unsigned i = !bundle->is_wrapped; i < bundle->paths->len; i++) {
        const char *path = bundle->paths->pdata[i];
        json_array_append_new(
            files,
            json_pack("{so so}", "filename", json_text(server_path(bundle, path)), "contents",
                      json_text(bytes_text(g_hash_table_lookup(bundle->content, path)))));
    }
    for (const char *const *name = WORDS("binary", "commentOnly", "demangle", "directives",
                                         "labels", "libraryCode", "trim");
         *name; name++)
        json_object_set_new(filters, *name, json_false());
    g_autofree char *arguments = arguments_of(bundle, recipe);
    g_autoptr(json_t) request =
        json_pack("{so ss sb so s{so so s{sb} so}}", "source", json_source(bundle, recipe), "lang",
                  "cuda", "allowStoreCodeDebug", false, "files", files, "options", "userArguments",
                  json_text(arguments), "filters", filters, "compilerOptions", "executorRequest",
                  execution != NULL, "executeParameters", execution ? execution : json_object());
    return server_compile(recipe->server, request, cancel, error);
}
