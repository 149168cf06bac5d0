/* --kernel PATTERN */
#pragma once

#include "listing/listing.h"

typedef enum { MATCH_NONE, MATCH_PART, MATCH_WHOLE } Match;

/* A pattern is a symbol, a label, a name with or without its template arguments, any part of one,
 * or a glob. Spaces do not count. NULL matches everything. Where any kernel matches as a whole,
 * callers leave out those that match only in part. */
Match pattern_match(const char *pattern, const char *symbol, const char *label);

/* The kernels that a pattern selects. Fails, naming those there are, if it selects none. */
GPtrArray *pattern_select(const char *pattern, const Listing *listing, GError **error);
