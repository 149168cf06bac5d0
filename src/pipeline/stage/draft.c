#include "pipeline/stage/draft.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/words.h"
#include "listing/names/names.h"
#include "pipeline/alone/alone.h"
#include "pipeline/alone/source_words.h"

#include <string.h>

typedef struct {
    char *wanted, *symbol;
    Products products;
} Part;

static void part_free(void *pointer)
{
    Part *part = pointer;
    g_free(part->wanted);
    g_free(part->symbol);
    products_clear(&part->products);
    g_free(part);
}

Draft *draft_new(GBytes *text)
{
    Draft *draft = g_new(Draft, 1);
    *draft =
        (Draft){.outline = outline_new(text), .parts = g_ptr_array_new_with_free_func(part_free)};
    return draft;
}

void draft_free(Draft *draft)
{
    if (!draft)
        return;
    outline_free(draft->outline);
    g_clear_pointer(&draft->symbols, g_ptr_array_unref);
    g_bytes_unref(draft->ptx);
    g_ptr_array_unref(draft->parts);
    g_free(draft);
}

bool draft_set_symbols(Draft *draft, GPtrArray *symbols)
{
    g_autoptr(GPtrArray) former = draft->symbols;
    draft->symbols = g_ptr_array_ref(symbols);
    for (unsigned i = draft->parts->len; i-- > 0;) {
        const Part *part = draft->parts->pdata[i];
        if (!words_contain(symbols, part->symbol))
            g_ptr_array_remove_index(draft->parts, i);
    }
    bool is_same = former && former->len == symbols->len;
    for (unsigned i = 0; is_same && i < symbols->len; i++)
        is_same = g_str_equal(former->pdata[i], symbols->pdata[i]);
    return !is_same;
}

void draft_add_part(Draft *draft, const char *wanted, const char *symbol, Products *products)
{
    Part *part = g_new(Part, 1);
    *part = (Part){.wanted = g_strdup(wanted), .symbol = g_strdup(symbol), .products = *products};
    *products = (Products){0};
    g_ptr_array_add(draft->parts, part);
}

static const Part *find_part(const Draft *draft, const char *symbol)
{
    FOR_EACH(const Part, part, draft->parts)
        if (g_str_equal(part->wanted, symbol) || g_str_equal(part->symbol, symbol))
            return part;
    return NULL;
}

bool draft_has_part(const Draft *draft, const char *symbol)
{
    return find_part(draft, symbol) != NULL;
}

/* Names and labels are numbered across the unit, so only the opcodes count. 0 without the kernel.
 */
static uint64_t hash_opcodes(GBytes *ptx, const char *symbol)
{
    Span entry = entry_text(ptx, symbol);
    uint64_t hash = 0;
    for (const char *at = entry.start;
         at && (at = memmem(at, entry.start + entry.length - at, "\n\t", 2));) {
        at += 2;
        if (g_ascii_islower(*at))
            hash = hash_combine(hash, XXH3_64bits(at, strcspn(at, " \t;\n")));
    }
    return hash;
}

void draft_find_refuted(const Draft *draft, GBytes *whole_ptx, GPtrArray *symbols)
{
    FOR_EACH(const Part, part, draft->parts) {
        uint64_t whole = hash_opcodes(whole_ptx, part->symbol);
        if (whole && whole != hash_opcodes(part->products.ptx, part->symbol))
            words_add(symbols, part->symbol);
    }
}

static void add_outlines(const Draft *draft, Listing *listing)
{
    g_autofree KernelOutline *outlines = g_new0(KernelOutline, draft->symbols->len + 1);
    g_autoptr(GPtrArray) paths = words_new();
    g_autofree char *last_identifier = NULL;
    KernelOutline place = {0};
    for (unsigned i = 0; i < draft->symbols->len; i++) {
        const char *symbol = draft->symbols->pdata[i];
        g_autofree char *identifier = name_identifier(symbol);
        /* A template's instantiations mostly come together. */
        if (g_strcmp0(identifier, last_identifier) != 0) {
            set_string(&last_identifier, identifier);
            g_autoptr(GPtrArray) found = outline_find_kernels(draft->outline, identifier);
            const Declaration *only = found->len == 1 ? found->pdata[0] : NULL;
            place = (KernelOutline){0};
            if (only) {
                g_ptr_array_add(paths, declaration_file(only));
                place = (KernelOutline){.path = paths->pdata[paths->len - 1],
                                        .first = only->first_line,
                                        .last = only->last_line};
            }
        }
        const Part *part = find_part(draft, symbol);
        outlines[i] = place;
        outlines[i].symbol = part ? part->symbol : symbol;
    }
    listing_add_outlines(listing, outlines, draft->symbols->len);
}

Listing *draft_listing(const Draft *draft, const Build *build, SourceReader *reader)
{
    g_autoptr(Listing) listing = source_reader_begin(build);
    for (unsigned i = 0; i < draft->parts->len; i++)
        if (!listing_add_part(listing, &((Part *)draft->parts->pdata[i])->products, NULL))
            return NULL;
    if (draft->ptx && !listing_add_part(listing, &(Products){.ptx = draft->ptx}, NULL))
        return NULL;
    add_outlines(draft, listing);
    g_autoptr(GBytes) words = source_words_find(draft->outline, draft->symbols);
    g_string_append(listing->source_words, bytes_text(words));
    source_reader_finish(reader, build, listing);
    return g_steal_pointer(&listing);
}
