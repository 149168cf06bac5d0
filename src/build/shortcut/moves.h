/* Where the lines of source files have gone, and what that does to the compiler's products. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef GHashTable Moves;

Moves *moves_new(void);
/* A file's lines. Until one is recorded, all stay where they are. */
GArray *moves_of_file(Moves *moves, const char *name, const char *directory);
/* False if the line has gone elsewhere already. */
bool moves_record(GArray *lines, unsigned before, unsigned after);
/* NULL unless two preprocessed texts differ only in their line numbers. */
Moves *moves_between(const char *old_text, const char *new_text, const char *directory);

/* Both return NULL if they meet a line that they cannot place. */
GBytes *move_ptx(const char *ptx, Moves *moves);
/* cicc's warnings begin "file(line)". Any other line number is reason to give up. */
GBytes *move_log(const char *log, Moves *moves);
