#include "cli/options.h"

void options_free(Options *options)
{
    diff_spec_clear(&options->diff);
    g_free(options->block);
    g_free(options->sort);
    g_free(options->count);
    g_free(options->job_limit);
    g_strfreev(options->paths);
    g_free(options->as);
    g_strfreev(options->limits);
    request_free(options->request);
    run_options_free(options->order);
    g_strfreev(options->breakpoints);
    g_strfreev(options->words);
    g_clear_pointer(&options->settings, settings_free);
    g_free(options->output);
    g_free(options->theme);
    g_free(options);
}
