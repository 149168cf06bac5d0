#include "pipeline/shortcut/edits.h"

#include "base/file.h"
#include "base/words.h"
#include "pipeline/preprocess/marker.h"

#include <string.h>

void edits_clear(Edits *edits)
{
    g_clear_pointer(&edits->toolchain, g_free);
    g_clear_pointer(&edits->text, g_bytes_unref);
}

/* The end of the line before the last change of file that comes no later than `offset`. */
static size_t cut_before(const char *text, size_t offset)
{
    size_t cut = 0;
    Marker marker;
    for (const char *at = text; marker_find(at, &marker) && marker.start <= text + offset;
         at = marker.end)
        if (marker.enters || marker.leaves)
            cut = marker.start - 1 - text;
    return cut;
}

/* Before any edit has been seen: ahead of the first kernel outside the system's headers. */
static size_t guess_cut(const char *text, size_t size)
{
    Marker marker, next;
    bool has_marker = marker_find(text, &marker);
    for (bool is_system = true; has_marker; marker = next) {
        has_marker = marker_find(marker.end, &next);
        const char *end = has_marker ? next.start : text + size;
        if (marker.enters || marker.leaves)
            is_system = marker.is_system;
        if (!is_system && memmem(marker.end, end - marker.end, "((global))", strlen("((global))")))
            return cut_before(text, marker.start - text);
    }
    return cut_before(text, size);
}

size_t edits_expect(Edits *edits, const Compilation *compilation)
{
    const char *text = bytes_text(compilation->text);
    size_t size = g_bytes_get_size(compilation->text);
    if (g_strcmp0(edits->toolchain, compilation->toolchain) != 0)
        edits->count = 0;
    else if (!g_bytes_equal(edits->text, compilation->text))
        edits->offsets[edits->count++ % EDITS_TO_REMEMBER] =
            common_length(bytes_text(edits->text), text);
    edits_clear(edits);
    edits->toolchain = g_strdup(compilation->toolchain);
    edits->text = g_bytes_ref(compilation->text);

    size_t earliest = size;
    for (unsigned i = 0; i < MIN(edits->count, EDITS_TO_REMEMBER); i++)
        earliest = MIN(earliest, edits->offsets[i]);
    return edits->count ? cut_before(text, earliest) : guess_cut(text, size);
}
