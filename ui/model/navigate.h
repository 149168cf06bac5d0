/* The ways to move through a view. Those that can fail return why, for the status line, and
 * otherwise NULL. `direction` is 1 or -1. */
#pragma once

#include "ui/model/view.h"

/* The places that jumps started from are kept by name, so they outlive a rebuild. */
void jumps_remember(View *view);
/* False if there is nowhere to go back to. */
bool jumps_go_back(View *view);

void view_focus(View *view, Form form);
void view_go_to_row(View *view, Form form, int row);
/* Selects a kernel and shows its beginning. */
void view_open_kernel(View *view, const Kernel *kernel);
void view_open_file(View *view, uint32_t file);
const char *view_step_kernel(View *view, int direction);

/* A line of the focused pane, or an address. */
const char *view_go_to(View *view, const char *place);
const char *view_search(View *view, const char *needle, int direction);
const char *view_step_match(View *view, int direction);
const char *view_step_change(View *view, int direction);
const char *view_to_caller(View *view);
const char *view_to_callee(View *view);
const char *view_follow(View *view);

/* The selection, or the whole pane, as lines of text. */
GString *view_copy(const View *view, bool whole_pane);
