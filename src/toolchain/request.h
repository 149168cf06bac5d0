/* What the user asked to see, before anything has been looked up. */
#pragma once

#include "base/error.h"

/* Paths are absolute. All but the file may be NULL. */
typedef struct {
    char *file;
    char **flags; /* from the command line, or as edited in the viewer */
    char *arch;   /* overrides every other source */
    char *cuda;   /* a toolkit's folder */
    char *compiler;
    char *python; /* a name or a path, for Triton */
    char *remote; /* the URL of a Compiler Explorer server, of which `compiler` is then one */
    char *database;
    char *unit;             /* the source through which a header is compiled */
    char *entry;            /* part of the output of one of several database entries */
    char **instances;       /* of template kernels, like "gemm<128,8>" */
    char *build, *artifact; /* the user's own build command, and what it makes */
    char *kernel;           /* a pattern: what to disassemble of a large library */

    char **settings_flags;
    char *settings_arch, *settings_cuda;

    bool no_cache, no_database;
    bool trusts;      /* agrees to whatever the project's files would run */
    bool is_unlinked; /* built only to be linked with another unit */
    bool is_lazy;     /* without a pattern, list a large library and disassemble nothing */
} Request;

Request *request_copy(const Request *request);
void request_free(Request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_free)

/* Flags that name an architecture take the place of the one chosen before. */
void request_set_flags(Request *request, char **flags);
/* Turns to another file, dropping what was chosen for the last one. */
void request_set_file(Request *request, const char *file);
