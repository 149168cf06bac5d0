/* Lets an editor move a running viewer. The socket lies in a scratch folder, which only this user
 * can enter, and is named after the project. */
#pragma once

#include "base/error.h"

typedef struct Mailbox Mailbox;
typedef void (*PlaceReader)(const char *path, unsigned line, void *data);

/* For the project of `file`. NULL if there can be no socket; the viewer works without. */
Mailbox *mailbox_open(const char *file, PlaceReader take, void *data);
void mailbox_close(Mailbox *mailbox);
/* To the viewer of that file's project that was started last. It never waits. */
bool mailbox_send(const char *path, unsigned line, GError **error);
