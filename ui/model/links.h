/* What belongs with the cursor, in the other panes. */
#pragma once

#include "ui/model/view.h"

/* After the cursor has moved. The other panes scroll only if none of their linked rows shows. */
void view_sync(View *view);
/* The same, but the source pane stays where it is if the code under the cursor passes there. */
void view_sync_in_place(View *view);
/* Rests the source pane on another frame of the current chain. */
void view_rest_on(View *view, FrameId id);

/* The rows from the anchor to the cursor. */
void view_selection(const View *view, int *first, int *last);
bool pane_links(const Pane *pane, int row);
/* How many linked rows are out of view on either side. */
int pane_linked_above(const Pane *pane);
int pane_linked_below(const Pane *pane);
/* For each frame, whether its chain passes through those lines of a file. */
bool *frames_through(const Sources *sources, uint32_t file, uint32_t first, uint32_t last);
/* The frame of a chain at the depth last chosen; else its innermost in the file that was opened;
 * else its innermost in the project. */
FrameId view_resting_frame(const View *view, FrameId id);
