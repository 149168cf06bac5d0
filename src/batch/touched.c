#include "batch/touched.h"

#include "base/digest.h"
#include "base/path.h"
#include "base/words.h"
#include "toolchain/command.h"
#include "toolchain/project/includes.h"

#include <string.h>

static bool has_computed_name(GBytes *content)
{
    g_autoptr(GArray) includes = includes_scan_all(content);
    FOR_EACH_VALUE(const Include, include, includes)
        if (!include->name)
            return true;
    return false;
}

/* While no file on the way differs, both sides take the same way, so one is walked. */
static bool may_differ(const char *path, GBytes *content, void *data)
{
    const Change *change = data;
    bool is_shared = true;
    for (int side = OLD; side <= NEW; side++)
        is_shared &= !change->trees[side] || !path_below(path, change->trees[side]->root);
    if (content && !is_shared && has_computed_name(content))
        return true;
    g_autoptr(GBytes) before = tree_read(change->trees[OLD], path, NULL);
    return before && content ? !g_bytes_equal(before, content) : before != content;
}

void change_init(Change *change)
{
    change->search = (IncludeSearch){.tree = change->trees[NEW],
                                     .is_wanted = may_differ,
                                     .data = change,
                                     .tries_every_folder = true};
    change->shadowing = string_table_new(NULL);
    change->same_settings = string_table_new(NULL);
}

void change_clear(Change *change)
{
    include_search_clear(&change->search);
    g_hash_table_unref(change->shadowing);
    g_hash_table_unref(change->same_settings);
}

static bool is_system_name(const Recipe *recipe, const char *name)
{
    g_autofree char *toolkit = toolkit_root(recipe->toolkit);
    g_autoptr(GPtrArray) folders = path_glob("/usr/include/c++", "*");
    words_add(folders, "/usr/include");
    words_add_printf(folders, "%s/include", toolkit);
    words_add_printf(folders, "%s/include/cccl", toolkit);
    FOR_EACH(const char, folder, folders) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

/* System headers are not walked, so what they include from the project would go unseen. */
static bool hides_system_header(Change *change, const Recipe *recipe, const char *folder)
{
    void *known;
    if (g_hash_table_lookup_extended(change->shadowing, folder, NULL, &known))
        return known != NULL;
    bool hides = false;
    for (int side = OLD; side <= NEW; side++) {
        g_autoptr(GPtrArray) names = tree_list(change->trees[side], folder);
        FOR_EACH(const char, name, names)
            hides |= is_system_name(recipe, name);
    }
    g_hash_table_insert(change->shadowing, g_strdup(folder), GINT_TO_POINTER(hides));
    return hides;
}

/* Another way to name a header or a folder of them than -I, -isystem and -include. */
static bool has_obscure_flag(const Recipe *recipe)
{
    FOR_EACH(const Flag, flag, recipe->flags.all) {
        if (flag->traits & TRAIT_HEADER_FOLDER || flag_is(flag, "-include"))
            continue;
        for (char **word = flag->arguments ? flag->arguments : flag->words; *word; word++)
            if (g_regex_match_simple("^-(-?[iI]|Wp,|-sysroot)|\\.(cu)?h(pp)?\\b", *word,
                                     G_REGEX_RAW, 0))
                return true;
    }
    return false;
}

/* Only the project's: nothing in the others can differ. */
static GPtrArray *find_search_path(const Change *change, const Recipe *recipe)
{
    g_auto(GStrv) words = words_to_strv(recipe->flags.words);
    g_autoptr(GPtrArray) all = flags_folders(words, &(FlagFiles){.directory = recipe->directory});
    for (const char *const *name = WORDS("CPATH", "CPLUS_INCLUDE_PATH"); *name; name++) {
        g_autoptr(GPtrArray) more = path_list_split(g_getenv(*name));
        words_extend(all, more);
    }
    g_autofree char *toolkit = toolkit_root(recipe->toolkit);
    g_autofree char *real_toolkit = path_resolve(toolkit, NULL);
    const Tree *tree = change->trees[OLD];
    GPtrArray *folders = words_new();
    FOR_EACH(const char, folder, all) {
        g_autofree char *real = path_resolve(folder, NULL);
        bool is_installed = path_below(real, real_toolkit) || path_below(real, "/usr");
        if (!is_installed || path_below(real, tree->root))
            words_add(folders, folder);
    }
    return folders;
}

static bool reads_changed_file(Change *change, const Recipe *recipe)
{
    if (has_obscure_flag(recipe))
        return true;
    g_autoptr(GPtrArray) folders = find_search_path(change, recipe);
    FOR_EACH(const char, folder, folders) {
        g_autofree char *real = path_resolve(folder, NULL);
        if (path_below(real, change->trees[OLD]->root) && hides_system_header(change, recipe, real))
            return true;
    }
    g_autoptr(GPtrArray) names = words_new();
    words_add(names, recipe->unit);
    FOR_EACH(const Flag, flag, recipe->flags.all) {
        g_auto(GStrv) headers = g_strsplit(flag_is(flag, "-include") ? flag->value : "", ",", -1);
        for (char **header = headers; *header; header++) {
            words_add(names, *header);
            g_ptr_array_add(names, path_absolute(*header, recipe->directory));
        }
    }
    g_auto(GStrv) starts = words_to_strv(names);
    return include_search_reaches(&change->search, (const char *const *)starts, folders);
}

static char *describe(const Recipe *recipe)
{
    g_autoptr(Digest) digest = digest_new();
    recipe_digest(recipe, digest);
    FOR_EACH_VALUE(const Target, target, recipe->flags.targets)
        digest_add_text(digest, target->sass);
    digest_add(digest, &recipe->entries->len, sizeof recipe->entries->len);
    return digest_hex(digest);
}

static bool has_same_settings(Change *change, const Recipe *recipe)
{
    FOR_EACH(const char, path, recipe->settings) {
        if (g_hash_table_contains(change->same_settings, path))
            continue;
        g_autofree char *before = tree_stamp(change->trees[OLD], path, NULL);
        g_autofree char *after = tree_stamp(change->trees[NEW], path, NULL);
        if (g_strcmp0(before, after) != 0)
            return false;
        g_hash_table_add(change->same_settings, g_strdup(path));
    }
    return true;
}

/* NULL unless it is compiled here. */
static Recipe *recipe_of(const Change *change, int side, const char *file, unsigned entry,
                         GCancellable *cancel)
{
    g_autoptr(Request) request = request_copy(change->requests[side]);
    set_string(&request->file, file);
    if (entry > 1)
        take_string(&request->entry, g_strdup_printf("%u", entry));
    g_autoptr(Recipe) recipe = recipe_new(request, change->trees[side], cancel, NULL);
    if (!recipe || !recipe->front_end->plan)
        return NULL;
    return g_steal_pointer(&recipe);
}

/* `entry` counts from 1. `count` receives how many the database has. */
static Touch touches_entry(Change *change, const char *file, unsigned entry, unsigned *count,
                           GCancellable *cancel)
{
    g_autoptr(Recipe) recipe = recipe_of(change, NEW, file, entry, cancel);
    if (!recipe || reads_changed_file(change, recipe))
        return TOUCHED;
    *count = change->requests[NEW]->entry ? 1 : recipe->entries->len;
    if (change->has_other_options || !has_same_settings(change, recipe)) {
        g_autoptr(Recipe) former = recipe_of(change, OLD, file, entry, cancel);
        g_autofree char *before = former ? describe(former) : NULL;
        g_autofree char *after = describe(recipe);
        if (g_strcmp0(before, after) != 0)
            return TOUCHED;
    }
    return recipe->flags.relocatable ? TOUCHED_IF_ANY_IS : UNTOUCHED;
}

Touch change_touches(Change *change, const char *file, GCancellable *cancel)
{

    Touch result = UNTOUCHED;
    for (unsigned entry = 1, count = 1; entry <= count; entry++) {
        Touch touch = touches_entry(change, file, entry, &count, cancel);
        if (touch == TOUCHED)
            return TOUCHED;
        result = MAX(result, touch);
    }
    return result;
}
