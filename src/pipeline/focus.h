/* Which kernel the user looks at. The viewer keeps it up to date while a build reads it. */
#pragma once

#include "base/idioms.h"

typedef struct Focus Focus;

Focus *focus_new(void);
DECLARE_SHARED(Focus, focus)

/* A symbol or a pattern, which may be NULL; and a line of the opened file, or 0. */
void focus_set(Focus *focus, const char *pattern, unsigned line);
/* Returns a copy. A NULL focus has neither. */
char *focus_get(Focus *focus, unsigned *line);
