/* What there is of a unit before its build has ended: the names of its kernels, those that were
 * built alone, and in the end its PTX. Plain data. */
#pragma once

#include "pipeline/alone/outline.h"
#include "pipeline/stage/source_reader.h"

typedef struct {
    Outline *outline;
    GPtrArray *symbols; /* NULL while they are not known */
    GBytes *ptx;        /* of the whole unit, or NULL */
    GPtrArray *parts;   /* the kernels built alone */
} Draft;

Draft *draft_new(GBytes *text);
void draft_free(Draft *draft);

/* Drops the kernels built alone that are not among them. Returns whether anything changed. */
bool draft_set_symbols(Draft *draft, GPtrArray *symbols);
/* Takes the products of the kernel that was `wanted`, and came out as `symbol`. */
void draft_add_part(Draft *draft, const char *wanted, const char *symbol, Products *products);
bool draft_has_part(const Draft *draft, const char *symbol);
/* Adds the symbols of the kernels built alone whose instructions are not those of the whole unit.
 */
void draft_find_refuted(const Draft *draft, GBytes *whole_ptx, GPtrArray *symbols);
Listing *draft_listing(const Draft *draft, const Build *build, SourceReader *reader);
