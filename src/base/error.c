#include "base/error.h"

#define DOMAIN g_quark_from_static_string("cupane")

bool fail_with(GError **error, ErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(DOMAIN, (int)code, format, arguments));
    va_end(arguments);
    return false;
}

bool error_is(const GError *error, ErrorCode code)
{
    return g_error_matches(error, DOMAIN, (int)code);
}

bool error_is_cancellation(const GError *error)
{
    return g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

void error_add_remedy(GError **error, const char *remedy)
{
    if (!error || !*error)
        return;
    g_autofree char *cause = (*error)->message;
    (*error)->message = g_strjoin("; ", cause, remedy, NULL);
}

bool blames_room(const char *message)
{
    return g_regex_match_simple("No space left|quota exceeded|error while writing", message,
                                G_REGEX_RAW | G_REGEX_CASELESS, 0);
}
