/* Braces in the words of a sweep: "gemm<{64,128},{8..32..8}>". */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { MOST_COMBINATIONS = 1000 };

typedef struct {
    char **words;  /* as given, with a value in the place of each pair of braces */
    char **values; /* those values, in order */
} Combination;

/* Every Combination, the last braces changing fastest. Braces with no comma and no range in them
 * are plain text, as is one behind a backslash. Fails past MOST_COMBINATIONS. */
GPtrArray *braces_expand(char *const *words, GError **error);

bool has_braces(const char *word);
