/* Labels for instantiations, in the words of the source: enumerators and parameters by name. */
#pragma once

#include <glib.h>

/* The source's words are lines of these two kinds, with tabs between the fields:
 *     template  gemm  BM  BN  BK
 *     enum  (ns::Layout)1  Columns */
#define WORDS_OF_TEMPLATE "template"
#define WORDS_OF_ENUMERATOR "enum"

/* Gives each Kernel its label and its other spellings. */
void labels_assign(const GPtrArray *kernels, const char *source_words);

/* "BM,BN,BK", or NULL if the words lack that template. */
char *labels_parameters(const char *source_words, const char *identifier);

/* The top-level arguments of "gemm<128,Tile<8,8>>"; none for a name without any. */
GPtrArray *template_arguments(const char *name);
