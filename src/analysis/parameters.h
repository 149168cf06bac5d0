/* A kernel's parameters, as its author wrote them. */
#pragma once

#include "listing/listing.h"

/* "const float *x" where the source leaves no doubt, else the type from the demangled name, else
 * NULL. `ordinal` counts from 0. */
char *parameter_describe(const Listing *listing, const Kernel *kernel, unsigned ordinal);
/* Going by the mangled name, whatever the source calls the type. */
bool has_parameter_of_type(const Kernel *kernel, const char *type);

/* A set with the key of each place in the parameters that is known to hold a pointer. */
GHashTable *parameters_find_pointers(const Kernel *kernel);

/* `within` is the offset in a structure. */
static inline void *parameter_key(unsigned ordinal, unsigned within)
{
    return place_key(ordinal + 1, within);
}
