/* A folder of built code, such as Triton's or CuPy's cache. */
#pragma once

#include "pipeline/inputs.h"

#include <gio/gio.h>

enum { MOST_FOLDER_FILES = 1000 };

/* The paths of the newest files below it that have GPU code, the newest first. */
GPtrArray *folder_list_code(const char *folder, GCancellable *cancel);
/* So that a new file or a changed one counts as a change. */
void folder_watch(const char *folder, Inputs *inputs, GCancellable *cancel);
