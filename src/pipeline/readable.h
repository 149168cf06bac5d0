/* Turns away, with the reason, files that the compiler would only garble. */
#pragma once

#include "pipeline/inputs.h"

bool check_readable(const char *path, const Request *request, Tree *tree, GError **error);
/* Whether cupane can compile it without the user's own build. */
bool check_compilable(const char *path, GError **error);
/* Looks for a header that was too large to read, whose changes would go unseen. */
bool check_sizes(const Inputs *inputs, Tree *tree, GError **error);
/* Looks for a header saved as UTF-16. */
bool check_encodings(const Inputs *inputs, Tree *tree, GError **error);
