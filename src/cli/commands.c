#include "cli/commands.h"

const SubcommandInfo subcommands[COMMAND_COUNT] = {
    [COMMAND_VIEW] = {"", "[FILE[:LINE]]", "the viewer; with no FILE, a picker", NULL},
    [COMMAND_SHOW] = {"show", "FILE", "the listing, source interleaved", command_show},
    [COMMAND_STATS] = {"stats", "[PATH...]", "a row of resources per kernel", command_stats},
    [COMMAND_DIFF] = {"diff", "[REV[..REV]] [PATH...]",
                      "REV (by default HEAD) against the working tree", command_diff},
    [COMMAND_LOG] = {"log", "[RANGE] FILE", "what each commit did to each kernel", command_log},
    [COMMAND_SWEEP] = {"sweep", "FILE", "a row for every combination of the values in {braces}",
                       command_sweep},
    [COMMAND_EXPORT] = {"export", "FILE", "write NAME.ARCH.{ptx,sass,cubin}", command_export},
    [COMMAND_RUN] = {"run", "FILE", "build the whole program, and run it", command_run},
    [COMMAND_CHECK] = {"check", "FILE", "compute-sanitizer's findings, on their instructions",
                       command_check},
    [COMMAND_PROFILE] = {"profile", "FILE", "ncu's samples, by line and instruction",
                         command_profile},
    [COMMAND_DEBUG] = {"debug", "FILE[:LINE]", "cuda-gdb, stopped at that line", command_debug},
    [COMMAND_DOCTOR] = {"doctor", "", "what was found, and what is missing", command_doctor},
};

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
