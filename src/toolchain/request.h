/* What the user asked to see, before anything has been looked up. */
#pragma once

#include "base/error.h"

typedef struct {
    char *file;   /* absolute */
    char **flags; /* from the command line, or as edited in the viewer */
    char *arch;   /* overrides every other source; may be NULL, like all below */
    char *cuda;   /* a toolkit's folder */
    char **settings_flags;
    char *settings_arch;
    bool no_cache;
} Request;

Request *request_copy(const Request *request);
void request_free(Request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_free)

/* Flags that name an architecture take the place of the one chosen before. */
void request_set_flags(Request *request, char **flags);
