/* Which of a unit's declarations one kernel can need, judged by names alone: a declaration is
 * needed if something needed mentions its name. Most of a header is not, and the compiler would
 * spend longer on that than on the kernel. */
#pragma once

#include "pipeline/alone/outline.h"

typedef enum {
    NEED_NOTHING,
    NEED_NAME, /* an overload that cannot be chosen, but whose name something mentions */
    NEED_ALL,
} Need;

typedef struct {
    Need *needs;   /* by index in the outline; a member goes with its class, and is not marked */
    unsigned last; /* nothing after this one is needed */
} Needed;

/* `kernel` is the index of its definition. The symbol names its template arguments. */
Needed needed_find(const Outline *outline, unsigned kernel, const char *symbol);
/* What all the declarations outside system headers need, host code too. There must be some. */
Needed needed_by_user(const Outline *outline);
void needed_clear(Needed *needed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Needed, needed_clear)
