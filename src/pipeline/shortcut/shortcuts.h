/* Ways to the same products in less time, and what they keep from one build to the next. Each
 * declines whenever it is not sure, and the stage is then run plainly. Any thread may call; a
 * standby is taken out while it is used, so that no build waits for another. */
#pragma once

#include "pipeline/stage/compilation.h"

typedef struct Shortcuts Shortcuts;

/* The bits of Compilation.shortcuts_taken. */
enum { TOOK_WARM_COMPILER = 1, TOOK_WARM_DISASSEMBLER = 2, TOOK_FORECAST = 4 };
char *shortcuts_describe(unsigned taken);

Shortcuts *shortcuts_new(void);
DECLARE_SHARED(Shortcuts, shortcuts)

/* The plan of the last build if it still holds, else a new one. */
Plan *shortcuts_plan(Shortcuts *shortcuts, const Recipe *recipe, GCancellable *cancel,
                     GError **error);
/* Has a disassembler get ready, unless one is. */
void shortcuts_warm_disassembler(Shortcuts *shortcuts, const Recipe *recipe, int niceness);
/* While the real preprocessor runs: lets the compiler go on with a forecast of the text. */
void shortcuts_forecast(Shortcuts *shortcuts, const Compilation *compilation);
/* Both return false if they decline. */
bool shortcuts_compile(Shortcuts *shortcuts, Compilation *compilation);
bool shortcuts_disassemble(Shortcuts *shortcuts, Compilation *compilation);
/* Gets ready for the next build. */
void shortcuts_prepare(Shortcuts *shortcuts, const Compilation *compilation);

/* Keeps a good build, for the preview of a save that changes only its comments. */
void shortcuts_remember(Shortcuts *shortcuts, const Compilation *compilation, Listing *listing);
Listing *shortcuts_preview_comments(Shortcuts *shortcuts, const Recipe *recipe);
