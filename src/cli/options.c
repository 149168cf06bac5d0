#include "cli/options.h"

ReportOptions options_for_report(const Options *options)
{
    return (ReportOptions){.format = options->json ? FORMAT_JSON : FORMAT_TEXT,
                           .launch = options->launch,
                           .ptx = options->ptx,
                           .sass = options->sass,
                           .source = options->source,
                           .summary = options->summary,
                           .explain = options->explain};
}

bool options_have_variant(const Options *options)
{
    return options->old_file || options->old_flags || options->old_arch || options->old_cuda;
}

void options_free(Options *options)
{
    g_free(options->range);
    g_free(options->block);
    g_free(options->count);
    g_free(options->old_file);
    g_free(options->new_file);
    g_free(options->as);
    g_free(options->old_flags);
    g_free(options->old_arch);
    g_free(options->old_cuda);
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
