/* What the command line asks for. */
#pragma once

#include "compare/spec.h"
#include "report/print.h"
#include "run/runoptions.h"
#include "settings/settings.h"
#include "toolchain/request.h"

typedef enum {
    COMMAND_VIEW,
    COMMAND_SHOW,
    COMMAND_STATS,
    COMMAND_DIFF,
    COMMAND_LOG,
    COMMAND_SWEEP,
    COMMAND_EXPORT,
    COMMAND_RUN,
    COMMAND_CHECK,
    COMMAND_PROFILE,
    COMMAND_DEBUG,
    COMMAND_DOCTOR,
    COMMAND_COUNT,
} Subcommand;

/* Switches are gboolean, for GOption. */
typedef struct {
    Subcommand command;
    Request *request; /* its file is NULL if none was named */
    bool is_project;  /* there are several files, folders or none in its place */
    char **paths;     /* those; NULL for the whole project */
    RunOptions *order;
    char **breakpoints;
    char **words; /* the whole command line */
    Settings *settings;
    unsigned line; /* from FILE:LINE, or 0 */
    char *output;
    char *theme;
    gboolean demo, goes_to, version, no_cache, no_database, trusts, bisects;

    DiffSpec diff; /* its range is also that of a log */
    char *as;      /* the file that two sides stand in for */
    char **limits;
    char *job_limit;
    char *count;
    int max_count; /* the number in `count`, or 0 */

    ReportOptions report;
    char *block, *sort;
} Options;

void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)
