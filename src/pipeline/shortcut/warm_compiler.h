/* cicc spends most of its time on headers that no edit touches, and reads its input front to back.
 * So one is started on the text up to where the next edit is expected, and stopped there. If the
 * next text begins the same, it is given the rest: the same program reads the same tokens. */
#pragma once

#include "pipeline/stage/compilation.h"

typedef struct WarmCompiler WarmCompiler;

/* On the first `length` bytes of the compilation's text, which end a line. A line marker must
 * follow. `extra` (optional) is read after them. NULL if it cannot be. */
WarmCompiler *warm_compiler_start(const Compilation *compilation, size_t length, const char *extra);
void warm_compiler_free(WarmCompiler *warm);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WarmCompiler, warm_compiler_free)

/* Whether it waits at that length of the compilation's text. NULL does not. */
bool warm_compiler_waits_at(const WarmCompiler *warm, const Compilation *compilation,
                            size_t length);
/* The text that it has gone on with, or NULL. */
GBytes *warm_compiler_text(const WarmCompiler *warm);
/* Lets it go on with the compilation's text, unless it has already. False if it cannot. */
bool warm_compiler_feed(WarmCompiler *warm, const Compilation *compilation);
/* After that: waits for it, and takes its PTX and its messages. */
bool warm_compiler_finish(WarmCompiler *warm, Compilation *compilation);
