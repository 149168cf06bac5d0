/* --kernel PATTERN */
#pragma once

#include "listing/listing.h"

typedef enum { MATCH_NONE, MATCH_PART, MATCH_WHOLE } Match;

/* A pattern is a symbol, a label, a name with or without its template arguments, any part of one,
 * or a glob. Spaces do not count. NULL matches everything. */
Match pattern_match(const char *pattern, const char *symbol, const char *spellings);

/* How well one pattern matches an item that stands for a kernel. */
typedef Match (*Matcher)(const char *pattern, const void *item);
Match match_kernel(const char *pattern, const void *item);

/* `patterns` has one on each line, or is NULL for everything. Returns the items that any of them
 * selects. A pattern that matches an item as a whole selects none that it matches only in part. */
GPtrArray *pattern_filter(const char *patterns, const GPtrArray *items, Matcher match_item);
/* The first of the patterns that matches no item, or NULL. */
char *pattern_find_unmatched(const char *patterns, const GPtrArray *items, Matcher match_item);

/* The kernels that the patterns select. Fails, naming those there are, if one selects none. */
GPtrArray *pattern_select(const char *patterns, const Listing *listing, GError **error);
/* Of those that match (or of all, if none does): the one nearest to that line of the opened file.
 * For line 0, the first defined there, else the first with code from it. NULL if there are none. */
const Kernel *pattern_first_kernel(const Listing *listing, const char *pattern, unsigned line);
