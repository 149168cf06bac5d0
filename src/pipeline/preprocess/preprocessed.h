/* What one run of the preprocessor made, which files it read and where it looked. */
#pragma once

#include "base/tree.h"
#include "toolchain/planner/plan.h"

typedef struct {
    char *path; /* absolute, but as the preprocessor spelt it */
    char *includer_folder;
    bool is_system;
} Entered;

typedef struct {
    bool succeeded;
    char **command;        /* see search_path_command */
    const char *directory; /* the recipe's */
    GBytes *text;
    char *log;
    GArray *entered;              /* Entered, each once, the unit first */
    GPtrArray *folders;           /* the search path, in order */
    unsigned quote_folders;       /* how many at its start serve only "quoted" names */
    GPtrArray *absent_folders;    /* left out of it because they do not exist */
    GPtrArray *toolchain_folders; /* those of either list that are not the user's */
    char *missing;                /* the header it stopped at, or NULL */
} Preprocessed;
