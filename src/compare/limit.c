#include "compare/limit.h"

#include "base/words.h"

#include <string.h>

typedef struct {
    const char *text;
    Metric metric;
    bool if_less, if_equal, if_greater;
    bool is_change, is_percent;
    double bound;
} Limit;

static bool parse(const char *text, Limit *limit)
{
    enum { NAME = 1, RELATION, SIGN, NUMBER, PERCENT };
    g_autoptr(GRegex) pattern =
        g_regex_new("^ *([a-z]+) *(>=?|<=?|==?|!=) *([-+]?)([0-9]+(?:\\.[0-9]+)?) *(%?) *$",
                    G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(pattern, text, 0);
    if (g_strv_length(parts) <= PERCENT)
        return false;
    bool differs = *parts[RELATION] == '!';
    *limit = (Limit){.text = text,
                     .if_less = differs || *parts[RELATION] == '<',
                     .if_equal = !differs && strchr(parts[RELATION], '='),
                     .if_greater = differs || *parts[RELATION] == '>',
                     .is_change = *parts[SIGN],
                     .is_percent = *parts[PERCENT],
                     .bound = g_ascii_strtod(parts[NUMBER], NULL) * (*parts[SIGN] == '-' ? -1 : 1)};
    while (limit->metric < METRIC_COUNT && !g_str_equal(parts[NAME], metric_name(limit->metric)))
        limit->metric++;
    return limit->metric < METRIC_COUNT && (limit->is_change || !limit->is_percent);
}

GArray *limits_parse(char **texts, bool allow_changes, GError **error)
{
    g_autoptr(GArray) limits = g_array_new(FALSE, FALSE, sizeof(Limit));
    for (; texts && *texts; texts++) {
        Limit limit;
        if (!parse(*texts, &limit)) {
            fail(error,
                 "'%s' is not a limit; write one like 'spills>0', 'registers>+8' or "
                 "'instructions>+5%%' "
                 "(there are also shared, stack and constant), and quote it",
                 *texts);
            return NULL;
        }
        if (!allow_changes && (limit.is_change || limit.metric == METRIC_CONSTANT)) {
            fail(error, "the limit '%s' takes a comparison; use cupane diff", *texts);
            return NULL;
        }
        g_array_append_val(limits, limit);
    }
    return g_steal_pointer(&limits);
}

bool limits_check(const GArray *limits, const char *label, const Metrics sides[SIDE_COUNT],
                  GPtrArray *failures, GError **error)
{
    for (unsigned i = 0; i < limits->len; i++) {
        const Limit *limit = &g_array_index(limits, Limit, i);
        int before = sides[OLD].values[limit->metric], after = sides[NEW].values[limit->metric];
        if (after == UNKNOWN_AMOUNT)
            return fail(error, "cannot check '%s': this code does not record the %s of %s",
                        limit->text, metric_name(limit->metric), label);
        if (limit->is_change && before == UNKNOWN_AMOUNT)
            continue;
        double value = limit->is_change ? after - before : after;
        double bound = limit->is_percent ? limit->bound * before / 100 : limit->bound;
        if (value < bound ? limit->if_less : value > bound ? limit->if_greater : limit->if_equal) {
            g_autofree char *amount = metric_format(sides, limit->metric);
            words_add_printf(failures, "%s fails on %s: %s", label, limit->text, amount);
        }
    }
    return true;
}
