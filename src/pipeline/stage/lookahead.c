#include "pipeline/stage/lookahead.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "listing/names/names.h"
#include "pipeline/alone/alone.h"
#include "pipeline/shortcut/edits.h"

/* Before any edit has been seen: at the kernel in view, or at the opened file's first device code
 * if that comes earlier. */
static size_t guess_edit(const LookAhead *ahead)
{
    const Outline *outline = ahead->outline;
    g_autofree char *identifier = ahead->symbol ? name_identifier(ahead->symbol) : g_strdup("");
    for (unsigned i = 0; i < outline->declarations->len; i++) {
        const Declaration *declaration = outline_at(outline, i);
        bool is_kernel = declaration->kind == DECLARATION_KERNEL;
        if (declaration->is_system ||
            !(is_kernel || declaration->kind == DECLARATION_DEVICE_FUNCTION))
            continue;
        g_autofree char *path = declaration_file(declaration);
        bool is_in_opened_file = path && g_str_equal(path_name(path), path_name(ahead->file));
        if (is_in_opened_file || (is_kernel && span_is(declaration->name, identifier)))
            return declaration->start - bytes_text(outline->text);
    }
    return g_bytes_get_size(outline->text);
}

void look_ahead(const LookAhead *ahead)
{
    Shortcuts *shortcuts = ahead->shortcuts;
    const Compilation *compilation = ahead->compilation;
    if (shortcuts_are_off(shortcuts) || g_cancellable_is_cancelled(compilation->cancel))
        return;
    shortcuts_warm_disassembler(shortcuts, compilation->recipe, BACKGROUND_NICENESS);
    if (!compilation->recipe->front_end->can_be_warmed)
        return;
    size_t edit = shortcuts_note_text(shortcuts, compilation);
    if (edit == NO_EDIT)
        edit = guess_edit(ahead);

    if (ahead->symbol && alone_applies(compilation) && alone_is_trusted(shortcuts, ahead->symbol))
        alone_prepare(shortcuts, compilation, ahead->outline, ahead->symbol, edit);
    shortcuts_warm_forecast(shortcuts, compilation);
    if (ahead->is_unit_built)
        shortcuts_warm_compiler(shortcuts, compilation, cut_before(compilation->text, edit), NULL);
}
