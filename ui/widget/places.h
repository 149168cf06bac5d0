/* Lists of places in the kernel in view, to jump to. */
#pragma once

#include "ui/widget/picker.h"

/* Jumps, showing every instruction again if a filter hides this one. */
void go_to_code(View *view, Form form, uint32_t index);
/* The same in any kernel of the listing. */
void go_to_instruction(View *view, const Kernel *kernel, uint32_t index);
/* False, staying put, unless that is one of the project's files in the listing. */
bool go_to_own_line(View *view, const char *path, unsigned line);
/* `remark` (optional) is said on arrival. */
void places_add(GPtrArray *items, const View *view, Form form, uint32_t index, const char *label,
                const char *detail, const char *remark);
/* Takes the items. `title` must be a constant. */
void places_open(Viewer *viewer, const char *title, GPtrArray *items);
/* Goes to the one of `indices` (uint32_t), or lists the several. */
void offer_code(Viewer *viewer, const char *title, Form form, const GArray *indices);
