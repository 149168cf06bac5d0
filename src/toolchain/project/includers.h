/* Which sources include a header, judged by their #include lines without preprocessing. */
#pragma once

#include "base/idioms.h"

typedef struct {
    char *header;         /* with links resolved */
    GHashTable *includes; /* path -> what it includes; NULL where there is no such file */
    /* Search path -> the files known not to reach the header with it. Sources share both. */
    GHashTable *barren;
} Includers;

Includers includers_begin(const char *header);
void includers_clear(Includers *includers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Includers, includers_clear)

/* Whether a source reaches the header along this search path. */
bool includers_reach(Includers *includers, const char *source, const GPtrArray *folders);
