/* Keeps frames from piling up in the buffers of a slow link. While they follow each other closely,
 * each ends in a status request, and only a few may be unanswered. The keys that arrive
 * meanwhile are all handled, and shown by one frame. */
#pragma once

#include <stdbool.h>

/* tmux answers for itself, so a slow link behind it must be named. */
void pacing_start(bool is_known_slow);
void pacing_key_came(void);
/* While a key is held on a slow link, frames must be small. A whole one is due afterwards. */
bool pacing_is_hurried(void);
/* False while the terminal is behind. */
bool pacing_allows_frame(void);
void pacing_frame_sent(void);
/* Whether a key code from curses was the terminal's answer. */
bool pacing_takes(int code);
/* Before the terminal is given up, so that no answer lands in the shell. */
void pacing_drain(void);
