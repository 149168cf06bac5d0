#include "compare/limit.h"

#include "base/words.h"
#include "diff/verdict.h"

#include <string.h>

typedef struct {
    const char *text;
    Metric metric;
    bool if_less, if_equal, if_greater;
    bool is_change, is_percent;
    double threshold;
} Limit;

static bool parse(const char *text, Limit *limit)
{
    enum { NAME = 1, RELATION, SIGN, NUMBER, PERCENT };
    g_autoptr(GRegex) pattern =
        g_regex_new("^ *([a-z][-a-z]*) *(>=?|<=?|==?|!=) *([-+]?)([0-9]+(?:\\.[0-9]+)?) *(%?) *$",
                    G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(pattern, text, 0);
    if (g_strv_length(parts) <= PERCENT)
        return false;
    bool differs = *parts[RELATION] == '!';
    *limit =
        (Limit){.text = text,
                .if_less = differs || *parts[RELATION] == '<',
                .if_equal = !differs && strchr(parts[RELATION], '='),
                .if_greater = differs || *parts[RELATION] == '>',
                .is_change = *parts[SIGN],
                .is_percent = *parts[PERCENT],
                .threshold = g_ascii_strtod(parts[NUMBER], NULL) * (*parts[SIGN] == '-' ? -1 : 1)};
    while (limit->metric < ALL_METRICS && !g_str_equal(parts[NAME], metric_name(limit->metric)))
        limit->metric++;
    /* Occupancy is itself a percentage. */
    if (limit->metric == METRIC_OCCUPANCY && !limit->is_change)
        limit->is_percent = false;
    return limit->metric < ALL_METRICS && (limit->is_change || !limit->is_percent);
}

GArray *limits_parse(char **texts, bool allow_changes, GError **error)
{
    g_autoptr(GArray) limits = g_array_new(FALSE, FALSE, sizeof(Limit));
    for (; texts && *texts; texts++) {
        Limit limit;
        if (!parse(*texts, &limit))
            return fail_null(error,
                             "'%s' is not a limit; write one like 'spills>0', 'registers>+8' or "
                             "'instructions>+5%%' "
                             "(there are also shared, stack, constant, occupancy, findings, "
                             "conflicts, cycles, spill-stores and "
                             "spill-loads), and quote it",
                             *texts);
        if (!allow_changes && (limit.is_change || limit.metric == METRIC_CONSTANT))
            return fail_null(error, "the limit '%s' takes a comparison; use cupane diff", *texts);
        g_array_append_val(limits, limit);
    }
    return g_steal_pointer(&limits);
}

static unsigned count_changes(const GArray *limits)
{
    unsigned count = 0;
    FOR_EACH_VALUE(const Limit, limit, limits)
        count += limit->is_change;
    return count;
}

bool limits_have_change(const GArray *limits)
{
    return count_changes(limits) > 0;
}

bool limits_have_amount(const GArray *limits)
{
    return count_changes(limits) < limits->len;
}

LimitResults limit_results_new(void)
{
    return (LimitResults){.failed = words_new(), .undecided = words_new(), .skipped = words_new()};
}

void limit_results_extend(LimitResults *results, const LimitResults *more)
{
    words_extend(results->failed, more->failed);
    words_extend(results->undecided, more->undecided);
    words_extend(results->skipped, more->skipped);
}

void limit_results_clear(LimitResults *results)
{
    g_ptr_array_unref(results->failed);
    g_ptr_array_unref(results->undecided);
    g_ptr_array_unref(results->skipped);
}

typedef enum { KEPT, BROKEN, NOT_RECORDED, LEFT_OPEN, KEPT_AS_FAR_AS_KNOWN } Ruling;

/* A bound decides only if every amount that it allows gives the same answer. */
static Ruling rule_on_amount(const Limit *limit, double amount, Bound bound, double threshold)
{
    bool may_be_less = amount < threshold || bound == AT_MOST;
    bool may_be_greater = amount > threshold || bound == AT_LEAST;
    bool may_be_equal = amount == threshold || (may_be_less && may_be_greater);
    bool may_break = (may_be_less && limit->if_less) || (may_be_equal && limit->if_equal) ||
                     (may_be_greater && limit->if_greater);
    bool may_hold = (may_be_less && !limit->if_less) || (may_be_equal && !limit->if_equal) ||
                    (may_be_greater && !limit->if_greater);
    if (may_break && may_hold)
        return LEFT_OPEN;
    return may_break ? BROKEN : KEPT;
}

static Ruling rule(const Limit *limit, const Metrics sides[SIDE_COUNT])
{
    int before = sides[OLD].values[limit->metric], after = sides[NEW].values[limit->metric];
    Bound was = sides[OLD].bounds[limit->metric], is = sides[NEW].bounds[limit->metric];
    if (after == UNKNOWN_AMOUNT || (limit->is_change && before == UNKNOWN_AMOUNT))
        return NOT_RECORDED;
    if (!limit->is_change)
        return rule_on_amount(limit, after, is, limit->threshold);

    double threshold = limit->is_percent ? limit->threshold * before / 100 : limit->threshold;
    if (was == EXACTLY)
        return rule_on_amount(limit, after - before, is, threshold);
    if (is == EXACTLY)
        return rule_on_amount(limit, after - before, was == AT_LEAST ? AT_MOST : AT_LEAST,
                              threshold);
    /* Both lack a part, such as dynamic shared memory. What is left can still be compared. */
    Ruling known = rule_on_amount(limit, after - before, EXACTLY, threshold);
    return known == BROKEN ? BROKEN : KEPT_AS_FAR_AS_KNOWN;
}

static const char *remedy_for_bound(Metric metric)
{
    if (metric == METRIC_CONFLICTS)
        return "; --explain names the accesses whose cost is not known";
    return metric_info(metric)->needs_launch ? "; --block gives the size of dynamic shared memory"
                                             : "";
}

static void check(const Limit *limit, const char *label, const Metrics sides[SIDE_COUNT],
                  LimitResults *results)
{
    const char *name = metric_name(limit->metric);
    g_autofree char *amount = metric_format(sides, limit->metric);
    switch (rule(limit, sides)) {
    case KEPT:
        break;
    case BROKEN:
        words_add_printf(results->failed, "%s fails on %s: %s", label, limit->text, amount);
        break;
    case NOT_RECORDED:
        words_add_printf(results->undecided,
                         "cannot check '%s': this code does not record the %s of %s", limit->text,
                         name, label);
        break;
    case LEFT_OPEN:
        words_add_printf(results->undecided, "cannot check '%s' on %s: only a bound is known, %s%s",
                         limit->text, label, amount, remedy_for_bound(limit->metric));
        break;
    case KEPT_AS_FAR_AS_KNOWN:
        words_add_printf(results->skipped, "'%s' was applied only to a bound on the %s of %s: %s",
                         limit->text, name, label, amount);
        break;
    }
}

void limits_check_kernel(const GArray *limits, const char *label, const Metrics *metrics,
                         LimitResults *results)
{
    Metrics sides[SIDE_COUNT] = {metrics_of_kernel(NULL), *metrics};
    for (unsigned i = 0; i < limits->len; i++)
        check(&g_array_index(limits, Limit, i), label, sides, results);
}

/* A kernel that was renamed and rewritten shows as one added and one removed. Returns a removed
 * kernel, with its metrics in `sides`, if the limit is broken whichever of them is meant. */
static const Kernel *broken_against_removed(const Limit *limit, const Diff *diff, bool is_entry,
                                            Metrics sides[SIDE_COUNT])
{
    const Kernel *removed = NULL;
    FOR_EACH(KernelDiff, pair, diff->kernels) {
        if (pair->kernels[NEW] || kernel_diff_subject(pair)->is_entry != is_entry)
            continue;
        kernel_diff_judge(pair);
        sides[OLD] = metrics_of_side_analysed(pair, OLD);
        if (rule(limit, sides) != BROKEN)
            return NULL;
        removed = pair->kernels[OLD];
    }
    return removed;
}

void limits_check_pair(const GArray *limits, const char *label, const Diff *diff,
                       const KernelDiff *pair, LimitResults *results)
{
    FOR_EACH_VALUE(const Limit, limit, limits) {
        Metrics sides[SIDE_COUNT] = {metrics_of_side(pair, OLD), metrics_of_side(pair, NEW)};
        for (int side = OLD; side <= NEW && metric_info(limit->metric)->needs_analysis; side++)
            sides[side] = metrics_of_side_analysed(pair, side);
        /* All that a new kernel spills is spilling that was not there. */
        if (!pair->kernels[OLD] && metric_info(limit->metric)->is_waste)
            sides[OLD].values[limit->metric] = 0;
        if (pair->kernels[OLD] || !limit->is_change || metric_info(limit->metric)->is_waste) {
            check(limit, label, sides, results);
            continue;
        }
        g_autofree char *figure = metric_figure(&sides[NEW], limit->metric);
        const Kernel *removed =
            broken_against_removed(limit, diff, kernel_diff_subject(pair)->is_entry, sides);
        if (removed) {
            g_autofree char *both =
                g_strdup_printf("%s, in the place of %s,", label, removed->label);
            check(limit, both, sides, results);
        } else {
            words_add_printf(
                results->skipped,
                "'%s' was not applied to %s, which is new and has no old value; it has %s",
                limit->text, label, figure);
        }
    }
}
