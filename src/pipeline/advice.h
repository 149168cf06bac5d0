/* What to tell the user about a build beyond what the compiler says. */
#pragma once

#include "pipeline/result.h"

typedef struct {
    char *name;
    char *parameters; /* like "int TILE, class T" */
} Template;

/* An array of Template: the template kernels in the opened file that have no instantiation. */
GPtrArray *advice_idle_templates(const Listing *listing);
/* After a missing header: adds a note with the -I that would find it. */
void advice_suggest_folders(Build *build);
/* Why a listing has no kernel, and what to do about it; NULL if it has one. */
char *advice_no_kernel(const Build *build);
