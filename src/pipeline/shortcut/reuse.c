#include "pipeline/shortcut/reuse.h"

#include "base/file.h"
#include "base/words.h"
#include "pipeline/cache/store.h"
#include "pipeline/shortcut/ptxchanges.h"
#include "pipeline/shortcut/rawsass.h"
#include "pipeline/shortcut/splice.h"
#include "pipeline/stage/steps.h"

#include <string.h>

/* Less PTX is soon assembled; a longer list of kernels is more than one argument can hold. */
enum { LEAST_PTX_BYTES = 32 * 1024, LIST_LIMIT = 120 * 1024 };

#define REPORT_START "ptxas info    : Compiling entry function '"

/* ptxas's part of a log, which is its end. */
static const char *assembler_log(GBytes *log)
{
    const char *text = bytes_text(log);
    if (g_str_has_prefix(text, "ptxas "))
        return text;
    const char *first = strstr(text, "\nptxas ");
    return first ? first + 1 : "";
}

/* Anything else may name a line, or depend on the rest of the module. */
static bool has_only_figures(const char *log)
{
    return !g_regex_match_simple(
        "^(?!ptxas info *: ([0-9]+ bytes gmem|Compiling entry function|Function properties for|"
        "Used [0-9]+ registers|Compile time)| +[0-9]+ bytes stack frame).",
        log, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static bool can_be_spliced(const Products *products, const Recipe *recipe)
{
    g_autoptr(Cubin) cubin = cubin_new(products->cubin, NULL);
    /* The labels in jump tables are numbered in a way of their own. */
    g_autofree char *left_out =
        cubin ? raw_sass_left_out(cubin, recipe->toolkit->disassembler_version) : NULL;
    return left_out && raw_sass_applies(cubin) && !*left_out &&
           has_only_figures(assembler_log(products->log));
}

/* The compiler's messages, and the base's report with the patch's in place of those kernels'. */
static GBytes *merge_logs(GBytes *compiler_log, const char *base, const char *patch)
{
    g_auto(GStrv) old_reports = g_strsplit(base, REPORT_START, -1);
    g_auto(GStrv) new_reports = g_strsplit(patch, REPORT_START, -1);
    GString *log = g_string_new(bytes_text(compiler_log));
    for (char **old = old_reports; *old; old++) {
        const char *report = *old;
        for (char **new = new_reports; old != old_reports &&*new; new ++)
            if (strncmp(*old, *new, strcspn(*old, "'") + 1) == 0)
                report = *new;
        g_string_append(g_string_append(log, old == old_reports ? "" : REPORT_START), report);
    }
    return g_string_free_to_bytes(log);
}

static bool has_same_relocations(const GArray *a, const GArray *b)
{
    if (!a || !b || a->len != b->len)
        return a == b;
    for (unsigned i = 0; i < a->len; i++) {
        const CubinRelocation *x = &g_array_index(a, CubinRelocation, i);
        const CubinRelocation *y = &g_array_index(b, CubinRelocation, i);
        if (x->offset != y->offset || x->type != y->type || x->addend != y->addend ||
            x->symbol->value != y->symbol->value || !g_str_equal(x->symbol->name, y->symbol->name))
            return false;
    }
    return true;
}

static bool is_same_section(const Cubin *base, const Cubin *patch, const char *prefix,
                            const char *name)
{
    const CubinSection *a = cubin_section(base, prefix, name);
    const CubinSection *b = cubin_section(patch, prefix, name);
    if (!a || !b)
        return a == b;
    return a->size == b->size && a->alignment == b->alignment &&
           (!a->data || !b->data || memcmp(a->data, b->data, a->size) == 0) &&
           has_same_relocations(a->relocations, b->relocations);
}

typedef struct {
    const Cubin *cubin;
    const SassText *sass;
} Assembly;

/* Whether a kernel finds in the patch all that it uses where the whole module has it. */
static bool fits(const Assembly *base, const Assembly *patch, const PtxChanges *changes,
                 const char *symbol)
{
    static const struct {
        const char *operand, *section;
    } banks[] = {{"c[0x3]", ".nv.constant3"}, {"c[0x4]", ".nv.constant4"}};
    g_autofree char *code = g_strconcat(".text.", symbol, NULL);
    if (!cubin_section(base->cubin, code, "") || !cubin_section(patch->cubin, code, ""))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(banks); i++) {
        bool is_used = sass_text_mentions(patch->sass, code, banks[i].operand);
        if (is_used != sass_text_mentions(base->sass, code, banks[i].operand) ||
            (is_used && !is_same_section(base->cubin, patch->cubin, banks[i].section, "")))
            return false;
    }
    return !changes->has_common_shared ||
           is_same_section(base->cubin, patch->cubin, ".nv.shared.", symbol);
}

static bool build_patch(Shortcuts *shortcuts, Compilation *patch, const GPtrArray *entries)
{
    g_autofree char *list = words_join(entries, ",");
    if (!entries->len)
        return true;
    if (strlen(list) > LIST_LIMIT)
        return false;
    if (!shortcuts_assemble(shortcuts, patch, list) &&
        !step_assemble(patch, WORDS("-e", list), NULL))
        return false;
    return !patch->has_failed && can_be_spliced(&patch->products, patch->recipe) &&
           shortcuts_disassemble(shortcuts, patch);
}

static GBytes *splice_patch(const Products *base, const Products *patch, const PtxChanges *changes)
{
    g_autoptr(Cubin) base_cubin = cubin_new(base->cubin, NULL);
    g_autoptr(Cubin) patch_cubin = patch->cubin ? cubin_new(patch->cubin, NULL) : NULL;
    g_autoptr(SassText) base_sass = sass_text_new(base->sass);
    g_autoptr(SassText) patch_sass = sass_text_new(patch->sass);
    if (!base_cubin || !base_sass || !patch_sass)
        return NULL;
    Assembly whole = {base_cubin, base_sass}, part = {patch_cubin, patch_sass};
    FOR_EACH(const char, symbol, changes->entries)
        if (!fits(&whole, &part, changes, symbol))
            return NULL;
    return sass_splice(base_cubin, base_sass, patch_sass, changes->moved_lines);
}

bool reuse_build(Shortcuts *shortcuts, Compilation *compilation)
{
    Products *products = &compilation->products;
    g_auto(Products) base = {0};
    g_auto(PtxChanges) changes = {0};
    if (shortcuts_are_off(shortcuts) || compilation->recipe->no_cache ||
        g_bytes_get_size(products->ptx) < LEAST_PTX_BYTES ||
        !store_find_base(compilation->recipe, compilation->toolchain, &base) ||
        !can_be_spliced(&base, compilation->recipe) ||
        !ptx_changes_find(base.ptx, products->ptx, &changes))
        return false;

    Compilation part = *compilation;
    part.products = (Products){.ptx = g_bytes_ref(products->ptx)};
    bool is_built = build_patch(shortcuts, &part, changes.entries);
    g_auto(Products) patch = part.products;
    products->sass = is_built ? splice_patch(&base, &patch, &changes) : NULL;
    if (!products->sass)
        return false;
    g_autoptr(GBytes) compiler_log = products->log;
    products->log = merge_logs(compiler_log, assembler_log(base.log), bytes_text(patch.log));
    products->cubin = g_steal_pointer(&base.cubin);
    products->patch = patch.cubin ? g_steal_pointer(&patch.cubin) : bytes_from_text("");
    compilation->shortcuts_taken = part.shortcuts_taken | TOOK_REUSE;
    return true;
}

void reuse_offer_base(const Compilation *compilation, const char *products_key)
{
    const Products *products = &compilation->products;
    if (!products->patch && compilation->shortcuts_taken & TOOK_WARM_DISASSEMBLER &&
        g_bytes_get_size(products->ptx) >= LEAST_PTX_BYTES &&
        can_be_spliced(products, compilation->recipe))
        store_put_base(compilation->recipe, compilation->toolchain, products_key);
}
