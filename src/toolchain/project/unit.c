#include "toolchain/project/unit.h"

#include "base/file.h"
#include "base/path.h"
#include "base/walk.h"
#include "base/words.h"
#include "toolchain/filetype.h"
#include "toolchain/flags/flag.h"
#include "toolchain/project/reach.h"

#include <string.h>

void unit_clear(Unit *unit)
{
    g_clear_pointer(&unit->path, g_free);
    g_clear_pointer(&unit->choices, g_ptr_array_unref);
    g_clear_pointer(&unit->databases, g_ptr_array_unref);
    g_clear_pointer(&unit->entries, g_ptr_array_unref);
}

/* From the first database that has any: for one file, or with NULL for all. */
static bool read_entries(Unit *unit, const char *file, GError **error)
{
    g_clear_pointer(&unit->entries, g_ptr_array_unref);
    unit->database = NULL;
    FOR_EACH(const char, database, unit->databases) {
        g_autoptr(GPtrArray) entries = database_entries(database, unit->snapshot, file, error);
        /* A committed database knows a file by the name that it had then. */
        g_autofree char *former =
            entries && !entries->len && file ? snapshot_former_name(unit->snapshot, file) : NULL;
        if (former) {
            g_ptr_array_unref(entries);
            entries = database_entries(database, unit->snapshot, former, error);
        }
        if (!entries)
            return false;
        if (entries->len) {
            unit->entries = g_steal_pointer(&entries);
            unit->database = database;
            break;
        }
    }
    return true;
}

static bool is_header(const char *path, GBytes *content, void *real_header)
{
    bool is_namesake = content && g_str_equal(path_name(path), path_name(real_header));
    g_autofree char *real = is_namesake ? path_resolve(path, NULL) : NULL;
    return g_strcmp0(real, real_header) == 0;
}

static bool is_cancelled(GError **error)
{
    return g_cancellable_set_error_if_cancelled(g_cancellable_get_current(), error);
}

static bool find_includers(Unit *unit, const Request *request, const Project *project,
                           GError **error)
{
    /* Past the snapshot: the flag files of other units are none of this one's settings. */
    Tree *tree = unit->snapshot->source;
    g_autofree char *header = path_resolve(request->file, NULL);
    g_auto(IncludeSearch) search = {.is_wanted = is_header, .data = header};
    if (!read_entries(unit, NULL, error))
        return false;
    for (unsigned i = 0; unit->entries && i < unit->entries->len; i++) {
        const Entry *entry = unit->entries->pdata[i];
        if (is_cancelled(error))
            return false;
        FlagFiles files = {.directory = entry->directory, .tree = tree};
        g_autoptr(GPtrArray) folders = flags_folders(entry->flags, &files);
        if (!include_search_reaches(&search, WORDS(entry->file), folders))
            continue;
        g_autofree char *path = path_resolve_folders(entry->file, NULL);
        words_add_once(unit->choices, path);
    }
    if (unit->choices->len)
        return true;

    g_autoptr(GPtrArray) search_path = words_new();
    const struct {
        char **words;
        const char *directory;
    } groups[] = {
        {request->settings_flags, NULL}, {project->flags, project->folder}, {request->flags, NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        g_autoptr(GPtrArray) folders = flags_folders(
            groups[i].words, &(FlagFiles){.directory = groups[i].directory, .tree = tree});
        words_extend(search_path, folders);
    }
    g_autofree char *root = project_root(request->file);
    g_autoptr(GPtrArray) sources = walk_files(root, is_unit_name, g_cancellable_get_current());
    for (unsigned i = 0; i < sources->len; i++) {
        if (is_cancelled(error))
            return false;
        g_autofree char *path = g_build_filename(root, sources->pdata[i], NULL);
        if (include_search_reaches(&search, WORDS(path), search_path))
            words_add(unit->choices, path);
    }
    return !is_cancelled(error);
}

/* A namesake is likeliest, then a name that begins like the header's, then a source that names the
 * header itself, then a neighbour. */
static size_t likeness(Tree *tree, const char *source, const char *header)
{
    const char *name = path_name(header);
    size_t stem = strcspn(name, ".");
    g_autoptr(GBytes) text = tree_read(tree, source, NULL);
    size_t rank = strstr(bytes_text(text), name) != NULL;
    if (common_length(path_name(source), name) >= stem)
        rank = 2 + (path_name(source)[stem] == '.');
    return rank * PATH_MAX + common_length(source, header);
}

static int likeliest_first(const void *left, const void *right, void *scores)
{
    size_t a = GPOINTER_TO_SIZE(g_hash_table_lookup(scores, *(char *const *)left));
    size_t b = GPOINTER_TO_SIZE(g_hash_table_lookup(scores, *(char *const *)right));
    return (a < b) - (a > b);
}

static void rank_choices(Unit *unit, const char *header)
{
    g_autoptr(GHashTable) scores = g_hash_table_new(NULL, NULL);
    FOR_EACH(char, source, unit->choices)
        g_hash_table_insert(scores, source,
                            GSIZE_TO_POINTER(likeness(unit->snapshot->source, source, header)));
    g_ptr_array_sort_with_data(unit->choices, likeliest_first, scores);
}

/* A file that the build does not know is likely to need what its nearest neighbour needs. */
static bool borrow_entries(Unit *unit, GError **error)
{
    if (!read_entries(unit, NULL, error))
        return false;
    if (!unit->entries)
        return true;
    const Entry *nearest = unit->entries->pdata[0];
    FOR_EACH(const Entry, entry, unit->entries)
        if (common_length(entry->file, unit->path) > common_length(nearest->file, unit->path))
            nearest = entry;
    for (unsigned i = unit->entries->len; i-- > 0;)
        if (unit->entries->pdata[i] != nearest)
            g_ptr_array_remove_index(unit->entries, i);
    unit->is_borrowed = true;
    return true;
}

static bool find_databases(const Request *request, const Project *project, Snapshot *snapshot,
                           Unit *unit, GError **error)
{
    const char *named = request->database ? request->database : project->database;
    unit->snapshot = snapshot;
    unit->databases =
        request->no_database ? words_new() : database_find(request->file, named, snapshot, error);
    return unit->databases != NULL;
}

bool unit_find_database(const Request *request, Snapshot *snapshot, bool for_all, Unit *unit,
                        GError **error)
{
    g_autoptr(Project) project = project_load(request->file, snapshot, error);
    if (!project || !find_databases(request, project, snapshot, unit, error))
        return false;
    if (!for_all && !read_entries(unit, request->unit ? request->unit : request->file, error))
        return false;
    return unit->entries || read_entries(unit, NULL, error);
}

bool unit_find(const Request *request, const Project *project, Snapshot *snapshot, Unit *unit,
               GError **error)
{
    unit->choices = words_new();
    if (!find_databases(request, project, snapshot, unit, error) ||
        !read_entries(unit, request->unit ? request->unit : request->file, error))
        return false;
    if (request->unit || unit->entries || !is_header_name(request->file)) {
        unit->path = g_strdup(request->unit ? request->unit : request->file);
    } else {
        if (!find_includers(unit, request, project, error))
            return false;
        rank_choices(unit, request->file);
        if (unit->choices->len > 1)
            return true;
        unit->path = g_strdup(unit->choices->len ? unit->choices->pdata[0] : request->file);
        if (!read_entries(unit, unit->path, error))
            return false;
    }
    return unit->entries || borrow_entries(unit, error);
}
