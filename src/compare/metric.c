#include "compare/metric.h"

#include "base/words.h"
#include "compare/effects.h"
#include "diff/verdict.h"
#include "listing/pattern.h"

#include <string.h>

enum { OPCODES_TO_NAME = 8, LONGEST_NAME_TO_SPELL = 100 };

const char *metric_name(Metric metric)
{
    return WORDS("instructions", "registers", "spills", "shared", "stack", "constant")[metric];
}

Metrics metrics_of_kernel(const Kernel *kernel)
{
    if (!kernel)
        return (Metrics){{UNKNOWN_AMOUNT, UNKNOWN_AMOUNT, UNKNOWN_AMOUNT, UNKNOWN_AMOUNT,
                          UNKNOWN_AMOUNT, UNKNOWN_AMOUNT}};
    return (Metrics){{kernel_instruction_count(kernel), kernel->resources[RESOURCE_REGISTERS],
                      kernel_spill_bytes(kernel), kernel->resources[RESOURCE_SHARED_BYTES],
                      kernel->resources[RESOURCE_STACK_BYTES], UNKNOWN_AMOUNT}};
}

Metrics metrics_of_side(const KernelDiff *diff, int side)
{
    Metrics metrics = metrics_of_kernel(diff->kernels[side]);
    if (diff->kernels[side])
        metrics.values[METRIC_CONSTANT] = diff->footprints[side].constant_bytes;
    return metrics;
}

int metric_change(const Metrics sides[SIDE_COUNT], Metric metric)
{
    int before = sides[OLD].values[metric], after = sides[NEW].values[metric];
    return before == UNKNOWN_AMOUNT || after == UNKNOWN_AMOUNT ? 0 : after - before;
}

char *metric_format(const Metrics sides[SIDE_COUNT], Metric metric)
{
    int value = sides[sides[NEW].values[metric] == UNKNOWN_AMOUNT ? OLD : NEW].values[metric];
    int change = metric_change(sides, metric);
    return value == UNKNOWN_AMOUNT ? g_strdup("-")
           : change                ? g_strdup_printf("%d (%+d)", value, change)
                                   : g_strdup_printf("%d", value);
}

char *kernel_diff_remarks(KernelDiff *diff)
{
    g_autoptr(GPtrArray) parts = words_new();
    const Kernel *before = diff->kernels[OLD], *after = diff->kernels[NEW];
    if (!before || !after)
        return g_strdup("");
    if (!g_str_equal(before->name, after->name)) {
        bool has_new_label = !g_str_equal(before->label, after->label);
        if (has_new_label || strlen(before->name) <= LONGEST_NAME_TO_SPELL)
            words_add_printf(parts, "was %s", has_new_label ? before->label : before->name);
        else
            words_add(parts, "new signature");
    }
    g_autofree char *reasons = words_join(diff->reasons, ", ");
    if (*reasons)
        words_add_printf(parts, "differs in %s", reasons);
    const GPtrArray *effects = effects_summary(diff);
    for (unsigned i = 0; i < effects->len; i++)
        words_add(parts, effects->pdata[i]);
    if (diff->moved)
        words_add_printf(parts, "%u moved", diff->moved);

    g_autoptr(GString) mix = g_string_new("");
    for (unsigned i = 0; i < MIN(diff->opcodes->len, OPCODES_TO_NAME); i++) {
        const OpcodeChange *each = &g_array_index(diff->opcodes, OpcodeChange, i);
        g_string_append_printf(mix, "%s%+d %s", i ? ", " : "", each->change, each->opcode);
    }
    if (mix->len)
        words_add_printf(parts, "%s%s", mix->str,
                         diff->opcodes->len > OPCODES_TO_NAME ? ", ..." : "");
    return words_join(parts, "; ");
}

static int most_changed_first(const void *a, const void *b)
{
    static const int ranks[] = {[VERDICT_CHANGED] = 0,
                                [VERDICT_ADDED] = 1,
                                [VERDICT_REMOVED] = 2,
                                [VERDICT_RENAMED_REGISTERS] = 3,
                                [VERDICT_IDENTICAL] = 4};
    return ranks[(*(KernelDiff *const *)a)->verdict] - ranks[(*(KernelDiff *const *)b)->verdict];
}

GPtrArray *diff_select(Diff *diff, const char *pattern)
{
    Selection selection = selection_begin();
    for (unsigned i = 0; i < diff->kernels->len; i++) {
        KernelDiff *pair = diff->kernels->pdata[i];
        Match match = MATCH_NONE;
        for (int side = OLD; side <= NEW; side++) {
            const Kernel *kernel = pair->kernels[side];
            Match own = kernel ? pattern_match(pattern, kernel->symbol, kernel->label) : MATCH_NONE;
            match = MAX(match, own);
        }
        selection_offer(&selection, pair, match);
    }
    for (unsigned i = 0; i < selection.items->len; i++)
        kernel_diff_judge(selection.items->pdata[i]);
    g_ptr_array_sort(selection.items, most_changed_first);
    return selection.items;
}
