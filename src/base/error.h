#pragma once

#include <gio/gio.h>
#include <stdbool.h>

/* Sets a message meant for the user: the cause and, where there is one, the remedy.
 * Returns false, so that a caller can write `return fail(...)`. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For an error that a caller knows the way out of. */
void error_add_remedy(GError **error, const char *remedy);
/* Whether a program's message says that a disk or a quota is full. */
bool blames_room(const char *message);
bool error_is_cancellation(const GError *error);
