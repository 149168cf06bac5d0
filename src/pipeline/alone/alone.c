#include "pipeline/alone/alone.h"

#include "base/file.h"

#include "base/words.h"
#include "listing/names/names.h"
#include "pipeline/alone/isolate.h"
#include "pipeline/alone/neighbours.h"
#include "pipeline/disassemble.h"
#include "pipeline/shortcut/edits.h"
#include "pipeline/stage/steps.h"

#include <string.h>

bool alone_applies(const Compilation *whole)
{
    const Recipe *recipe = whole->recipe;
    bool is_relocatable = word_in("--device-c", (const char *const *)whole->plan->compile);
    return recipe->front_end->can_be_warmed && !recipe->flags.debug && !is_relocatable;
}

bool alone_is_trusted(Shortcuts *shortcuts, const char *symbol)
{
    unsigned marks = known_kernels_marks(shortcuts_known_kernels(shortcuts), symbol);
    return !(marks & KERNEL_NEEDS_WHOLE_BUILD);
}

/* A symbol with internal linkage has hashes of the text in it, so that one is given the name that
 * it has in the whole unit. */
static char *find_entry(GBytes **ptx, const char *wanted)
{
    g_autoptr(GPtrArray) symbols = ptx_entry_symbols(*ptx);
    g_autofree char *full_name = name_full(wanted);
    FOR_EACH(const char, symbol, symbols) {
        g_autofree char *its_full_name = name_full(symbol);
        if (!g_str_equal(its_full_name, full_name))
            continue;
        bytes_replace(ptx, symbol, wanted);
        return g_strdup(wanted);
    }
    g_autofree char *name = name_qualified(wanted);
    g_autoptr(GPtrArray) namesakes = g_ptr_array_new();
    FOR_EACH(char, symbol, symbols) {
        g_autofree char *its_name = name_qualified(symbol);
        if (g_str_equal(its_name, name))
            g_ptr_array_add(namesakes, symbol);
    }
    return namesakes->len == 1 ? g_strdup(namesakes->pdata[0]) : NULL;
}

Span entry_text(GBytes *ptx, const char *symbol)
{
    g_autofree char *heading = g_strconcat(".entry ", symbol, "(", NULL);
    const char *start = strstr(bytes_text(ptx), heading);
    const char *end = start ? strstr(start, "\n}\n") : NULL;
    return end ? (Span){start, end - start} : (Span){0};
}

bool alone_assemble(Compilation *compilation, Shortcuts *shortcuts, const char *symbol)
{
    compilation->is_alone = true;
    if (!step_assemble(compilation, WORDS("-e", symbol), NULL) || compilation->has_failed)
        return false;
    if (!shortcuts_disassemble(shortcuts, compilation))
        disassemble(compilation->recipe->toolkit->disassemblers, &compilation->products, NULL,
                    compilation->cancel, NULL);
    return compilation->products.sass != NULL;
}

char *alone_build(Compilation *compilation, Shortcuts *shortcuts, const Outline *outline,
                  const char *symbol)
{
    uint64_t host_hash;
    g_autoptr(GPtrArray) symbols =
        known_kernels_get(shortcuts_known_kernels(shortcuts), compilation->toolchain, &host_hash);
    Neighbours neighbours = neighbours_of(outline, symbols, symbol);
    g_auto(Isolated) isolated =
        isolate_kernel(outline, symbol, 0, neighbours.follows_launch_bounds ? BOUNDED_KERNEL : "");
    if (!isolated.text)
        return NULL;
    shortcuts_warm_disassembler(shortcuts, compilation->recipe, 0);
    compilation->is_alone = true;
    compilation->text = isolated.text;
    bool has_run = shortcuts_compile(shortcuts, compilation) || step_compile(compilation, NULL);
    compilation->text = outline->text;
    if (!has_run || compilation->has_failed)
        return NULL;
    if (compilation->has_failed_twin)
        known_kernels_mark(shortcuts_known_kernels(shortcuts), symbol, KERNEL_HAS_NO_TWIN);
    neighbours_add_to_ptx(neighbours, &compilation->products.ptx);
    g_autofree char *built = find_entry(&compilation->products.ptx, symbol);
    return built && alone_assemble(compilation, shortcuts, built) ? g_steal_pointer(&built) : NULL;
}

void alone_prepare(Shortcuts *shortcuts, const Compilation *compilation, const Outline *outline,
                   const char *symbol, size_t offset)
{
    g_auto(Isolated) isolated = isolate_kernel(outline, symbol, offset, "");
    if (!isolated.text)
        return;
    Compilation alone = *compilation;
    alone.is_alone = true;
    alone.text = isolated.text;
    unsigned marks = known_kernels_marks(shortcuts_known_kernels(shortcuts), symbol);
    if (isolated.twin && !(marks & KERNEL_HAS_NO_TWIN) &&
        isolated.followed >= isolated.kernel_marker)
        shortcuts_warm_compiler(shortcuts, &alone, isolated.kernel_marker, isolated.twin);
    else
        shortcuts_warm_compiler(shortcuts, &alone, cut_before(alone.text, isolated.followed), NULL);
}
