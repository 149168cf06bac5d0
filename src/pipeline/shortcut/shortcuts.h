/* Ways to the same products in less time, and what they keep from one build to the next. Each
 * declines whenever it is not sure, and the stage is then run plainly. Any thread may call; a
 * standby is taken out while it is used, so that no build waits for another. */
#pragma once

#include "pipeline/alone/known.h"
#include "pipeline/shortcut/standby.h"
#include "pipeline/stage/compilation.h"

typedef struct Shortcuts Shortcuts;

/* The bits of Compilation.shortcuts_taken. */
enum { TOOK_WARM_COMPILER = 1, TOOK_WARM_DISASSEMBLER = 2, TOOK_FORECAST = 4, TOOK_REUSE = 8 };
char *shortcuts_describe(unsigned taken);

/* Under CUPANE_NO_SHORTCUTS they all decline. */
Shortcuts *shortcuts_new(void);
DECLARE_SHARED(Shortcuts, shortcuts)
bool shortcuts_are_off(const Shortcuts *shortcuts);

/* The plan of the last build if it still holds, else a new one. */
Plan *shortcuts_plan(Shortcuts *shortcuts, const Recipe *recipe, GCancellable *cancel,
                     GError **error);
/* Has a disassembler get ready, unless one is. */
void shortcuts_warm_disassembler(Shortcuts *shortcuts, const Recipe *recipe, int niceness);
/* Has a compiler get ready, unless one is; see warm_compiler_start. There is one for the whole
 * unit, and one for a kernel alone. */
void shortcuts_warm_compiler(Shortcuts *shortcuts, const Compilation *compilation, size_t length,
                             const char *extra);
/* The same for the preprocessor; see forecast_start. */
void shortcuts_warm_forecast(Shortcuts *shortcuts, const Compilation *compilation);
/* As edits_note. */
size_t shortcuts_note_text(Shortcuts *shortcuts, const Compilation *compilation);

/* While the real preprocessor runs: a guess at its text, or NULL. */
GBytes *shortcuts_forecast(Shortcuts *shortcuts, const Compilation *compilation);
/* Lets the whole unit's compiler go on with that guess, which is the compilation's text. */
void shortcuts_compile_ahead(Shortcuts *shortcuts, const Compilation *compilation);
/* Forecasts stop after a few wrong ones in a row. */
void shortcuts_judge_forecast(Shortcuts *shortcuts, bool was_right);
/* These return false if they decline. */
bool shortcuts_compile(Shortcuts *shortcuts, Compilation *compilation);
/* On several cores. `entries` (optional) is a list for ptxas's -e. */
bool shortcuts_assemble(Shortcuts *shortcuts, Compilation *compilation, const char *entries);
bool shortcuts_disassemble(Shortcuts *shortcuts, Compilation *compilation);

/* Gives SASS to several Products of the recipe's architecture, mostly by one run of nvdisasm. */
bool shortcuts_disassemble_all(Shortcuts *shortcuts, const Recipe *recipe, const GPtrArray *modules,
                               GCancellable *cancel, GError **error);

/* A Python that has imported Triton; NULL if none is kept. */
Standby *shortcuts_take_python(Shortcuts *shortcuts, const Recipe *recipe);
void shortcuts_keep_python(Shortcuts *shortcuts, const Recipe *recipe, Standby *python);

/* What the last builds have shown of the unit's kernels. */
KnownKernels *shortcuts_known_kernels(Shortcuts *shortcuts);

/* Keeps a good build, for the preview of a save that changes only its comments. */
void shortcuts_remember(Shortcuts *shortcuts, const Compilation *compilation, Listing *listing);
Listing *shortcuts_preview_comments(Shortcuts *shortcuts, const Recipe *recipe);
