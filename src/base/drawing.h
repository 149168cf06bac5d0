/* The characters that cupane draws with, and their stand-ins for a terminal that has only ASCII. */
#pragma once

#include "base/idioms.h"

/* '?' for a character that is none of cupane's own. */
gunichar drawing_look_alike(gunichar character);
/* The text, with look-alikes unless the locale is UTF-8. */
char *drawing_for_locale(const char *text);
/* One of eight rising bars. It is rounded up, so that the least amount shows. */
const char *drawing_level(guint64 amount, guint64 most);
/* A horizontal bar, `columns` long for a share of 1. */
char *drawing_bar(double share, int columns);
