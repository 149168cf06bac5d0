/* The words that a compiler's driver hands to another tool, as with -Xcompiler and -Xptxas. */
#pragma once

#include "toolchain/flags/flagfile.h"

/* What becomes of the words for one tool. */
typedef struct {
    GPtrArray *kept;    /* with option files read in */
    GPtrArray *writers; /* those that would write a file, with their values */
    char *unfinished;   /* a last word whose value is yet to come */
} Forwarded;

void forwarded_clear(Forwarded *forwarded);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Forwarded, forwarded_clear)

/* `name` is the driver's option, like "-Xptxas". These two convert between its value and the
 * tool's words. */
char **forward_split(const char *name, const char *value, GError **error);
char *forward_quote(const char *name, const char *word);
bool forward_sort(const char *name, char **words, const FlagFiles *files, Forwarded *forwarded,
                  GError **error);
/* If these words begin with a flag that makes gcc or clang write a file, how many it takes. */
unsigned host_writer_length(char **words);
