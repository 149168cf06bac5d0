/* Cuts a unit's preprocessed text down to what one kernel needs: what it cannot refer to goes, and
 * host functions and other kernels lose their bodies, so that they instantiate nothing. */
#pragma once

#include "pipeline/alone/outline.h"

typedef struct {
    GBytes *text;         /* NULL if the kernel cannot be isolated */
    size_t followed;      /* where the given offset has gone */
    size_t kernel_marker; /* where the line before its definition ends, if it can have a twin */
    char *twin;           /* see twin.h; or NULL */
} Isolated;

void isolated_clear(Isolated *isolated);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Isolated, isolated_clear)

/* All that is left stays on its line. `offset` is any place in the outline's text.
 * `before_instance` is source that goes ahead of a template's instantiation. */
Isolated isolate_kernel(const Outline *outline, const char *symbol, size_t offset,
                        const char *before_instance);

/* The whole unit, without the parts of system headers that it cannot refer to. */
GBytes *isolate_unit(const Outline *outline);
