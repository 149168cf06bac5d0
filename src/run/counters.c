#include "run/counters.h"

#include "base/words.h"

void counters_add(Counters *sum, const Counters *more)
{
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        sum->counts[measure] += more->counts[measure];
    for (int i = 0; i < STALL_LIMIT; i++)
        sum->stalls[i] += more->stalls[i];
}

const char *measure_name(Measure measure)
{
    return WORDS("samples", "executed", "excess")[measure];
}

char *count_abbreviate(uint64_t count)
{
    const char *unit = "kMGTPE";
    double value = (double)count / 1000;
    if (count < 10000)
        return g_strdup_printf("%u", (unsigned)count);
    for (; value >= 999.5; unit++)
        value /= 1000;
    return g_strdup_printf("%.*f%c", value < 9.95, value, *unit);
}
