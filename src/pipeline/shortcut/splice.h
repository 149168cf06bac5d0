/* Puts the SASS text of one module together from the sections of two others. What nvdisasm and
 * ptxas number across a file is numbered as they would have. */
#pragma once

#include "listing/cubin.h"

typedef struct SassText SassText;

/* Borrows the text. NULL if its labels are not numbered section by section. */
SassText *sass_text_new(GBytes *text);
void sass_text_free(SassText *sass);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SassText, sass_text_free)

/* `section` is a whole name, like ".text.kernel". */
bool sass_text_mentions(const SassText *sass, const char *section, const char *words);

/* The code sections of `cubin`, each from `patch` if that has it. If the two texts are of different
 * assemblies, `moved_lines` gives the patch's PTX line (uint32_t) for each of the base's; else it
 * is NULL. Returns NULL if a section or a line is missing. */
GBytes *sass_splice(const Cubin *cubin, const SassText *base, const SassText *patch,
                    const GArray *moved_lines);
