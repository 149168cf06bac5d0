/* The branch arrows beside the SASS, laid out in lanes. Plain data. */
#pragma once

#include "analysis/flow.h"

enum { LANE_COUNT = 4, ARROW_COLUMNS = LANE_COUNT + 1 };

typedef struct Arrows Arrows;

/* Free it with g_free. */
Arrows *arrows_new(const Flow *flow);
/* Appends ARROW_COLUMNS glyphs for an instruction, or for the label above it. A branch for which
 * no lane is left shows only its direction. */
void arrows_draw(const Arrows *arrows, uint32_t index, bool is_label, GString *out);
