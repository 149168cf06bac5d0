/* The line markers in preprocessed text: # 12 "file" 1 3 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *start;
    const char *end; /* its newline */
    unsigned line;
    const char *name; /* escaped, without quotes */
    size_t name_length;
    bool enters, leaves, is_system;
} Marker;

/* Reads the marker that starts at `line`, if one does. */
bool marker_read(const char *line, Marker *marker);
/* The first marker on a later line than `from`. */
bool marker_find(const char *from, Marker *marker);
char *marker_file(const Marker *marker);
