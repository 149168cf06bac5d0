#include "pipeline/preprocess/dependency_scan.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "pipeline/preprocess/searchpath.h"

#include <string.h>
#include <time.h>

struct DependencyScan {
    Tree *tree;
    gint64 began_at;
    GHashTable *stamps_before;

    const Preprocessed *run;
    Inputs *inputs;
    GHashTable *recorded; /* path -> 1 + its index in inputs */
};

static void note_stamp(DependencyScan *scan, const char *path)
{
    g_hash_table_insert(scan->stamps_before, g_strdup(path), tree_stamp(scan->tree, path, NULL));
}

DependencyScan *dependency_scan_begin(Tree *tree, const char *unit, const Inputs *earlier)
{
    /* The clock that file times come from. */
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    DependencyScan *scan = g_new(DependencyScan, 1);
    *scan = (DependencyScan){
        .tree = tree,
        .began_at = now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000,
        .stamps_before = string_table_new(g_free),
        .recorded = g_hash_table_new(g_str_hash, g_str_equal),
    };
    note_stamp(scan, unit);
    for (unsigned i = 0; earlier && i < earlier->all->len; i++)
        if (input_is_watched(inputs_at(earlier, i)) && inputs_at(earlier, i)->stamp)
            note_stamp(scan, inputs_at(earlier, i)->path);
    return scan;
}

void dependency_scan_free(DependencyScan *scan)
{
    g_hash_table_unref(scan->stamps_before);
    g_hash_table_unref(scan->recorded);
    g_free(scan);
}

static const Input *record(DependencyScan *scan, const char *path, InputKind kind, GBytes **content)
{
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(scan->recorded, path));
    if (!number) {
        g_autoptr(GBytes) read = inputs_add(scan->inputs, scan->tree, path, kind);
        number = scan->inputs->all->len;
        g_hash_table_insert(scan->recorded, inputs_at(scan->inputs, number - 1)->path,
                            GUINT_TO_POINTER(number));
        if (content)
            *content = g_steal_pointer(&read);
    }
    return inputs_at(scan->inputs, number - 1);
}

/* Whether the header is there. Where a folder on the way is missing, that alone is recorded. */
static bool probe(DependencyScan *scan, const char *folder, const char *name)
{
    InputKind kind = search_path_in_toolchain(scan->run, folder) ? INPUT_SYSTEM_PROBE : INPUT_PROBE;
    for (const char *end = strchrnul(name, '/');; end = strchrnul(end + 1, '/')) {
        g_autofree char *part = g_strndup(name, end - name);
        g_autofree char *path = g_build_filename(folder, part, NULL);
        const char *stamp = record(scan, path, kind, NULL)->stamp;
        if (!stamp || !*end)
            return stamp && !g_str_equal(stamp, FOLDER_STAMP);
    }
}

static void probe_search(const char *includer_folder, const Include *include, void *data)
{
    DependencyScan *scan = data;
    if (!include->name)
        return;
    if (g_path_is_absolute(include->name)) {
        if (!search_path_in_toolchain(scan->run, include->name))
            probe(scan, "/", include->name + 1);
        return;
    }
    if (include->is_quoted && probe(scan, includer_folder, include->name) && !include->is_next)
        return;
    const GPtrArray *folders = scan->run->folders;
    for (unsigned i = include->is_quoted ? 0 : scan->run->quote_folders; i < folders->len; i++)
        if (probe(scan, folders->pdata[i], include->name) && !include->is_next)
            return;
}

/* For headers whose #include was not seen: in a system header, or named by a macro. */
static void probe_earlier_places(DependencyScan *scan, const Entered *entered)
{
    const GPtrArray *folders = scan->run->folders;
    for (unsigned i = 0; i < folders->len; i++) {
        const char *name = path_below(entered->path, folders->pdata[i]);
        if (!name || !*name)
            continue;
        if (!search_path_in_toolchain(scan->run, entered->includer_folder))
            probe(scan, entered->includer_folder, name);
        for (unsigned earlier = 0; earlier < i; earlier++)
            probe(scan, folders->pdata[earlier], name);
    }
}

static bool is_unchanged(const DependencyScan *scan, const char *path)
{
    gint64 changed_at = 0;
    g_autofree char *stamp = tree_stamp(scan->tree, path, &changed_at);
    void *before;
    if (g_hash_table_lookup_extended(scan->stamps_before, path, NULL, &before))
        return g_strcmp0(before, stamp) == 0;
    return changed_at < scan->began_at;
}

static bool reads_the_clock(const char *text)
{
    return strstr(text, "__TIME") || strstr(text, "__DATE__");
}

/* Whether a word of the command can bring in files that leave no line marker, or hide markers. */
static bool has_unseen_inputs(const char *word)
{
    static const char pattern[] = "^(-P|-wrapper|-Xpreprocessor|-Xclang|-remap|-I-)$|-specs|"
                                  "^(@|-B|--config|-Wp,|-fplugin|-fpch|-fmodule|-ivfsoverlay)|"
                                  "^(--include|--imacros|-include.|-imacros.)";
    return g_regex_match_simple(pattern, word, G_REGEX_RAW, 0) || reads_the_clock(word);
}

static void record_entered(DependencyScan *scan)
{
    const GArray *all = scan->run->entered;
    for (unsigned i = 0; i < all->len; i++) {
        const Entered *entered = &g_array_index(all, Entered, i);
        if (i > 0 && search_path_in_toolchain(scan->run, entered->path))
            continue;
        g_autoptr(GBytes) content = NULL;
        const Input *input = record(scan, entered->path,
                                    entered->is_system ? INPUT_LIBRARY : INPUT_PROJECT, &content);
        /* It may have been removed since. */
        g_autofree char *text = content ? without_splices(content) : g_strdup("");
        scan->inputs->is_incomplete |= !input->stamp || reads_the_clock(text);
    }
    FOR_EACH_VALUE(const Entered, entered, all) {
        const Input *input = record(scan, entered->path, INPUT_SYSTEM, NULL);
        if (input->kind != INPUT_SYSTEM)
            continue;
        /* The stamp may be that of a later version than the run read. */
        gint64 changed_at = 0;
        g_free(file_stamp(input->path, &changed_at));
        scan->inputs->is_incomplete |= changed_at >= scan->began_at;
    }
}

/* False if a link has been moved since the run. */
static bool record_command(DependencyScan *scan, const Recipe *recipe, const Plan *plan)
{
    bool is_steady = true;
    for (unsigned i = 0; plan->preprocess[i]; i++) {
        const char *word = scan->run->command[i];
        scan->inputs->is_incomplete |= has_unseen_inputs(word);
        g_autofree char *folder = NULL;
        g_free(search_path_value(recipe, plan, scan->tree, i, &folder));
        if (!folder)
            continue;
        inputs_add(scan->inputs, scan->tree, folder, INPUT_LINK);
        g_autofree char *now = search_path_value(recipe, plan, scan->tree, i, NULL);
        is_steady &= g_str_equal(now, word);
        /* clang takes a precompiled header in place of a forced one. */
        for (const char *const *end = WORDS(".gch", ".pch");
             recipe->front_end->takes_precompiled_headers && *end; end++) {
            g_autofree char *path = g_strconcat(word, *end, NULL);
            if (g_path_is_absolute(path) && record(scan, path, INPUT_STAMPED, NULL)->stamp)
                scan->inputs->is_incomplete = true;
        }
    }
    return is_steady;
}

/* With #pragma once, gcc takes two files for one if their contents and their times agree. */
static bool has_twin_headers(const DependencyScan *scan)
{
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    FOR_EACH_VALUE(const Input, input, scan->inputs->all) {
        g_autoptr(GBytes) content = input->hash ? tree_read(scan->tree, input->path, NULL) : NULL;
        if (!strstr(bytes_text(content), "once"))
            continue;
        g_autofree char *real = tree_resolve(scan->tree, input->path);
        const char *twin = g_hash_table_lookup(seen, content);
        if (twin && !g_str_equal(twin, real))
            return true;
        g_hash_table_insert(seen, g_steal_pointer(&content), g_steal_pointer(&real));
    }
    return false;
}

Inputs *dependency_scan_finish(DependencyScan *scan, const Recipe *recipe, const Plan *plan,
                               const Preprocessed *run, bool *is_steady)
{
    scan->run = run;
    scan->inputs = inputs_new();
    record_entered(scan);
    FOR_EACH(const char, program, plan->programs)
        record(scan, program, INPUT_SYSTEM, NULL);
    FOR_EACH(const char, path, recipe->settings)
        record(scan, path, INPUT_STAMPED, NULL);
    *is_steady = record_command(scan, recipe, plan);

    for (unsigned i = 0; i < run->absent_folders->len; i++)
        probe(scan, run->absent_folders->pdata[i], "");
    for (unsigned i = 1; i < run->entered->len; i++)
        probe_earlier_places(scan, &g_array_index(run->entered, Entered, i));
    bool knows_all_names = search_path_each_lookup(run, scan->tree, probe_search, scan);
    scan->inputs->is_incomplete |= !knows_all_names || has_twin_headers(scan);

    /* A header that appeared since the run is recorded as present although the run missed it. */
    FOR_EACH_VALUE(const Input, input, scan->inputs->all)
        if (input->kind < INPUT_SYSTEM || (input->kind == INPUT_PROBE && input->stamp))
            *is_steady = *is_steady && is_unchanged(scan, input->path);
    return scan->inputs;
}
