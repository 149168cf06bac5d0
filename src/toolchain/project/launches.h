/* The specialisations with which a Python file's Triton kernels were launched, kept for later. */
#pragma once

#include "base/file.h"

/* Where they are kept. The file has the script's path, then the GPU's architecture or an empty
 * line, and then a line like "add<x=*fp32:16,BLOCK=128,num_warps=4>" for each. */
char *launches_path(const char *script);

typedef struct {
    char *arch; /* or NULL */
    GPtrArray *instances;
} Launches;

/* From that file's content, which may be NULL. */
Launches launches_parse(GBytes *content);
void launches_clear(Launches *launches);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Launches, launches_clear)

/* They take the place of the earlier ones of the same kernels. `arch` may be NULL. */
bool launches_remember(const char *script, const char *arch, const GPtrArray *instances,
                       GError **error);
