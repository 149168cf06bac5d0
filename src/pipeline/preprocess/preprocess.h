/* The first stage: runs the preprocessor and learns which files it read and where it looked. */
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

void preprocessed_clear(Preprocessed *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Preprocessed, preprocessed_clear)

/* Leaves the spelling, and so the links, as they are. */
char *preprocess_absolute(const char *path, const char *directory);

/* The name in a line that says that a header is missing, or NULL. */
char *missing_header(const char *line);

/* A header is included by a file made for that, as it expects to be; so is a unit that
 * instantiations follow. */
bool preprocess_wraps(const Recipe *recipe);

/* A source that does not preprocess is a result, not a failure. */
bool preprocess(const Recipe *recipe, const Plan *plan, Tree *tree, GCancellable *cancel,
                Preprocessed *result, GError **error);
