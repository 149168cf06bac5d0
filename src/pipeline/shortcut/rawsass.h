/* Makes what `nvdisasm -c -gp` would print out of what it prints in raw mode, which knows no
 * symbols, labels or lines. Sections are remembered by their bytes. */
#pragma once

#include "listing/cubin.h"

/* The address that raw code is said to start at: no immediate is so large, so a number this
 * large is a branch target. */
#define RAW_SASS_BASE_TEXT "0x7e00000000"

/* Less code than this is printed sooner than another nvdisasm has started. */
enum { RAW_BATCH_LEAST_BYTES = 384 * 1024 };

typedef struct RawSass RawSass;

/* `release` is that of nvdisasm, or NULL; it must outlive the result. */
RawSass *raw_sass_new(const char *release);
void raw_sass_free(RawSass *known);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RawSass, raw_sass_free)

bool raw_sass_applies(const Cubin *cubin);
/* For nvdisasm's -fun: the functions that are left out here, because that release prints more of
 * them than their code tells, such as jump tables. "" for none. */
char *raw_sass_left_out(const Cubin *cubin, const char *release);

/* Sections for one run of nvdisasm. */
typedef struct {
    GString *code; /* end to end */
    GPtrArray *sections;
} RawBatch;

/* The cubins' sections that are not known yet, as at most so many RawBatch of like size. Forgets
 * those long unused. */
GPtrArray *raw_sass_gather(RawSass *known, const GPtrArray *cubins, unsigned batch_limit);
/* Takes nvdisasm's text for a batch; each may have its own thread. False if it is not one line for
 * each instruction. */
bool raw_sass_learn(const RawBatch *batch, const char *text);
/* NULL if a branch leaves its section, or the line table is not understood. */
GBytes *raw_sass_compose(const RawSass *known, const Cubin *cubin);
