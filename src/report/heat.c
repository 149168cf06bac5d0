#include "report/heat.h"

#include "base/path.h"

#include <string.h>

char *heat_columns(const Heat *heat, const Counters *counters)
{
    g_autofree char *executed = count_abbreviate(heat_count(heat, counters, MEASURE_EXECUTED));
    g_autofree char *excess = count_abbreviate(heat_count(heat, counters, MEASURE_EXCESS));
    const char *stall = counters_main_stall(counters, heat->profile);
    return g_strdup_printf("%6.1f%%  %8s  %6s  %-16s",
                           100 * heat_share(heat, counters, MEASURE_SAMPLES), executed,
                           counters->counts[MEASURE_EXCESS] ? excess : "", stall ? stall : "");
}

char *heat_describe(const Heat *heat, const Counters *counters)
{
    GString *text = g_string_new("");
    const char *stall = counters_main_stall(counters, heat->profile);
    g_string_printf(text, "%.1f%% of samples", 100 * heat_share(heat, counters, MEASURE_SAMPLES));
    if (stall)
        g_string_append_printf(text, ", mostly %s", stall);
    for (Measure measure = MEASURE_EXECUTED; measure < MEASURE_COUNT; measure++) {
        g_autofree char *count = count_abbreviate(heat_count(heat, counters, measure));
        if (counters->counts[measure] || measure == MEASURE_EXECUTED)
            g_string_append_printf(text, "; %s %s", measure_name(measure), count);
    }
    return g_string_free(text, FALSE);
}

char *heat_describe_line(const Heat *heat, const LineHeat *line)
{
    if (!line->line)
        return g_strdup("no source line");
    const SourceFile *file = sources_file(heat->listing->sources, line->file);
    const char *text = text_line(file->text, line->line);
    return g_strdup_printf("%s:%u  %s", path_name(file->path), line->line,
                           text + strspn(text, " \t"));
}
