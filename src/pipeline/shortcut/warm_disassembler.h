/* nvdisasm takes a third of a second to build its tables. In raw mode it opens its input, builds
 * them, and opens the input again; a FIFO put in its place meanwhile holds it there until the real
 * code is ready. */
#pragma once

#include "toolchain/recipe.h"

typedef struct WarmDisassembler WarmDisassembler;

/* NULL if there can be none. */
WarmDisassembler *warm_disassembler_start(const Recipe *recipe, int niceness);
void warm_disassembler_free(WarmDisassembler *warm);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WarmDisassembler, warm_disassembler_free)

/* The program and the architecture: code of one kind is always spelt the same. */
char *warm_disassembler_kind(const Recipe *recipe);
/* Whether it still waits, and for this recipe's code. NULL does not. */
bool warm_disassembler_fits(const WarmDisassembler *warm, const Recipe *recipe);
/* Once: the text for raw code, or NULL. */
GBytes *warm_disassembler_run(WarmDisassembler *warm, const GString *code, GCancellable *cancel);
