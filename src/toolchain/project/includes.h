/* The headers that a file may ask for, found without preprocessing it. */
#pragma once

#include "base/idioms.h"

typedef struct {
    char *name;
    bool is_quoted; /* looked for beside the file first */
    bool is_next;   /* #include_next */
    bool is_query;  /* __has_include or #embed, which leave no trace of the name in the output */
} Include;

/* The text with each line that ends in a backslash joined to the next. */
char *without_splices(GBytes *content);
/* An array of Include: every literal name in an #include, #embed or __has_include, even where it is
 * commented out or skipped by a condition. */
GArray *includes_scan(GBytes *content);
/* The same, and one with a NULL name for each place where a macro makes the name. */
GArray *includes_scan_all(GBytes *content);
/* The words of a text that a macro could turn into a header's name. */
GPtrArray *includes_guess(GBytes *content);

/* Follows #include lines from file to file along a search path. */
typedef struct {
    /* Called once for each path that is tried; returns whether a file is there. To have the file's
     * own headers followed, it hands over an array of Include. */
    bool (*visit)(const char *path, GArray **includes, void *data);
    /* Optional: called for a name that is found nowhere. */
    void (*miss)(const char *name, void *data);
    void *data;
    const GPtrArray *folders; /* the search path, or NULL */
    bool tries_every_folder;  /* and not only up to the first that has the header */
    bool keeps_spelling;      /* ".." stays in paths, and absolute names are passed over */
    bool is_stopped;          /* set by a visitor: no more is visited */

    GHashTable *tried; /* path -> whether a file is there */
    GQueue pending;    /* the files whose headers are yet to be looked for */
} IncludeWalk;

void include_walk_clear(IncludeWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IncludeWalk, include_walk_clear)

/* Visits one path, and returns whether a file is there. */
bool include_walk_file(IncludeWalk *walk, const char *path);
/* Looks for a header in `beside` (NULL for a name in angle brackets), then on the search path. */
void include_walk_header(IncludeWalk *walk, const char *name, const char *beside);
/* Follows the files visited so far, breadth first. More may be added afterwards. */
void include_walk_follow(IncludeWalk *walk);
