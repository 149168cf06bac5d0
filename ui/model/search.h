/* Finding text. A needle with no capital letter matches either case. */
#pragma once

#include "base/idioms.h"
#include "ui/model/scroll.h"

/* The first occurrence, or NULL. An empty or NULL needle has none. */
const char *search_text(const char *text, const char *needle);

/* For each byte, whether it is part of an occurrence; NULL if there is none. */
bool *search_marks(const char *text, const char *needle);

typedef const char *(*RowText)(void *data, int row, GString *buffer);
/* The next row from the cursor that has the needle, going round at the ends; or -1. */
int search_rows(const Scroll *scroll, const char *needle, int direction, RowText text, void *data);

enum { FUZZY_NO_MATCH = G_MININT };
/* Whether the query's characters occur in order; higher where they are adjacent or begin words. */
int fuzzy_score(const char *text, const char *query);
