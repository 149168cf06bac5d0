#include "toolchain/project/unit.h"

#include "base/path.h"
#include "base/walk.h"
#include "base/words.h"
#include "toolchain/filetype.h"
#include "toolchain/flags/flag.h"
#include "toolchain/project/includers.h"

void unit_clear(Unit *unit)
{
    g_clear_pointer(&unit->path, g_free);
    g_clear_pointer(&unit->choices, g_ptr_array_unref);
    g_clear_pointer(&unit->database, g_free);
    g_clear_pointer(&unit->entries, g_ptr_array_unref);
}

typedef struct {
    Snapshot *snapshot;
    GPtrArray *paths; /* the nearest first */
} Databases;

/* A committed database knows a file by the name that it had then. */
static GPtrArray *entries_for(const Database *database, const char *file, GError **error)
{
    g_autoptr(GPtrArray) entries = database_entries(database, file, error);
    if (!entries || entries->len || !file)
        return g_steal_pointer(&entries);
    g_autofree char *former = snapshot_former_name(database->snapshot, file);
    return former ? database_entries(database, former, error) : g_steal_pointer(&entries);
}

/* From the first database that has any: for one file, or with NULL for all. */
static bool read_entries(Unit *unit, const Databases *databases, const char *file, GError **error)
{
    g_clear_pointer(&unit->entries, g_ptr_array_unref);
    g_clear_pointer(&unit->database, g_free);
    for (unsigned i = 0; i < databases->paths->len && !unit->entries; i++) {
        g_autoptr(Database) database =
            database_open(databases->paths->pdata[i], databases->snapshot, error);
        g_autoptr(GPtrArray) entries = database ? entries_for(database, file, error) : NULL;
        if (!entries)
            return false;
        if (entries->len) {
            unit->entries = g_steal_pointer(&entries);
            unit->database = g_strdup(databases->paths->pdata[i]);
        }
    }
    return true;
}

static bool is_cancelled(GError **error)
{
    return g_cancellable_set_error_if_cancelled(g_cancellable_get_current(), error);
}

static bool find_includers(Unit *unit, const Request *request, const Project *project,
                           const Databases *databases, GError **error)
{
    /* Past the snapshot: the flag files of other units are none of this one's settings. */
    Tree *tree = databases->snapshot->source;
    g_autoptr(Includers) includers = includers_new(request->file);
    if (!read_entries(unit, databases, NULL, error))
        return false;
    for (unsigned i = 0; unit->entries && i < unit->entries->len; i++) {
        const Entry *entry = unit->entries->pdata[i];
        if (is_cancelled(error))
            return false;
        FlagFiles files = {.directory = entry->directory, .tree = tree};
        if (!includers_reach(includers, entry->file, entry->flags, &files))
            continue;
        g_autofree char *path = path_resolve_folders(entry->file, NULL);
        words_add_once(unit->choices, path);
    }
    if (unit->choices->len)
        return true;

    g_autoptr(GPtrArray) flags = words_new();
    const struct {
        char **words;
        const char *directory;
    } groups[] = {
        {request->settings_flags, NULL}, {project->flags, project->folder}, {request->flags, NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        g_autoptr(GPtrArray) folders = flags_folders(
            groups[i].words, &(FlagFiles){.directory = groups[i].directory, .tree = tree});
        for (unsigned j = 0; j < folders->len; j++)
            words_add_printf(flags, "-I%s", (char *)folders->pdata[j]);
    }
    g_auto(GStrv) words = words_to_strv(flags);
    g_autofree char *root = project_root(request->file);
    g_autoptr(GPtrArray) sources = walk_files(root, is_unit_name, g_cancellable_get_current());
    for (unsigned i = 0; i < sources->len; i++) {
        if (is_cancelled(error))
            return false;
        g_autofree char *path = g_build_filename(root, sources->pdata[i], NULL);
        if (includers_reach(includers, path, words, &(FlagFiles){.tree = tree}))
            words_add(unit->choices, path);
    }
    return !is_cancelled(error);
}

/* A file that the build does not know is likely to need what its nearest neighbour needs. */
static bool borrow_entries(Unit *unit, const Databases *databases, GError **error)
{
    if (!read_entries(unit, databases, NULL, error))
        return false;
    const Entry *nearest = NULL;
    for (unsigned i = 0; unit->entries && i < unit->entries->len; i++) {
        const Entry *entry = unit->entries->pdata[i];
        if (!nearest ||
            common_length(entry->file, unit->path) > common_length(nearest->file, unit->path))
            nearest = entry;
    }
    for (unsigned i = unit->entries ? unit->entries->len : 0; i-- > 0;)
        if (unit->entries->pdata[i] != nearest)
            g_ptr_array_remove_index(unit->entries, i);
    unit->is_borrowed = nearest != NULL;
    return true;
}

bool unit_find(const Request *request, const Project *project, Snapshot *snapshot, Unit *unit,
               GError **error)
{
    const char *named = request->database ? request->database : project->database;
    g_autoptr(GPtrArray) paths =
        request->no_database ? words_new() : database_find(request->file, named, snapshot, error);
    const Databases *databases = &(Databases){.snapshot = snapshot, .paths = paths};
    unit->choices = words_new();
    if (!paths ||
        !read_entries(unit, databases, request->unit ? request->unit : request->file, error))
        return false;
    if (request->unit || unit->entries || !is_header_name(request->file)) {
        unit->path = g_strdup(request->unit ? request->unit : request->file);
    } else {
        if (!find_includers(unit, request, project, databases, error))
            return false;
        if (unit->choices->len > 1)
            return true;
        unit->path = g_strdup(unit->choices->len ? unit->choices->pdata[0] : request->file);
        if (!read_entries(unit, databases, unit->path, error))
            return false;
    }
    return unit->entries || borrow_entries(unit, databases, error);
}
