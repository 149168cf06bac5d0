/* What the help says first about each screen: its main keys, and what its marks mean. */
#pragma once

#include "ui/model/actions.h"

typedef struct {
    Action action;
    const char *text;
} Hint;

typedef struct {
    const char *mark, *meaning;
} LegendEntry;

/* Both lists end at an empty entry. With two columns they fit a screen of 80 by 24. */
typedef struct Guide {
    const char *title;
    const Hint *keys;
    const LegendEntry *legend;
} Guide;

extern const Guide code_guide, diff_guide, log_guide, project_guide, sweep_guide;
