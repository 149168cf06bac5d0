/* Tells when a build's inputs change. It has a thread of its own, so a slow disk delays no key.
 * libinotifytools has static state: there can be only one watcher at a time. */
#pragma once

#include "pipeline/inputs.h"

typedef struct Watcher Watcher;

/* `changed` is called in the main context, once for each change of content. */
Watcher *watcher_new(void (*changed)(void *data), void *data);
/* Replaces what is watched. A file that already differs counts as a change. Any thread. */
void watcher_watch(Watcher *watcher, Inputs *inputs);
void watcher_free(Watcher *watcher);
