/* What most subcommands begin with: build the file, pass on what the compiler said, and choose
 * the kernels. */
#pragma once

#include "analysis/analysis.h"
#include "cli/options.h"
#include "pipeline/build.h"

typedef struct {
    Build *build;
    GPtrArray *kernels;
    GHashTable *pressure; /* see pressure.h; NULL unless measured */
} Subject;

void subject_clear(Subject *subject);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)

/* False, with the reason printed, if there is nothing to show. */
bool subject_build(const Options *options, const Request *request, Subject *subject);
/* The same for every architecture: an array of Subject, for those that have anything to show.
 * `is_complete` tells whether all were built. */
GArray *subjects_build(const Options *options, bool *is_complete);
/* Of the kernel with that index, once each. It has the live registers if those were measured. */
Analysis *subject_analyse(const Subject *subject, unsigned index);
void print_diagnostics(const Build *build);
