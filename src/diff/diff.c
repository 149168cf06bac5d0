#include "diff/diff.h"

#include "base/words.h"
#include "diff/pair.h"

#include <string.h>

static void kernel_diff_free(KernelDiff *diff)
{
    for (int form = 0; form < FORM_LIMIT; form++)
        sheet_free(diff->sheets[form]);
    g_clear_pointer(&diff->reasons, g_ptr_array_unref);
    g_clear_pointer(&diff->effects, g_ptr_array_unref);
    g_clear_pointer(&diff->worse, g_ptr_array_unref);
    g_clear_pointer(&diff->opcodes, g_array_unref);
    g_free(diff);
}

static Diff *diff_empty(Listing *old_listing, Listing *new_listing)
{
    Diff *diff = g_new(Diff, 1);
    *diff = (Diff){{listing_ref(old_listing), listing_ref(new_listing)},
                   g_ptr_array_new_with_free_func((GDestroyNotify)kernel_diff_free)};
    return diff;
}

Diff *diff_new(Listing *old_listing, Listing *new_listing)
{
    Diff *diff = diff_empty(old_listing, new_listing);
    pair_kernels(diff);
    return diff;
}

Diff *diff_of_two(Listing *const listings[SIDE_COUNT], const Kernel *const kernels[SIDE_COUNT])
{
    Diff *diff = diff_empty(listings[OLD], listings[NEW]);
    KernelDiff *pair = g_new(KernelDiff, 1);
    *pair = (KernelDiff){.listings = {listings[OLD], listings[NEW]},
                         .kernels = {kernels[OLD], kernels[NEW]},
                         .is_chosen = true};
    g_ptr_array_add(diff->kernels, pair);
    return diff;
}

void diff_free(Diff *diff)
{
    if (!diff)
        return;
    g_ptr_array_unref(diff->kernels);
    listing_unref(diff->listings[OLD]);
    listing_unref(diff->listings[NEW]);
    g_free(diff);
}

KernelDiff *diff_find(const Diff *diff, const Kernel *kernel)
{
    for (unsigned i = 0; diff && kernel && i < diff->kernels->len; i++) {
        KernelDiff *pair = diff->kernels->pdata[i];
        if (pair->kernels[OLD] == kernel || pair->kernels[NEW] == kernel)
            return pair;
    }
    return NULL;
}

/* The user's files that either kernel has code from, one after the other. */
static Side *source_side(const KernelDiff *diff, int side)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (int each = NEW; each >= OLD; each--) {
        if (!diff->kernels[each] || (diff->is_chosen && each != side))
            continue;
        FOR_EACH_VALUE(const LineCost, cost, diff->kernels[each]->costs) {
            const SourceFile *file = sources_file(diff->listings[each]->sources, cost->file);
            if (file->in_project && !words_contain(paths, file->path))
                g_ptr_array_add(paths, file->path);
        }
    }
    const Sources *sources = diff->listings[side]->sources;
    Side *result = side_new(FORM_SOURCE, diff->listings[side], diff->kernels[side]);
    for (unsigned i = 0; i < paths->len; i++) {
        int file = sources_find_file(sources, paths->pdata[i]);
        if (file != NO_FILE)
            side_add_file(result, sources_file(sources, (uint32_t)file));
    }
    return result;
}

static Side *make_side(const KernelDiff *diff, Form form, int side)
{
    if (form == FORM_SOURCE)
        return source_side(diff, side);
    const Listing *listing = diff->listings[side];
    Form own = listing_find_form(listing, listing_form(diff->listings[NEW], form)->name);
    return own == FORM_LIMIT ? side_new(form, listing, NULL)
                             : side_new(own, listing, diff->kernels[side]);
}

bool kernel_diff_has_new_code(const KernelDiff *diff)
{
    if (!diff || !diff->kernels[OLD] || !diff->kernels[NEW])
        return false;
    const CubinSection *a = diff->kernels[OLD]->code, *b = diff->kernels[NEW]->code;
    return !a || !b || !a->data || !b->data || a->size != b->size ||
           memcmp(a->data, b->data, a->size) != 0;
}

const Sheet *kernel_diff_sheet(KernelDiff *diff, Form form)
{
    if (!diff->sheets[form])
        diff->sheets[form] = sheet_new(make_side(diff, form, OLD), make_side(diff, form, NEW));
    return diff->sheets[form];
}

const Kernel *kernel_diff_subject(const KernelDiff *diff)
{
    return diff->kernels[NEW] ? diff->kernels[NEW] : diff->kernels[OLD];
}
