/* What a file is, going by its name or its first bytes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

bool is_header_name(const char *path);
/* A header too. */
bool is_source_name(const char *path);
/* A .cu file. */
bool is_unit_name(const char *path);
bool is_python_name(const char *path);
bool is_fortran_name(const char *path);
/* PTX, a cubin, a fatbin, an object, a library or a program; or a folder, which may have those. */
bool is_artifact(const char *path);
/* CuPy keeps a hash ahead of each cubin. Returns how many bytes come before the ELF file. */
size_t cubin_file_offset(const char *path);
bool file_is_cubin(const char *path);
