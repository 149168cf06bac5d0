/* Private temporary folders. They lie below a root, which is removed however the program ends; a
 * root that survives even that, as after a power cut, is swept away by the next cupane. */
#pragma once

#include "base/idioms.h"

/* The path of a folder that goes, with its contents, when it is freed. */
typedef char Scratch;

Scratch *scratch_new(GError **error);
/* With its root in `parent`, in place of the folder for temporary files. */
Scratch *scratch_new_in(const char *parent, GError **error);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

/* Removes the roots and waits until they are gone. No folder can be made afterwards. */
void scratch_shut_down(void);
