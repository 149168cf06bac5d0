/* Where the lines of source files have gone, and what that does to a preview's PTX. */
#pragma once

#include "base/idioms.h"

typedef GHashTable Moves;

Moves *moves_new(void);
/* A file's lines. Until one is recorded, all stay where they are. */
GArray *moves_of_file(Moves *moves, const char *name);
void moves_record(GArray *lines, unsigned before, unsigned after);

/* NULL if it meets a line that it cannot place. */
GBytes *move_ptx(const char *ptx, Moves *moves);
