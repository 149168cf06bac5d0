#include "ui/diff/result.h"

#include "compare/arch_diff.h"
#include "compare/effects.h"
#include "compare/glimpse.h"
#include "report/diffwords.h"

DiffResult *diff_result_new(void)
{
    DiffResult *result = g_atomic_rc_box_new0(DiffResult);
    result->remarks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_mutex_init(&result->lock);
    return result;
}

static void diff_result_clear(DiffResult *result)
{
    g_mutex_clear(&result->lock);
    g_hash_table_unref(result->remarks);
    g_clear_pointer(&result->kernels, g_ptr_array_unref);
    diff_free(result->diff);
    diff_target_free(result->sides[OLD]);
    diff_target_free(result->sides[NEW]);
    g_free(result->error);
    g_free(result->scope);
    g_free(result->built_with);
}
DEFINE_SHARED(DiffResult, diff_result)

void diff_result_compare(DiffResult *result, Launch launch, const char *symbol)
{
    DiffTarget **sides = result->sides;
    g_autofree char *after = heading_describe(sides[NEW], sides[OLD]);
    g_autofree char *before = sides[OLD] ? heading_describe(sides[OLD], sides[NEW]) : NULL;
    if (before && !g_str_equal(before, after))
        result->built_with = g_strdup_printf("%s → %s", before, after);
    else
        result->built_with = g_strdup_printf("both %s", after);
    g_autoptr(GPtrArray) unseen = diff_targets_unseen(sides);
    result->scope = heading_scope(sides[NEW]->build->listing->arch, unseen);
    result->diff = diff_targets_compare(sides);
    effects_set_launch(result->diff, launch);
    result->is_provisional = symbol != NULL;
    result->kernels = symbol ? g_ptr_array_new() : diff_select_kernels(result->diff, NULL);
    KernelDiff *pair = symbol ? glimpse_find(result->diff, sides, symbol) : NULL;
    if (pair)
        g_ptr_array_add(result->kernels, pair);
}

char *diff_result_prepare(DiffResult *result, KernelDiff *pair)
{
    g_mutex_lock(&result->lock);
    for (Form form = 0; form < pair->listings[NEW]->form_count; form++)
        kernel_diff_sheet(pair, form);
    char *remarks = kernel_diff_remarks(pair);
    g_mutex_unlock(&result->lock);
    return remarks;
}

int diff_result_find(const DiffResult *result, const char *name, bool only_if_changed)
{
    for (int i = (int)result->kernels->len; name && i-- > 0;) {
        const KernelDiff *pair = result->kernels->pdata[i];
        const Kernel *kernel = kernel_diff_subject(pair);
        bool is_named = g_str_equal(kernel->name, name) || g_str_equal(kernel->label, name);
        if (is_named && (!only_if_changed || pair->verdict != VERDICT_IDENTICAL))
            return i;
    }
    return 0;
}
