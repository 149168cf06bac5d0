#include "cli/limits.h"

#include "report/print.h"

static void say_each(const GPtrArray *lines)
{
    for (unsigned i = 0; i < lines->len; i++)
        say("%s", (char *)lines->pdata[i]);
}

ExitStatus report_limits(const LimitResults *results)
{
    fflush(stdout);
    say_each(results->skipped);
    say_each(results->undecided);
    if (results->failed->len)
        return report_failures(results->failed);
    return results->undecided->len ? EXIT_TROUBLE : EXIT_OK;
}

json_t *json_unchecked_limits(const LimitResults *results)
{
    json_t *lines = json_words(results->undecided);
    json_t *skipped = json_words(results->skipped);
    json_array_extend(lines, skipped);
    json_decref(skipped);
    return lines;
}
