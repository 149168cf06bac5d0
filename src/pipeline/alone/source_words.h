/* What the source calls the template parameters and the enumerators in its kernels' symbols. */
#pragma once

#include "pipeline/alone/outline.h"

/* In the form of listing/names/labels.h. A name is left out unless it is certain. */
GBytes *source_words_find(const Outline *outline, const GPtrArray *symbols);

/* The same for the kernels in some PTX, which was made from `text`. NULL if none is a template. */
GBytes *source_words_of_ptx(GBytes *text, GBytes *ptx);
