/* Which sources can include a certain kind of file, judged by their #include lines alone. What is
 * learnt of one source speeds up the next. */
#pragma once

#include "base/tree.h"

/* Asked once for each place where a header is looked for. `content` is NULL if none is there. */
typedef bool (*IsWanted)(const char *path, GBytes *content, void *data);

typedef struct {
    Tree *tree;
    IsWanted is_wanted;
    void *data;
    bool tries_every_folder; /* as in an IncludeWalk */

    GHashTable *places; /* by path */
    GHashTable *barren; /* by search path: the places that are known to lead to nothing wanted */
} IncludeSearch;

void include_search_clear(IncludeSearch *search);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IncludeSearch, include_search_clear)

/* `names` are absolute, or found along the search path. */
bool include_search_reaches(IncludeSearch *search, const char *const *names,
                            const GPtrArray *folders);
