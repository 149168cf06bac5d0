/* The headers that a run of the preprocessor may have looked for, found or not. */
#pragma once

#include "pipeline/preprocess/preprocessed.h"
#include "toolchain/project/includes.h"

/* `folder` is where a quoted name is looked for first. A NULL name is a query for any name. */
typedef void (*LookUp)(const char *folder, const Include *include, void *data);

/* Leaves out the toolchain's own #include lines. False if macros make some of the names: the
 * likely ones are then reported, and there may be others. */
bool lookups_each(const Preprocessed *run, Tree *tree, LookUp look_up, void *data);
