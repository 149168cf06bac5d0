/* What the user asks to compare, and the two sides that this comes to. */
#pragma once

#include "compare/target.h"

/* All zero, it is HEAD against the working tree. */
typedef struct {
    char *range;    /* REV, REV..REV or REV...REV */
    gboolean index; /* not bool, for GOption */
    char *old_file, *old_flags, *old_arch, *old_cuda;
    char *old_kernel, *new_kernel; /* patterns: just these two are compared */
    Build *builds[SIDE_COUNT];     /* optional: a side that is built already */
    char *new_file; /* if set, it and `old_file` only hold the two texts of the request's file */
} DiffSpec;

DiffSpec diff_spec_copy(const DiffSpec *spec);
void diff_spec_clear(DiffSpec *spec);
bool diff_spec_is_given(const DiffSpec *spec);
/* Whether the old side is built otherwise, or from another file. */
bool diff_spec_has_variant(const DiffSpec *spec);
/* The new side is NULL if it is simply the working tree. */
void diff_spec_make_sides(const DiffSpec *spec, const Request *request,
                          DiffTarget *sides[SIDE_COUNT]);
