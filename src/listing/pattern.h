/* --kernel PATTERN */
#pragma once

#include "listing/listing.h"

typedef enum { MATCH_NONE, MATCH_PART, MATCH_WHOLE } Match;

/* A pattern is a symbol, a label, a name with or without its template arguments, any part of one,
 * or a glob. Spaces do not count. NULL matches everything. */
Match pattern_match(const char *pattern, const char *symbol, const char *label);

/* Gathers what matches. Where anything matches as a whole, what matches only in part is left out.
 */
typedef struct {
    GPtrArray *items;
    Match best;
} Selection;

Selection selection_begin(void);
void selection_offer(Selection *selection, const void *item, Match match);

/* The kernels that a pattern selects. Fails, naming those there are, if it selects none. */
GPtrArray *pattern_select(const char *pattern, const Listing *listing, GError **error);
/* Of those that match (or of all, if none does): the one nearest to that line of the opened file.
 * For line 0, the first defined there, else the first with code from it. NULL if there are none. */
const Kernel *pattern_first_kernel(const Listing *listing, const char *pattern, unsigned line);
