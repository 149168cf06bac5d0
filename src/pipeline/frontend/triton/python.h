/* Runs the helper in the user's Python. Importing Triton takes longer than most kernels take to
 * compile, so the viewer keeps one started. */
#pragma once

#include "base/jsontext.h"
#include "pipeline/shortcut/standby.h"
#include "toolchain/recipe.h"

/* NULL if there can be none. */
Standby *python_start(const Recipe *recipe);

/* Takes the standby, which may be NULL. `take` is called with the reply while the files that it
 * names are still there; they lie in `folder`. */
typedef void (*ReplyReader)(json_t *reply, const char *folder, void *data);
bool python_ask(const Recipe *recipe, Standby *warm, const json_t *request, ReplyReader take,
                void *data, GCancellable *cancel, GError **error);

/* Returns its path, or NULL. */
char *python_write_helper(const char *folder, GError **error);
