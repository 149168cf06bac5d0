#include "pipeline/shortcut/warm_compiler.h"

#include "base/file.h"
#include "base/words.h"
#include "pipeline/shortcut/standby.h"
#include "pipeline/stage/steps.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* The input ends in many empty lines, which makes any moment of stopping as good as another. They
 * take cicc some 50 ms, in which even a busy machine gets round to stopping it. The rest is written
 * behind those already read, and begins with a line marker. */
enum { PADDING_BYTES = 8 * MIB, READ_AHEAD_BYTES = 16 * 1024 };

struct WarmCompiler {
    Standby *standby;
    char *toolchain, *input;
    GBytes *started_on, *fed;
    size_t length;  /* of the text that it has */
    size_t padding; /* where that begins in its input */
    bool has_extra;
    size_t position;       /* how far it had read when it stopped */
    char *descriptor_info; /* the file in /proc that tells the position */
};

static char *find_descriptor_info(GPid pid, const char *input)
{
    g_autofree char *folder = g_strdup_printf("/proc/%d/fd", pid);
    g_autoptr(GDir) descriptors = g_dir_open(folder, 0, NULL);
    for (const char *name; descriptors && (name = g_dir_read_name(descriptors));) {
        g_autofree char *link = g_build_filename(folder, name, NULL);
        g_autofree char *target = g_file_read_link(link, NULL);
        if (g_strcmp0(target, input) == 0)
            return g_strdup_printf("%sinfo/%s", folder, name);
    }
    return NULL;
}

static size_t read_position(const char *info)
{
    char text[64] = "";
    file_peek(info, text, sizeof text - 1);
    return after_prefix(text, "pos:") ? g_ascii_strtoull(text + strlen("pos:"), NULL, 10) : 0;
}

static bool has_reached_padding(GPid pid, void *data)
{
    WarmCompiler *warm = data;
    if (!warm->descriptor_info || !read_position(warm->descriptor_info)) {
        g_free(warm->descriptor_info);
        warm->descriptor_info = find_descriptor_info(pid, warm->input);
    }
    return warm->descriptor_info &&
           read_position(warm->descriptor_info) > warm->padding + READ_AHEAD_BYTES;
}

static bool park(GPid pid, void *data, GCancellable *stop)
{
    WarmCompiler *warm = data;
    if (!process_await(pid, has_reached_padding, warm, stop) || !process_stop(pid))
        return false;
    warm->position = read_position(warm->descriptor_info);
    return warm->position > warm->padding && warm->position < warm->padding + PADDING_BYTES;
}

/* A raw string can hold what looks like a line marker, and padding there would be data. */
static bool is_in_raw_string(const char *text, size_t offset)
{
    enum { DELIMITER_LIMIT = 16 };
    for (const char *at = text; (at = strstr(at, "R\"")) && at < text + offset; at++) {
        size_t length = strcspn(at + 2, "() \\\n");
        if (length > DELIMITER_LIMIT || at[2 + length] != '(')
            continue;
        g_autofree char *closer = g_strdup_printf(")%.*s\"", (int)length, at + 2);
        const char *end = strstr(at, closer);
        if (end && end >= text + offset)
            return true;
    }
    return false;
}

WarmCompiler *warm_compiler_start(const Compilation *compilation, size_t length, const char *extra)
{
    const char *text = bytes_text(compilation->text);
    if (!length || !compilation->recipe->front_end->can_be_warmed || is_in_raw_string(text, length))
        return NULL;
    g_autoptr(Scratch) folder = scratch_new(NULL);
    if (!folder)
        return NULL;
    g_autoptr(WarmCompiler) warm = g_new(WarmCompiler, 1);
    *warm = (WarmCompiler){.toolchain = g_strdup(compilation->toolchain),
                           .input = g_build_filename(folder, PLAN_PREPROCESSED, NULL),
                           .started_on = g_bytes_ref(compilation->text),
                           .length = length,
                           .has_extra = extra != NULL};
    GString *padded = g_string_new_len(text, (gssize)length);
    warm->padding = g_string_append(padded, extra ? extra : "")->len;
    memset(g_string_set_size(padded, warm->padding + PADDING_BYTES)->str + warm->padding, '\n',
           PADDING_BYTES);
    g_autoptr(GBytes) content = g_string_free_to_bytes(padded);
    if (!file_write(warm->input, content, NULL))
        return NULL;
    g_autoptr(GPtrArray) words = plan_command(compilation->plan->compile, folder);
    warm->standby = standby_start_step(compilation, words, g_steal_pointer(&folder), park, warm);
    return warm->standby ? g_steal_pointer(&warm) : NULL;
}

void warm_compiler_free(WarmCompiler *warm)
{
    if (!warm)
        return;
    standby_free(warm->standby);
    g_bytes_unref(warm->started_on);
    g_bytes_unref(warm->fed);
    g_free(warm->toolchain);
    g_free(warm->input);
    g_free(warm->descriptor_info);
    g_free(warm);
}

bool warm_compiler_waits_at(const WarmCompiler *warm, const Compilation *compilation, size_t length)
{
    if (!warm || warm->length != length || !standby_is_alive(warm->standby))
        return false;
    return g_str_equal(warm->toolchain, compilation->toolchain) &&
           g_bytes_get_size(compilation->text) > length &&
           memcmp(bytes_text(warm->started_on), bytes_text(compilation->text), length + 1) == 0;
}

GBytes *warm_compiler_text(const WarmCompiler *warm)
{
    return warm ? warm->fed : NULL;
}

static bool write_rest(const WarmCompiler *warm, GBytes *text)
{
    size_t size = g_bytes_get_size(text) - warm->length;
    int descriptor = open(warm->input, O_WRONLY | O_CLOEXEC);
    bool ok = descriptor >= 0 && ftruncate(descriptor, (off_t)warm->position) == 0 &&
              pwrite(descriptor, bytes_text(text) + warm->length, size, (off_t)warm->position) ==
                  (ssize_t)size;
    return descriptor >= 0 && close(descriptor) == 0 && ok;
}

bool warm_compiler_feed(WarmCompiler *warm, const Compilation *compilation)
{
    if (!warm || !g_str_equal(warm->toolchain, compilation->toolchain))
        return false;
    if (warm->fed)
        return g_bytes_equal(warm->fed, compilation->text);
    if (!warm_compiler_waits_at(warm, compilation, warm->length))
        return false;
    if (!standby_claim(warm->standby, compilation->cancel) || !write_rest(warm, compilation->text))
        return false;
    standby_release(warm->standby);
    warm->fed = g_bytes_ref(compilation->text);
    return true;
}

bool warm_compiler_finish(WarmCompiler *warm, Compilation *compilation)
{
    if (compilation->compiling_in)
        compilation->compiling_in(standby_folder(warm->standby), compilation->listener);
    g_auto(Output) output = {0};
    if (!standby_finish(warm->standby, compilation->cancel, &output))
        return false;
    /* The errors may be the extra text's. */
    compilation->has_failed_twin = warm->has_extra && !output.succeeded;
    if (compilation->has_failed_twin)
        return false;
    return step_take_ptx(compilation, &output, standby_folder(warm->standby), NULL);
}
