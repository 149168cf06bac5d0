#include "toolchain/request.h"

#include "base/words.h"
#include "toolchain/flags/flags.h"

#define EACH_TEXT(request)                                                                         \
    {                                                                                              \
        &(request)->file, &(request)->arch, &(request)->cuda, &(request)->compiler,                \
            &(request)->database, &(request)->unit, &(request)->entry, &(request)->build,          \
            &(request)->artifact, &(request)->kernel, &(request)->settings_arch,                   \
            &(request)->settings_cuda, &(request)->remote, &(request)->python                      \
    }

Request *request_copy(const Request *request)
{
    Request *copy = g_new(Request, 1);
    *copy = *request;
    char **texts[] = EACH_TEXT(copy);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = g_strdup(*texts[i]);
    copy->flags = g_strdupv(request->flags);
    copy->instances = g_strdupv(request->instances);
    copy->settings_flags = g_strdupv(request->settings_flags);
    return copy;
}

void request_free(Request *request)
{
    if (!request)
        return;
    char **texts[] = EACH_TEXT(request);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(*texts[i]);
    g_strfreev(request->flags);
    g_strfreev(request->instances);
    g_strfreev(request->settings_flags);
    g_free(request);
}

void request_set_file(Request *request, const char *file)
{
    if (request->file && !g_str_equal(request->file, file)) {
        g_clear_pointer(&request->unit, g_free);
        g_clear_pointer(&request->entry, g_free);
        g_clear_pointer(&request->instances, g_strfreev);
        g_clear_pointer(&request->build, g_free);
        g_clear_pointer(&request->artifact, g_free);
    }
    set_string(&request->file, file);
}

void request_set_flags(Request *request, char **flags)
{
    g_strfreev(request->flags);
    request->flags = g_strdupv(flags);

    Flags parsed;
    flags_init(&parsed);
    if (flags_read(&parsed, flags, &(FlagSource){.directory = NULL}, NULL) &&
        (parsed.targets->len || parsed.arch_word))
        g_clear_pointer(&request->arch, g_free);
    flags_clear(&parsed);
}
