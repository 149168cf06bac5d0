/* Which kernels an edit has changed, if it has changed nothing else in the PTX. */
#pragma once

#include "base/idioms.h"

typedef struct {
    GPtrArray *entries;  /* symbols */
    GArray *moved_lines; /* uint32_t: the new number of each old line that is unchanged, else 0 */
    bool has_common_shared; /* the module declares shared memory outside its kernels */
} PtxChanges;

void ptx_changes_clear(PtxChanges *changes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PtxChanges, ptx_changes_clear)

/* What .loc lines say is ignored. False if the rest of the module differs, if a changed kernel is
 * tied to others by a function or by static shared memory, or if most of the text has changed. */
bool ptx_changes_find(GBytes *before, GBytes *after, PtxChanges *changes);
