#include "compare/arch_diff.h"

#include "diff/verdict.h"
#include "listing/names/pattern.h"

static int most_changed_first(const void *a, const void *b)
{
    static const int ranks[] = {[VERDICT_CHANGED] = 0,
                                [VERDICT_ADDED] = 1,
                                [VERDICT_REMOVED] = 2,
                                [VERDICT_RENAMED_REGISTERS] = 3,
                                [VERDICT_IDENTICAL] = 4};
    return ranks[(*(KernelDiff *const *)a)->verdict] - ranks[(*(KernelDiff *const *)b)->verdict];
}

static Match match_pair(const char *pattern, const void *item)
{
    const KernelDiff *pair = item;
    Match match = MATCH_NONE;
    for (int side = OLD; side <= NEW; side++) {
        const Kernel *kernel = pair->kernels[side];
        Match own = kernel ? match_kernel(pattern, kernel) : MATCH_NONE;
        match = MAX(match, own);
    }
    return match;
}

GPtrArray *diff_select_kernels(Diff *diff, const char *pattern)
{
    GPtrArray *pairs = pattern_filter(pattern, diff->kernels, match_pair);
    for (unsigned i = 0; i < pairs->len; i++)
        kernel_diff_judge(pairs->pdata[i]);
    g_ptr_array_sort(pairs, most_changed_first);
    return pairs;
}

const Build *arch_diff_build(const ArchDiff *arch_diff)
{
    return arch_diff->sides[arch_diff->sides[NEW] ? NEW : OLD]->build;
}

static void arch_diff_free(void *pointer)
{
    ArchDiff *arch_diff = pointer;
    g_clear_pointer(&arch_diff->effects, effects_free);
    g_ptr_array_unref(arch_diff->kernels);
    diff_free(arch_diff->diff);
    diff_target_free(arch_diff->sides[OLD]);
    diff_target_free(arch_diff->sides[NEW]);
    g_free(arch_diff);
}

static ArchDiff *arch_diff_new(const DiffTarget *old_side, Build *before, Build *after,
                               const char *pattern, Launch launch)
{
    ArchDiff *arch_diff = g_new0(ArchDiff, 1);
    arch_diff->arch = (after ? after : before)->listing->arch;
    if (before) {
        DiffTarget *target = arch_diff->sides[OLD] = diff_target_of_build(before, NULL);
        for (int side = OLD; old_side && side <= NEW; side++)
            target->kernels[side] = g_strdup(old_side->kernels[side]);
    }
    arch_diff->sides[NEW] = after ? diff_target_of_build(after, NULL) : NULL;
    arch_diff->diff = diff_targets_compare(arch_diff->sides);
    effects_set_launch(arch_diff->diff, launch);
    arch_diff->kernels = diff_select_kernels(arch_diff->diff, pattern);
    return arch_diff;
}

/* The side's build of the same variant, or else its first for the architecture. */
static Build *counterpart(const DiffTarget *side, const Build *other, bool is_across)
{
    if (!side)
        return NULL;
    Build *found = NULL;
    FOR_EACH(Build, build, side->builds) {
        if (!is_across && !g_str_equal(build->listing->arch, other->listing->arch))
            continue;
        if (g_strcmp0(build->variant, other->variant) == 0)
            return build;
        found = found ? found : build;
    }
    return found;
}

GPtrArray *arch_diffs_new(DiffTarget *const sides[SIDE_COUNT], const char *pattern, Launch launch)
{
    GPtrArray *arch_diffs = g_ptr_array_new_with_free_func(arch_diff_free);
    /* With --old-arch, or one architecture a side, the change of architecture is the subject. */
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    const GPtrArray *old_builds = sides[OLD] ? sides[OLD]->builds : none;
    const GPtrArray *new_builds = sides[NEW] ? sides[NEW]->builds : none;
    bool is_across =
        (sides[OLD] && sides[OLD]->request->arch) || (old_builds->len == 1 && new_builds->len == 1);
    g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);
    FOR_EACH(Build, after, new_builds) {
        Build *before = counterpart(sides[OLD], after, is_across);
        g_hash_table_add(paired, before);
        g_ptr_array_add(arch_diffs, arch_diff_new(sides[OLD], before, after, pattern, launch));
    }
    FOR_EACH(Build, before, old_builds) {
        if (g_hash_table_contains(paired, before))
            continue;
        Build *after = counterpart(sides[NEW], before, is_across);
        g_ptr_array_add(arch_diffs, arch_diff_new(sides[OLD], before, after, pattern, launch));
    }
    return arch_diffs;
}

char *arch_diffs_find_unmatched(const GPtrArray *arch_diffs, const char *patterns)
{
    g_auto(GStrv) each = g_strsplit(patterns ? patterns : "", "\n", -1);
    for (char **pattern = each; *pattern; pattern++) {
        unsigned count = 0;
        FOR_EACH(const ArchDiff, arch_diff, arch_diffs) {
            g_autoptr(GPtrArray) kernels = diff_select_kernels(arch_diff->diff, *pattern);
            count += kernels->len;
        }
        if (!count)
            return g_strdup(*pattern);
    }
    return NULL;
}
