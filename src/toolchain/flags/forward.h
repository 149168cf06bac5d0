/* The words that a compiler's driver hands to another tool, as with -Xcompiler and -Xptxas. */
#pragma once

#include "toolchain/flags/flagfile.h"
#include "toolchain/flags/tooltable.h"

/* What becomes of the words for one tool. */
typedef struct {
    const Tool *tool;
    const FlagFiles *files;
    GPtrArray *kept;    /* with flag files read in */
    GPtrArray *writers; /* those that would write a file, with their values */
    char *unfinished;   /* a last word whose value is yet to come */
} Forwarded;

/* A FlagFileVisitor that sorts the words into a Forwarded. */
bool forwarded_add(char **words, unsigned depth, void *forwarded, GError **error);
void forwarded_clear(Forwarded *forwarded);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Forwarded, forwarded_clear)

/* These two convert between the value of a flag like -Xptxas and the tool's words. */
char **forward_split(const char *name, const char *value, GError **error);
char *forward_quote(const char *name, const char *word);
