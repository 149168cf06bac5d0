/* What to tell the user about a build beyond what the compiler says. */
#pragma once

#include "pipeline/result.h"

typedef struct {
    char *name;
    char *parameters; /* like "int TILE, class T" */
    bool is_proposal; /* those are arguments that may serve, for a Triton kernel */
} Template;

/* An array of Template: the template kernels in the opened file that have no instantiation. */
GPtrArray *advice_idle_templates(const Listing *listing);
/* The same from texts like "add<x=*fp32:16, BLOCK=64>". */
GPtrArray *advice_proposals(const GPtrArray *instances);

/* After a missing header: adds a note with the -I that would find it. */
void advice_suggest_folders(Build *build);
/* Why a listing has no kernel, and what to do about it; NULL if it has one. */
char *advice_no_kernel(const Build *build);
