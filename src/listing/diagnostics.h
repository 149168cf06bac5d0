/* The messages of the preprocessor, cicc and ptxas, each placed in the source where it can be. */
#pragma once

#include "listing/ptx.h"

/* What messages call the lines that cupane adds to instantiate templates. */
#define INSTANTIATION_FILE "<instantiation>"

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

/* What kind of trouble it is, where something depends on that. */
typedef enum {
    DIAGNOSTIC_OTHER,
    DIAGNOSTIC_NO_SASS,
    DIAGNOSTIC_NO_ROOM,
    DIAGNOSTIC_NO_MEMORY,
    DIAGNOSTIC_SLOW_CODE,
} DiagnosticCode;

typedef struct {
    Severity severity;
    DiagnosticCode code;
    char *path; /* absolute; NULL if it has no place */
    unsigned line;
    char *message;
    Text *text;   /* the file as it was compiled; left for the caller to fill in */
    char *symbol; /* of the function that ptxas names, or NULL */
} Diagnostic;

GPtrArray *diagnostics_new(void);
/* Appends what `log` reports. The PTX, which may be NULL, places ptxas's messages. */
void diagnostics_read(GPtrArray *diagnostics, const char *log, GBytes *ptx, const char *directory);
Diagnostic *diagnostics_add(GPtrArray *diagnostics, Severity severity, const char *path,
                            unsigned line, const char *message);
unsigned diagnostics_count(const GPtrArray *diagnostics, Severity severity);

const char *severity_name(Severity severity);
/* "file:line: error: message" */
char *diagnostic_format(const Diagnostic *diagnostic);
