/* Colours, from a theme's words to a terminal's numbers. */
#pragma once

#include "ui/term/theme.h"

/* "default", "red", "bright-red", 0 to 255, or "#rrggbb". */
bool colour_parse(const char *word, int32_t *colour);
/* The nearest that a terminal with so many colours has. */
int32_t colour_for_terminal(int32_t colour, int colours);
