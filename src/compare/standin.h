/* The working tree with other text in the place of one file, as git difftool hands it over. */
#pragma once

#include "base/tree.h"

typedef struct {
    Tree tree;
    char *path;
    GBytes *content;
} StandIn;

/* `source` has the text; /dev/null stands for none. */
StandIn *stand_in_new(const char *path, const char *source, const char *name, GError **error);
void stand_in_free(StandIn *stand_in);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StandIn, stand_in_free)
