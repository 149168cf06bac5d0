/* The headers that a file may ask for, found without preprocessing it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *name;
    bool is_quoted; /* looked for beside the file first */
    bool is_next;   /* #include_next */
    bool is_query;  /* __has_include or #embed, which leave no trace of the name in the output */
} Include;

/* An array of Include: every literal name in an #include, #embed or __has_include, even where it is
 * commented out or skipped by a condition. */
GArray *includes_scan(GBytes *content);
/* The same, and one with a NULL name for each place where a macro makes the name. */
GArray *includes_scan_all(GBytes *content);
/* The words of a text that a macro could turn into a header's name. */
GPtrArray *includes_guess(GBytes *content);
