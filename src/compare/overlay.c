#include "compare/overlay.h"

#include "base/digest.h"
#include "base/path.h"
#include "base/words.h"

static GBytes *find(const Overlay *overlay, const char *path)
{
    if (!g_hash_table_size(overlay->files))
        return NULL;
    g_autofree char *real = path_resolve(path, NULL);
    return g_hash_table_lookup(overlay->files, real);
}

static char *stamp(Tree *tree, const char *path)
{
    const Overlay *overlay = (Overlay *)tree;
    GBytes *content = find(overlay, path);
    if (content)
        return g_strdup_printf("%" G_GINT64_MODIFIER "x", hash_bytes(content));
    return tree_stamp(overlay->base, path, NULL);
}

static GBytes *read_file(Tree *tree, const char *path, GError **error)
{
    const Overlay *overlay = (Overlay *)tree;
    GBytes *content = find(overlay, path);
    return content ? g_bytes_ref(content) : tree_read(overlay->base, path, error);
}

static char *locate(Tree *tree, const char *path)
{
    const Overlay *overlay = (Overlay *)tree;
    bool is_generated =
        overlay->generated && path_below(path, overlay->generated) && tree_has_file(tree, path);
    if (is_generated || !overlay->base)
        return g_strdup(path);
    return overlay->base->locate(overlay->base, path);
}

static char *resolve(Tree *tree, const char *path)
{
    return tree_resolve(((Overlay *)tree)->base, path);
}

static void list(Tree *tree, const char *folder, GPtrArray *names)
{
    const Overlay *overlay = (Overlay *)tree;
    if (overlay->base && overlay->base->list)
        overlay->base->list(overlay->base, folder, names);
    GHashTableIter each;
    g_hash_table_iter_init(&each, overlay->files);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);)
        if (path_below(path, folder) == path_name(path))
            words_add(names, path_name(path));
}

static bool copy(Tree *tree, const char *folder, GCancellable *cancel, GError **error)
{
    Tree *base = ((Overlay *)tree)->base;
    return base->copy(base, folder, cancel, error);
}

Overlay *overlay_new(Tree *base, const char *root, const char *name)
{
    Overlay *overlay = g_new(Overlay, 1);
    *overlay = (Overlay){.tree = {.root = g_strdup(root),
                                  .name = g_strdup(name),
                                  .stamp = stamp,
                                  .read = read_file,
                                  .locate = locate,
                                  .resolve = resolve,
                                  .list = list,
                                  .copy = base && base->copy ? copy : NULL},
                         .base = base,
                         .files = string_table_new((GDestroyNotify)g_bytes_unref)};
    return overlay;
}

void overlay_free(Overlay *overlay)
{
    if (!overlay)
        return;
    g_free(overlay->tree.root);
    g_free(overlay->tree.name);
    g_hash_table_unref(overlay->files);
    g_free(overlay->generated);
    g_free(overlay);
}

void overlay_add(Overlay *overlay, const char *path, GBytes *content)
{
    g_hash_table_insert(overlay->files, path_resolve(path, NULL), g_bytes_ref(content));
}
