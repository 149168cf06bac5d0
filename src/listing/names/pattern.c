#include "listing/names/pattern.h"

#include "base/words.h"
#include "listing/names/names.h"
#include "listing/nearest.h"

#include <string.h>

enum { NAMES_TO_SUGGEST = 12 };

Match pattern_match(const char *pattern, const char *symbol, const char *spellings)
{
    if (!pattern || g_str_equal(pattern, symbol))
        return MATCH_WHOLE;
    g_autofree char *wanted = replace_all(pattern, " ", "");
    g_autofree char *full = name_full(symbol);
    g_autofree char *qualified = name_qualified(symbol);
    g_autofree char *brief = name_short(symbol);
    g_autofree char *base = g_strndup(brief, strcspn(brief, "<"));

    Match match = after_prefix(pattern, "_Z") && strstr(symbol, pattern) ? MATCH_PART : MATCH_NONE;
    g_autofree char *all = g_strjoin("\n", spellings, base, brief, qualified, full, NULL);
    g_auto(GStrv) forms = g_strsplit(all, "\n", -1);
    for (char **form = forms; *form; form++) {
        g_autofree char *name = replace_all(*form, " ", "");
        if (g_str_equal(name, wanted))
            return MATCH_WHOLE;
        if (strstr(name, wanted) || g_pattern_match_simple(wanted, name))
            match = MATCH_PART;
    }
    return match;
}

GPtrArray *pattern_filter(const char *patterns, const GPtrArray *items, Matcher match_item)
{
    g_autofree bool *is_selected = g_new0(bool, items->len);
    g_auto(GStrv) each = g_strsplit(patterns ? patterns : "", "\n", -1);
    g_autofree Match *matches = g_new(Match, items->len);
    for (char **pattern = each; *pattern; pattern++) {
        Match best = MATCH_PART;
        for (unsigned i = 0; i < items->len; i++) {
            matches[i] = match_item(*pattern, items->pdata[i]);
            best = MAX(best, matches[i]);
        }
        for (unsigned i = 0; i < items->len; i++)
            is_selected[i] |= matches[i] == best;
    }
    GPtrArray *selected = g_ptr_array_new();
    for (unsigned i = 0; i < items->len; i++)
        if (is_selected[i] || !*each)
            g_ptr_array_add(selected, items->pdata[i]);
    return selected;
}

char *pattern_find_unmatched(const char *patterns, const GPtrArray *items, Matcher match_item)
{
    g_auto(GStrv) each = g_strsplit(patterns ? patterns : "", "\n", -1);
    for (char **pattern = each; *pattern; pattern++) {
        bool has_match = false;
        for (unsigned i = 0; i < items->len && !has_match; i++)
            has_match = match_item(*pattern, items->pdata[i]) != MATCH_NONE;
        if (!has_match)
            return g_strdup(*pattern);
    }
    return NULL;
}

Match match_kernel(const char *pattern, const void *item)
{
    const Kernel *kernel = item;
    if (g_strcmp0(pattern, kernel->key) == 0)
        return MATCH_WHOLE;
    return pattern_match(pattern, kernel->symbol, kernel->spellings);
}

GPtrArray *pattern_select(const char *patterns, const Listing *listing, GError **error)
{
    g_autofree char *unmatched = pattern_find_unmatched(patterns, listing->kernels, match_kernel);
    if (!unmatched || !listing->kernels->len)
        return pattern_filter(patterns, listing->kernels, match_kernel);
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    FOR_EACH(const Kernel, kernel, listing->kernels)
        g_ptr_array_add(labels, kernel->label);
    g_autofree char *known = names_join(labels, NAMES_TO_SUGGEST);
    fail(error, "no kernel matches '%s'; there are: %s", unmatched, known);
    return NULL;
}

static int rank(const Listing *listing, const Kernel *kernel)
{
    FrameId first = kernel_first_frame(kernel, listing->sources);
    if (first && sources_frame(listing->sources, first)->file == listing->main_file)
        return 2;
    return kernel_first_line_in(kernel, listing->main_file) != 0;
}

const Kernel *pattern_first_kernel(const Listing *listing, const char *pattern, unsigned line)
{
    const Kernel *best = pattern ? listing_find_symbol(listing, pattern) : NULL;
    if (best)
        return best;
    g_autoptr(GPtrArray) matches = pattern_filter(pattern, listing->kernels, match_kernel);
    const GPtrArray *kernels = matches->len ? matches : listing->kernels;
    best = line ? kernel_nearest(kernels, listing->main_file, line) : NULL;
    if (best)
        return best;
    FOR_EACH(const Kernel, kernel, kernels)
        if (!best || rank(listing, kernel) > rank(listing, best))
            best = kernel;
    return best;
}
