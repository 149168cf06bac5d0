#include "toolchain/project/snapshot.h"

#include "base/file.h"
#include "base/path.h"

static void place_free(void *pointer)
{
    Place *place = pointer;
    g_free(place->path);
    g_free(place->stamp);
    g_bytes_unref(place->content);
    g_free(place);
}

static Place *look_at(Snapshot *snapshot, const char *path, bool is_pattern)
{
    FOR_EACH(Place, place, snapshot->places)
        if (place->is_pattern == is_pattern && g_str_equal(place->path, path))
            return place;
    Place *place = g_new(Place, 1);
    *place = (Place){.path = g_strdup(path),
                     .stamp = is_pattern ? path_pattern_stamp(path) : file_stamp(path, NULL),
                     .is_pattern = is_pattern};
    g_ptr_array_add(snapshot->places, place);
    return place;
}

static char *stamp(Tree *tree, const char *path)
{
    Snapshot *snapshot = (Snapshot *)tree;
    const Place *place = look_at(snapshot, path, false);
    return snapshot->source ? tree_stamp(snapshot->source, path, NULL) : g_strdup(place->stamp);
}

bool snapshot_is_from_disk(Snapshot *snapshot, const char *path)
{
    g_autofree char *in_tree = stamp(&snapshot->tree, path);
    return g_strcmp0(in_tree, look_at(snapshot, path, false)->stamp) == 0;
}

static GBytes *read_once(Tree *tree, const char *path, GError **error)
{
    Snapshot *snapshot = (Snapshot *)tree;
    Place *place = look_at(snapshot, path, false);
    /* A database may be larger than any source. */
    if (!place->content && snapshot_is_from_disk(snapshot, path))
        place->content = file_read(path, PRODUCT_SIZE_LIMIT, error);
    else if (!place->content)
        place->content = tree_read(snapshot->source, path, error);
    return place->content ? g_bytes_ref(place->content) : NULL;
}

Snapshot *snapshot_new(Tree *source)
{
    Snapshot *snapshot = g_new(Snapshot, 1);
    *snapshot = (Snapshot){.tree = {.stamp = stamp, .read = read_once},
                           .source = source,
                           .places = g_ptr_array_new_with_free_func(place_free)};
    return snapshot;
}

void snapshot_free(Snapshot *snapshot)
{
    g_ptr_array_unref(snapshot->places);
    g_free(snapshot);
}

GPtrArray *snapshot_glob(Snapshot *snapshot, const char *folder, const char *pattern)
{
    g_autofree char *whole = path_pattern(folder, pattern);
    look_at(snapshot, whole, true);
    return path_glob(folder, pattern);
}

char *snapshot_former_name(Snapshot *snapshot, const char *path)
{
    Tree *source = snapshot->source;
    g_autofree char *located = source ? source->locate(source, path) : NULL;
    return g_strcmp0(located, path) == 0 ? NULL : g_steal_pointer(&located);
}
