/* The working tree with other text in the place of one file, as git difftool hands it over. */
#pragma once

#include "base/tree.h"

typedef struct {
    Tree tree;
    char *path;
    GBytes *content;
} OverlayTree;

/* `source` has the text; /dev/null stands for none. */
OverlayTree *overlay_tree_new(const char *path, const char *source, const char *name,
                              GError **error);
void overlay_tree_free(OverlayTree *overlay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OverlayTree, overlay_tree_free)
