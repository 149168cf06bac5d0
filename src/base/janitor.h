/* A small process that outlives cupane, however that ends, and tidies up after it. */
#pragma once

#include "base/idioms.h"

/* A group that is still noted at the end is killed; a gentle one gets SIGTERM and a moment first.
 */
void janitor_note_group(GPid leader, bool is_gentle);
void janitor_forget_group(GPid leader);
void janitor_note_folder(const char *path);
/* Has it tidy up now, and waits until it has. */
void janitor_dismiss(void);
