/* Which sources include a header, judged by their #include lines without preprocessing. */
#pragma once

#include "toolchain/flags/flagfile.h"

typedef struct Includers Includers;

Includers *includers_new(const char *header);
void includers_free(Includers *includers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Includers, includers_free)

/* Whether a source reaches the header when compiled with these flags. */
bool includers_reach(Includers *includers, const char *source, char **flags,
                     const FlagFiles *files);
