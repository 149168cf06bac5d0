/* The headers that a file may ask for, found without preprocessing it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *name;
    bool is_quoted; /* looked for beside the file first */
    bool is_next;   /* #include_next */
} Include;

/* An array of Include: every literal name in an #include or __has_include, even where it is
 * commented out or skipped by a condition. */
GArray *includes_scan(GBytes *content);
