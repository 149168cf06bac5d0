/* What most subcommands begin with: build the file, pass on what the compiler said, and choose
 * the kernels. */
#pragma once

#include "build/build.h"
#include "cli/options.h"

typedef struct {
    Build *build;
    GPtrArray *kernels;
} Subject;

void subject_clear(Subject *subject);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)

/* False, with the reason printed, if there is nothing to show. */
bool subject_build(const Options *options, const Request *request, Subject *subject);
void print_diagnostics(const Build *build);
