/* What the makers of a plan, one for each compiler, share. */
#pragma once

#include "base/process.h"
#include "toolchain/planner/plan.h"

/* The source's name in a dry run. */
#define PLAN_STAND_IN "/@source@/unit.cu"

bool plan_ask_driver(const Plan *plan, char **words, GCancellable *cancel, Output *output,
                     GError **error);
void plan_add_libdevice(Plan *plan, const char *folder);
void plan_set_variable(Plan *plan, const char *name, const char *value);

/* -Ia becomes -I and a. */
char **split_joined_folders(char **words);
/* A driver's command, changed to take any source, name folders in full and write no file. */
char **adapt_preprocess(char **command, const Recipe *recipe);
