/* Private temporary folders. All lie below one root, which is removed however the program ends. */
#pragma once

#include "base/error.h"

/* The path of a folder that goes, with its contents, when it is freed. */
typedef char Scratch;

Scratch *scratch_new(GError **error);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

/* Removes the root and waits until it is gone. No folder can be made afterwards. */
void scratch_shut_down(void);
