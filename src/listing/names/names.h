/* Mangled symbols as people write them. */
#pragma once

#include "base/idioms.h"

/* With namespaces and parameters: "void ns::gemm<128, 8>(float*)". Other symbols stay as they are.
 */
char *name_full(const char *symbol);
/* Without parameters and return type: "ns::gemm<128, 8>". */
char *name_qualified(const char *symbol);
/* Without namespaces and spaces either: "gemm<128,8>". */
char *name_short(const char *symbol);

/* The same for a name that is demangled already. */
char *name_shorten(const char *qualified);
/* Without template arguments too: "gemm". */
char *name_identifier(const char *symbol);

/* A short label for each symbol, no two alike. Of long template arguments only those that tell
 * instantiations apart are kept. */
char **names_tell_apart(const char *const *symbols, unsigned count);

/* Does that shortening to any names. */
void names_elide(char **labels, unsigned count);

/* "a, b, ..." if there are more than `most`. */
char *names_join(const GPtrArray *names, unsigned most);

typedef struct {
    bool demangle;
    bool decimal_floats;
} Readability;

/* Appends a line of PTX, SASS or a message with its symbols and hexadecimal floats made readable.
 */
void append_readable(GString *out, const char *text, Readability readability);
