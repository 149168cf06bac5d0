#include "toolchain/request.h"

#include "toolchain/flags.h"

Request *request_copy(const Request *request)
{
    Request *copy = g_new(Request, 1);
    *copy = (Request){
        .file = g_strdup(request->file),
        .flags = g_strdupv(request->flags),
        .arch = g_strdup(request->arch),
        .cuda = g_strdup(request->cuda),
        .settings_flags = g_strdupv(request->settings_flags),
        .settings_arch = g_strdup(request->settings_arch),
        .no_cache = request->no_cache,
    };
    return copy;
}

void request_free(Request *request)
{
    if (!request)
        return;
    g_free(request->file);
    g_strfreev(request->flags);
    g_free(request->arch);
    g_free(request->cuda);
    g_strfreev(request->settings_flags);
    g_free(request->settings_arch);
    g_free(request);
}

void request_set_flags(Request *request, char **flags)
{
    g_strfreev(request->flags);
    request->flags = g_strdupv(flags);

    Flags parsed;
    flags_init(&parsed);
    if (flags_add(&parsed, flags, NULL, NULL) && (parsed.targets->len || parsed.arch_word))
        g_clear_pointer(&request->arch, g_free);
    flags_clear(&parsed);
}
