/* Keeps frames from piling up in the buffers of a slow link. While they follow each other closely,
 * each ends in a status request, and no more than two may be unanswered; one, where answers are
 * slow. The keys that arrive meanwhile are all handled, and shown by one frame. */
#pragma once

#include <stdbool.h>

void pacing_start(void);
/* False while the terminal is behind. */
bool pacing_allows_frame(void);
void pacing_frame_sent(void);
/* Whether a key code from curses was the terminal's answer. */
bool pacing_takes(int code);
/* Before the terminal is given up, so that no answer lands in the shell. */
void pacing_drain(void);
