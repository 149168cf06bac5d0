/* The subcommands, one file each, and how they end. */
#pragma once

#include "cli/options.h"
#include "compare/limit.h"

typedef enum { EXIT_OK, EXIT_DIFFERENT, EXIT_TROUBLE } ExitStatus;

typedef struct {
    const char *name, *usage, *help;
    ExitStatus (*run)(const Options *options); /* NULL for the viewer, which main starts */
} SubcommandInfo;

extern const SubcommandInfo subcommands[COMMAND_COUNT];

ExitStatus command_show(const Options *options);
ExitStatus command_stats(const Options *options);
ExitStatus command_diff(const Options *options);
ExitStatus command_log(const Options *options);
ExitStatus command_sweep(const Options *options);
ExitStatus command_export(const Options *options);
ExitStatus command_run(const Options *options);
ExitStatus command_check(const Options *options);
ExitStatus command_profile(const Options *options);
ExitStatus command_debug(const Options *options);
ExitStatus command_doctor(const Options *options);

/* Says why, unless the work was cancelled. */
ExitStatus report_trouble(const GError *error);
/* Says what came of --fail-on. A broken limit outranks one that could not be decided. */
ExitStatus report_limits(const LimitResults *results);
