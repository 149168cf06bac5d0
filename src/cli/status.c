#include "cli/status.h"

#include "base/error.h"
#include "report/print.h"

ExitStatus report_trouble(const GError *error)
{
    if (!error_is_cancellation(error))
        say("%s", error->message);
    return EXIT_TROUBLE;
}

ExitStatus report_limits(const LimitResults *results)
{
    fflush(stdout);
    say_each(results->skipped);
    say_each(results->undecided);
    say_each(results->failed);
    if (results->failed->len)
        return EXIT_DIFFERENT;
    return results->undecided->len ? EXIT_TROUBLE : EXIT_OK;
}
