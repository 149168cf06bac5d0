/* What the variants of a sweep are called. */
#pragma once

#include <glib.h>

/* Gives each Variant a title. Where `source_words` name a template's parameters, an instantiation
 * shows only those that vary: "gemm<BK=8,TM=4,..>". */
void titles_assign(const GPtrArray *variants, const char *source_words);
