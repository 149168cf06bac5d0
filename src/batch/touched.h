/* Whether a change can reach a unit, judged by #include lines and flags. In doubt it can. */
#pragma once

#include "compare/target.h"
#include "toolchain/project/reach.h"

typedef struct {
    Tree *trees[SIDE_COUNT]; /* the old one is never the disk */
    const Request *requests[SIDE_COUNT];
    bool has_other_options; /* the requests differ */

    GHashTable *same_settings;
    IncludeSearch search;
    GHashTable *shadowing; /* by a folder of the search path: whether it hides a system header */
} Change;

/* Once the first three members are filled in. */
void change_init(Change *change);
void change_clear(Change *change);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Change, change_clear)

typedef enum {
    UNTOUCHED,
    TOUCHED,
    TOUCHED_IF_ANY_IS, /* it is linked with other units, whose code counts too */
} Touch;

Touch change_touches(Change *change, const char *file, GCancellable *cancel);
