#include "compare/matchup.h"

#include "diff/verdict.h"
#include "listing/pattern.h"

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
        Match own = kernel ? pattern_match(pattern, kernel->symbol, kernel->label) : MATCH_NONE;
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

static void matchup_free(void *pointer)
{
    Matchup *matchup = pointer;
    g_clear_pointer(&matchup->effects, effects_free);
    g_ptr_array_unref(matchup->kernels);
    diff_free(matchup->diff);
    diff_target_free(matchup->sides[OLD]);
    diff_target_free(matchup->sides[NEW]);
    g_free(matchup);
}

static Matchup *matchup_new(Build *before, Build *after, const char *pattern, Launch launch)
{
    Matchup *matchup = g_new0(Matchup, 1);
    matchup->arch = (after ? after : before)->listing->arch;
    matchup->sides[OLD] = before ? diff_target_of_build(before, NULL) : NULL;
    matchup->sides[NEW] = after ? diff_target_of_build(after, NULL) : NULL;
    matchup->diff = diff_targets_compare(matchup->sides);
    effects_set_launch(matchup->diff, launch);
    matchup->kernels = diff_select_kernels(matchup->diff, pattern);
    return matchup;
}

static Build *build_for(const DiffTarget *side, const char *arch)
{
    for (unsigned i = 0; i < side->builds->len; i++) {
        Build *build = side->builds->pdata[i];
        if (g_str_equal(build->listing->arch, arch))
            return build;
    }
    return NULL;
}

GPtrArray *matchups_new(DiffTarget *const sides[SIDE_COUNT], const char *pattern, Launch launch)
{
    GPtrArray *matchups = g_ptr_array_new_with_free_func(matchup_free);
    /* With --old-arch, or one architecture a side, the change of architecture is the subject. */
    bool is_across =
        sides[OLD]->request->arch || (sides[OLD]->builds->len == 1 && sides[NEW]->builds->len == 1);
    for (unsigned i = 0; i < sides[NEW]->builds->len; i++) {
        Build *after = sides[NEW]->builds->pdata[i];
        Build *before = is_across ? sides[OLD]->build : build_for(sides[OLD], after->listing->arch);
        g_ptr_array_add(matchups, matchup_new(before, after, pattern, launch));
    }
    for (unsigned i = 0; !is_across && i < sides[OLD]->builds->len; i++) {
        Build *before = sides[OLD]->builds->pdata[i];
        if (!build_for(sides[NEW], before->listing->arch))
            g_ptr_array_add(matchups, matchup_new(before, NULL, pattern, launch));
    }
    return matchups;
}

char *matchups_find_unmatched(const GPtrArray *matchups, const char *patterns)
{
    g_auto(GStrv) each = g_strsplit(patterns ? patterns : "", "\n", -1);
    for (char **pattern = each; *pattern; pattern++) {
        unsigned count = 0;
        for (unsigned i = 0; i < matchups->len && !count; i++) {
            g_autoptr(GPtrArray) kernels =
                diff_select_kernels(((Matchup *)matchups->pdata[i])->diff, *pattern);
            count += kernels->len;
        }
        if (!count)
            return g_strdup(*pattern);
    }
    return NULL;
}
