/* A tree with other text in the place of some files. */
#pragma once

#include "base/tree.h"

typedef struct {
    Tree tree;
    Tree *base;        /* borrowed; NULL for the disk */
    GHashTable *files; /* GBytes, by a path without links */
    char *generated;   /* optional: a folder whose files the base is taken to have as they are */
} Overlay;

/* Copies the root and the name. */
Overlay *overlay_new(Tree *base, const char *root, const char *name);
void overlay_free(Overlay *overlay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Overlay, overlay_free)

void overlay_add(Overlay *overlay, const char *path, GBytes *content);
