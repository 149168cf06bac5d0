/* Files of flags, each split into words as the tool that reads it would. */
#pragma once

#include "base/tree.h"

typedef struct {
    const char *directory; /* where relative names start, in nested files too */
    Tree *tree;
    GPtrArray *paths; /* optional: receives each file that is read or looked for */
} FlagFiles;

typedef enum {
    SYNTAX_NVIDIA, /* --options-file of nvcc, ptxas and nvlink */
    SYNTAX_GNU,    /* @FILE of gcc and clang */
} Syntax;

/* `depth` counts the files that led to this one. */
char **flag_file_read(const FlagFiles *files, const char *name, Syntax syntax, unsigned depth,
                      GError **error);
typedef bool (*FlagFileVisitor)(char **words, unsigned depth, void *data, GError **error);
/* Reads each file that a flag's value names: NVIDIA's tools take a list with commas. */
bool flag_files_visit(const FlagFiles *files, const char *list, Syntax syntax, unsigned depth,
                      FlagFileVisitor visit, void *data, GError **error);
/* The value of NVCC_PREPEND_FLAGS or NVCC_APPEND_FLAGS, as words of a command line. */
char **split_nvcc_variable(const char *text, GError **error);
/* The items of a value like "a,b", as nvcc reads them on its command line. */
char **split_nvcc_list(const char *text, GError **error);
/* Whether nvcc hands on the double quotes in this word, as it does in macros and forwarded flags.
 */
bool nvcc_keeps_quotes(const char *word, const char *previous);
