/* Reads what compute-sanitizer prints. */
#pragma once

#include "listing/kernel.h"

#define SANITIZER_PREFIX "========= "

typedef struct {
    const char *function; /* interned, like the file */
    uint32_t offset;
    const char *file; /* NULL without line information */
    unsigned line;
} FaultFrame;

/* All reports of one kind at one place. */
typedef struct {
    const char *tool;
    char *message;
    char *detail;   /* of the first report: its thread, address and the like */
    GArray *frames; /* FaultFrame, the innermost first; none for a call that failed on the host */
    unsigned count;
    bool is_echo; /* a call on the host that only reports that a kernel has died */
    /* Left for the caller: the kernel stays NULL unless the instruction is certain. */
    const Kernel *kernel;
    uint32_t instruction;
} Fault;

typedef struct {
    GPtrArray *faults;
    GPtrArray *complaints; /* about the run itself */
    bool is_complete;      /* the tool gave its summary */
} SanitizerLog;

SanitizerLog sanitizer_log_begin(void);
void sanitizer_log_clear(SanitizerLog *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SanitizerLog, sanitizer_log_clear)

/* Adds the output of one tool. Lines that are not the tool's are skipped. */
void sanitizer_read(SanitizerLog *log, const char *tool, const char *text);
