#include "pipeline/shortcut/edits.h"

#include "base/file.h"
#include "base/words.h"
#include "pipeline/preprocess/marker.h"

void edits_clear(Edits *edits)
{
    g_clear_pointer(&edits->toolchain, g_free);
    g_clear_pointer(&edits->text, g_bytes_unref);
}

size_t cut_before(GBytes *bytes, size_t offset)
{
    const char *text = bytes_text(bytes);
    size_t cut = 0;
    Marker marker;
    for (const char *at = text; marker_find(at, &marker) && marker.start <= text + offset;
         at = marker.end)
        if (marker.enters || marker.leaves)
            cut = marker.start - 1 - text;
    return cut;
}

size_t edits_note(Edits *edits, const Compilation *compilation)
{
    const char *text = bytes_text(compilation->text);

    if (g_strcmp0(edits->toolchain, compilation->toolchain) != 0)
        edits->count = 0;
    else if (!g_bytes_equal(edits->text, compilation->text))
        edits->offsets[edits->count++ % EDITS_TO_REMEMBER] =
            common_length(bytes_text(edits->text), text);
    edits_clear(edits);
    edits->toolchain = g_strdup(compilation->toolchain);
    edits->text = g_bytes_ref(compilation->text);

    size_t earliest = NO_EDIT;
    for (unsigned i = 0; i < MIN(edits->count, EDITS_TO_REMEMBER); i++)
        earliest = MIN(earliest, edits->offsets[i]);
    return earliest;
}
