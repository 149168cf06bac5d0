/* What a file is, going by its name. */
#pragma once

#include <stdbool.h>

bool is_header_name(const char *path);
/* A header too. */
bool is_source_name(const char *path);
