/* What a file is, going by its name or its first bytes. */
#pragma once

#include <stdbool.h>

bool is_header_name(const char *path);
/* A header too. */
bool is_source_name(const char *path);
/* A .cu file. */
bool is_unit_name(const char *path);
bool is_fortran_name(const char *path);
/* PTX, a cubin, a fatbin, an object, a library or a program. */
bool is_artifact(const char *path);
bool file_is_cubin(const char *path);
