#include "compare/overlay_tree.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/path.h"
#include "toolchain/project/project.h"

static bool is_replaced(const Tree *tree, const char *path)
{
    g_autofree char *real = path_resolve(path, NULL);
    return g_str_equal(real, ((const OverlayTree *)tree)->path);
}

static char *stamp(Tree *tree, const char *path)
{
    return is_replaced(tree, path) ? g_strdup_printf("%" G_GINT64_MODIFIER "x",
                                                     hash_bytes(((OverlayTree *)tree)->content))
                                   : file_stamp(path, NULL);
}

static GBytes *read_file(Tree *tree, const char *path, GError **error)
{
    return is_replaced(tree, path) ? g_bytes_ref(((OverlayTree *)tree)->content)
                                   : file_read(path, SOURCE_SIZE_LIMIT, error);
}

static char *locate(Tree *tree G_GNUC_UNUSED, const char *path)
{
    return g_strdup(path);
}

OverlayTree *overlay_tree_new(const char *path, const char *source, const char *name,
                              GError **error)
{
    GBytes *content = g_str_equal(source, "/dev/null")
                          ? bytes_from_text("")
                          : file_read(source, SOURCE_SIZE_LIMIT, error);
    if (!content)
        return NULL;
    OverlayTree *overlay = g_new(OverlayTree, 1);
    *overlay = (OverlayTree){.tree = {.root = project_root(path),
                                      .name = g_strdup(name),
                                      .stamp = stamp,
                                      .read = read_file,
                                      .locate = locate},
                             .path = path_resolve(path, NULL),
                             .content = content};
    return overlay;
}

void overlay_tree_free(OverlayTree *overlay)
{
    g_free(overlay->tree.root);
    g_free(overlay->tree.name);
    g_free(overlay->path);
    g_bytes_unref(overlay->content);
    g_free(overlay);
}
