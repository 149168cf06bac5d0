/* Ways to the same products in less time. Each serves one stage, and declines whenever it is not
 * sure; the stage is then run plainly. What they remember lives from one build to the next. */
#pragma once

#include "pipeline/build.h"

/* In shortcuts_taken, above the bit that each shortcut has. */
enum { TAKEN_WITH_FORECAST = 1 << 8 };

/* One pass through the stages. */
typedef struct {
    const Job *job;
    const Build *build;
    const Recipe *recipe;
    Plan *plan;
    GBytes *preprocessed;
    Products *products;
    const char *toolchain; /* a hash of the commands and the programs */
    bool has_failed;       /* the source does not compile; the log says why */
    unsigned shortcuts_taken;
    bool has_previewed;
} Work;

typedef struct {
    const char *name;
    Stage stage;
    size_t state_size; /* zeroed at first */
    /* Optional: a build is about to need the stages. */
    void (*begin)(void *state, const Recipe *recipe);
    /* Makes the stage's product, and perhaps later ones. */
    bool (*take)(void *state, Work *work);
    /* Gets ready for the next build. */
    void (*prepare)(void *state, const Work *work);
    void (*clear)(void *state);
    /* In place of a stage: notes every build that ends, and makes a preview (or NULL) of the next.
     */
    void (*remember)(void *state, const Work *work);
    Listing *(*glance)(void *state, const Recipe *recipe);
} Shortcut;

extern const Shortcut shortcut_warm_compiler, shortcut_warm_disassembler, shortcut_comment_preview;
