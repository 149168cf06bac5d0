#include "toolchain/server.h"

#include "base/file.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/words.h"
#include "toolchain/once.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_TIME_LIMIT "120"

enum { HTTP_OK = 200, HTTP_MOVED = 300, HTTP_BAD = 400, HTTP_TOO_LARGE = 413, HTTP_TOO_MANY = 429 };

/* Without any user name and password. */
static char *host_of(const char *url)
{
    const char *start = strstr(url, "://") + strlen("://");
    g_autofree char *authority = g_strndup(start, strcspn(start, "/"));
    return g_strdup(strchr(authority, '@') ? strrchr(authority, '@') + 1 : authority);
}

static char *header_value(const char *headers, const char *name)
{
    g_autofree char *pattern = g_strdup_printf("^%s: *([^\r\n]*)", name);
    g_auto(GStrv) parts = g_regex_split_simple(
        pattern, headers, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_MULTILINE, 0);
    return g_strdup(*parts && parts[1] ? parts[1] : "");
}

static bool check_status(const char *host, long status, const char *headers, const char *body,
                         GError **error)
{
    g_autofree char *wait = header_value(headers, "Retry-After"),
                    *place = header_value(headers, "Location");
    if (status == HTTP_OK)
        return true;
    if (status == HTTP_TOO_MANY && !*wait)
        return fail(error, "%s limits the rate of requests; try again in a while", host);
    if (status == HTTP_TOO_MANY)
        return fail(error, "%s limits the rate of requests; try again after %s%s", host, wait,
                    g_ascii_isdigit(*wait) ? " s" : "");
    if (status == HTTP_TOO_LARGE)
        return fail(error, "%s refuses so much source; send a smaller part of the project", host);
    /* Following would send the source to a host that the user did not name. */
    if (status >= HTTP_MOVED && status < HTTP_BAD)
        return fail(error, "%s points to %s; name that with --remote if you trust it", host, place);
    if (!*body || *body == '<')
        return fail(error, "%s answered with HTTP error %ld", host, status);
    return fail(error, "%s answered with HTTP error %ld: %.200s", host, status, body);
}

static json_t *ask(const char *url, const char *path, const json_t *request, GCancellable *cancel,
                   GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch)
        return NULL;
    g_autofree char *host = host_of(url), *address = g_strconcat(url, path, NULL);
    g_autofree char *body = request ? json_dumps(request, JSON_COMPACT) : NULL;
    g_autofree char *sent = file_write_text_in(scratch, "request", body ? body : "", error);
    g_autofree char *received = g_build_filename(scratch, "reply", NULL);
    const char *limit =
        g_getenv("CUPANE_REMOTE_TIMEOUT") ? g_getenv("CUPANE_REMOTE_TIMEOUT") : DEFAULT_TIME_LIMIT;
    Command command = {WORDS("curl", "-q", "--silent", "--show-error", "--globoff", "--compressed",
                             "--connect-timeout", "15", "--max-time", limit, "--max-filesize",
                             "1000000000", "--dump-header", "-", "--write-out", "\n%{http_code}",
                             "--output", "reply", "--header", "Accept: application/json", "--url",
                             address, request ? "--data-binary" : NULL, "@request", "--header",
                             "Content-Type: application/json"),
                       scratch};
    g_autoptr(GBytes) headers = sent ? process_capture(&command, cancel, error) : NULL;
    if (!headers) {
        g_prefix_error(error, "no answer from %s: ", host);
        return NULL;
    }
    g_autoptr(GBytes) reply = file_read(received, PRODUCT_SIZE_LIMIT, NULL);
    const char *last = strrchr(bytes_text(headers), '\n');
    if (!check_status(host, last ? strtol(last, NULL, 10) : 0, bytes_text(headers),
                      bytes_text(reply), error))
        return NULL;
    json_t *value = json_loads(bytes_text(reply), JSON_ALLOW_NUL, NULL);
    if (!value)
        fail(error, "%s does not answer as Compiler Explorer does: %.100s", host,
             bytes_text(reply));
    return value;
}

static int newest_first(const void *a, const void *b)
{
    const char *left = (*(ServerCompiler *const *)a)->version,
               *right = (*(ServerCompiler *const *)b)->version;
    /* "trunk" and the like come last. */
    return g_ascii_isdigit(*left) != g_ascii_isdigit(*right)
               ? g_ascii_isdigit(*right) - g_ascii_isdigit(*left)
               : strverscmp(right, left);
}

static void *ask_compilers(const void *url, GCancellable *cancel, GError **error)
{
    g_autoptr(json_t) list =
        ask(url, "/api/compilers/cuda?fields=id,name,compilerType,semver,supportsExecute", NULL,
            cancel, error);
    if (!list)
        return NULL;
    g_autoptr(GPtrArray) compilers = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *each = json_array_get(list, i);
        if (!word_in(json_member_text(each, "compilerType"), WORDS("nvcc", "")))
            continue;
        ServerCompiler *compiler = g_new(ServerCompiler, 1);
        *compiler = (ServerCompiler){.url = g_strdup(url),
                                     .host = host_of(url),
                                     .id = g_strdup(json_member_text(each, "id")),
                                     .name = g_strdup(json_member_text(each, "name")),
                                     .version = g_strdup(json_member_text(each, "semver")),
                                     .can_execute =
                                         !json_is_false(json_object_get(each, "supportsExecute"))};
        g_ptr_array_add(compilers, compiler);
    }
    g_ptr_array_sort(compilers, newest_first);
    g_autofree char *host = host_of(url);
    if (compilers->len)
        return g_steal_pointer(&compilers);
    return fail_null(error, "%s has no nvcc", host);
}

const GPtrArray *server_list_compilers(const char *url, GCancellable *cancel, GError **error)
{
    if (!g_regex_match_simple("^https?://[^/]", url, G_REGEX_RAW, 0))
        return fail_null(
            error, "--remote takes a URL that begins with https:// or http://, not '%s'", url);
    g_autofree char *base = g_strndup(url, strlen(url) - g_str_has_suffix(url, "/"));
    return ask_once(base, ask_compilers, base, cancel, error);
}

const ServerCompiler *server_choose_compiler(const char *url, const char *wanted,
                                             GCancellable *cancel, GError **error)
{
    const GPtrArray *compilers = server_list_compilers(url, cancel, error);
    if (!compilers)
        return NULL;
    FOR_EACH(const ServerCompiler, compiler, compilers) {
        const char *rest = wanted ? after_prefix(compiler->version, wanted) : "";
        if ((rest && (!*rest || *rest == '.')) || g_str_equal(compiler->id, wanted))
            return compiler;
    }
    return fail_null(
        error, "the server has no compiler '%s'; cupane doctor --remote URL lists those it has",
        wanted);
}

json_t *server_compile(const ServerCompiler *compiler, const json_t *request, GCancellable *cancel,
                       GError **error)
{
    g_autofree char *id = g_uri_escape_string(compiler->id, NULL, FALSE);
    g_autofree char *path = g_strdup_printf("/api/compiler/%s/compile", id);
    return ask(compiler->url, path, request, cancel, error);
}
