/* Errors: a message for the user, and a code for a caller that must tell them apart. */
#pragma once

#include "base/idioms.h"

#include <gio/gio.h>

typedef enum {
    ERROR_OTHER,
    ERROR_NO_ROOM, /* a disk or a quota is full */
} ErrorCode;

/* Sets a message meant for the user: the cause and, where there is one, the remedy.
 * Returns false, so that a caller can write `return fail(...)`. */
bool fail_with(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define fail(error, ...) fail_with(error, ERROR_OTHER, __VA_ARGS__)
/* False for NULL. */
bool error_is(const GError *error, ErrorCode code);

/* For an error that a caller knows the way out of. */
void error_add_remedy(GError **error, const char *remedy);
/* Whether another program's message says that a disk or a quota is full. */
bool blames_room(const char *message);
bool error_is_cancellation(const GError *error);

/* As fail, for a function that returns a pointer. */
#define fail_null(error, ...) (fail(error, __VA_ARGS__), NULL)
/* Puts words, such as a file's name, ahead of the message of a step that has failed. */
#define fail_prefixed(error, ...) (g_prefix_error(error, __VA_ARGS__), false)
