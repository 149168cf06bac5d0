/* Builds one kernel without the others of its unit, which is many times quicker where there are
 * many. Nothing promises that the code is the whole build's, so it is only ever provisional. */
#pragma once

#include "pipeline/alone/outline.h"
#include "pipeline/shortcut/shortcuts.h"

/* False for flags under which a kernel's code depends on the rest of the unit. */
bool alone_applies(const Compilation *whole);

/* False once the kernel has failed alone, or come out with other code. */
bool alone_is_trusted(Shortcuts *shortcuts, const char *symbol);

/* Fills the products of `compilation`, whose text is the outline's. Returns the kernel's symbol in
 * them, which is another if its parameters have changed; or NULL. */
char *alone_build(Compilation *compilation, Shortcuts *shortcuts, const Outline *outline,
                  const char *symbol);
/* The same from the PTX of the whole unit, which the products have already. */
bool alone_assemble(Compilation *compilation, Shortcuts *shortcuts, const char *symbol);

/* A kernel's part of the PTX; empty if there is none. */
Span entry_text(GBytes *ptx, const char *symbol);

/* Starts a compiler for the next build of that kernel, after an edit at `offset` or later. */
void alone_prepare(Shortcuts *shortcuts, const Compilation *compilation, const Outline *outline,
                   const char *symbol, size_t offset);
