/* cicc spends most of its time on headers that no edit touches, and reads its input front to back.
 * So one is started on the text up to where the next edit is expected, and stopped there. That
 * text ends in a long run of spaces, which makes any moment of stopping as good as another. If the
 * next build begins with the same text, its rest is written behind the spaces already read. */
#include "base/file.h"
#include "base/words.h"
#include "build/marker.h"
#include "build/shortcut/shortcut.h"
#include "build/shortcut/standby.h"
#include "build/stages.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { PADDING_BYTES = 4 * MIB, POLL_MICROSECONDS = 700, EDITS_TO_REMEMBER = 4 };

typedef struct {
    Standby *standby;
    char *toolchain, *input;
    size_t length;                   /* of the text that the standby has */
    size_t position;                 /* how far it had read when it stopped */
    GBytes *last;                    /* the text of the last build, which begins with that */
    size_t edits[EDITS_TO_REMEMBER]; /* where the latest ones began */
    unsigned edit_count;
} State;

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

static bool park(GPid pid, void *data, GCancellable *stop)
{
    enum { PATIENCE_SECONDS = 120 };
    State *state = data;
    gint64 deadline = g_get_monotonic_time() + PATIENCE_SECONDS * G_TIME_SPAN_SECOND;
    g_autofree char *info = NULL;
    while (!info || read_position(info) <= state->length) {
        if (g_cancellable_is_cancelled(stop) || !process_is_running(pid) ||
            g_get_monotonic_time() > deadline)
            return false;
        g_usleep(POLL_MICROSECONDS);
        if (!info || !read_position(info)) {
            g_free(info);
            info = find_descriptor_info(pid, state->input);
        }
    }
    if (!process_stop(pid))
        return false;
    state->position = read_position(info);
    return state->position > state->length && state->position < state->length + PADDING_BYTES;
}

static bool serves(State *state, const Work *work, size_t length)
{
    return standby_is_alive(state->standby) && state->length == length &&
           g_str_equal(state->toolchain, work->toolchain) &&
           g_bytes_get_size(work->preprocessed) > length &&
           memcmp(bytes_text(state->last), bytes_text(work->preprocessed), length + 1) == 0;
}

static bool write_rest(const State *state, GBytes *text)
{
    size_t size = g_bytes_get_size(text) - state->length;
    int descriptor = open(state->input, O_WRONLY | O_CLOEXEC);
    bool ok = descriptor >= 0 && ftruncate(descriptor, (off_t)state->position) == 0 &&
              pwrite(descriptor, bytes_text(text) + state->length, size, (off_t)state->position) ==
                  (ssize_t)size;
    return descriptor >= 0 && close(descriptor) == 0 && ok;
}

static bool take(void *data, Work *work)
{
    State *state = data;
    if (!serves(state, work, state->length)) {
        g_clear_pointer(&state->standby, standby_free);
        return false;
    }
    if (!standby_claim(state->standby, work->job->cancel))
        return false;
    g_autoptr(Standby) standby = g_steal_pointer(&state->standby);
    g_auto(Output) output = {0};
    return write_rest(state, work->preprocessed) &&
           standby_finish(standby, work->job->cancel, &output) &&
           stages_take_ptx(work, &output, standby_folder(standby), NULL);
}

/* The end of the line before the last change of file that comes no later than `offset`. */
static size_t cut_before(const char *text, size_t offset)
{
    size_t cut = 0;
    Marker marker;
    for (const char *at = text; marker_find(at, &marker) && marker.start <= text + offset;
         at = marker.end)
        if (marker.enters || marker.leaves)
            cut = marker.start - 1 - text;
    return cut;
}

/* Before any edit has been seen: ahead of the first kernel outside the system's headers. */
static size_t guess_cut(const char *text, size_t size)
{
    Marker marker, next;
    bool has_marker = marker_find(text, &marker);
    for (bool is_system = true; has_marker; marker = next) {
        has_marker = marker_find(marker.end, &next);
        const char *end = has_marker ? next.start : text + size;
        if (marker.enters || marker.leaves)
            is_system = marker.is_system;
        if (!is_system && memmem(marker.end, end - marker.end, "((global))", strlen("((global))")))
            return cut_before(text, marker.start - text);
    }
    return cut_before(text, size);
}

static size_t choose_cut(State *state, const Work *work)
{
    const char *text = bytes_text(work->preprocessed);
    size_t size = g_bytes_get_size(work->preprocessed);
    if (g_strcmp0(state->toolchain, work->toolchain) != 0)
        state->edit_count = 0;
    else if (!g_bytes_equal(state->last, work->preprocessed))
        state->edits[state->edit_count++ % EDITS_TO_REMEMBER] =
            common_length(bytes_text(state->last), text);
    size_t earliest = size;
    for (unsigned i = 0; i < MIN(state->edit_count, EDITS_TO_REMEMBER); i++)
        earliest = MIN(earliest, state->edits[i]);
    return state->edit_count ? cut_before(text, earliest) : guess_cut(text, size);
}

static void start(State *state, const Work *work, size_t length)
{
    g_clear_pointer(&state->standby, standby_free);
    g_autoptr(Scratch) folder = length && !work->recipe->clang ? scratch_new(NULL) : NULL;
    if (!folder)
        return;
    GString *padded = g_string_set_size(g_string_new(NULL), length + PADDING_BYTES);
    memcpy(padded->str, bytes_text(work->preprocessed), length);
    memset(padded->str + length, ' ', PADDING_BYTES);
    g_autoptr(GBytes) content = g_string_free_to_bytes(padded);
    g_free(state->input);
    state->input = g_build_filename(folder, PLAN_PREPROCESSED, NULL);
    state->length = length;
    if (!file_write(state->input, content, NULL))
        return;
    g_autoptr(GPtrArray) words = plan_command(work->plan->compile, folder);
    g_auto(GStrv) argv = words_to_strv(words);
    g_auto(GStrv) environment = plan_environment(work->plan, folder);
    Command command = {(const char *const *)argv, work->recipe->directory, environment,
                       .has_no_data = true};
    state->standby = standby_start(&command, g_steal_pointer(&folder), park, state, true);
}

static void prepare(void *data, const Work *work)
{
    State *state = data;
    size_t length = choose_cut(state, work);
    if (!serves(state, work, length))
        start(state, work, length);
    set_string(&state->toolchain, work->toolchain);
    g_bytes_unref(state->last);
    state->last = g_bytes_ref(work->preprocessed);
}

static void clear(void *data)
{
    State *state = data;
    standby_free(state->standby);
    g_free(state->toolchain);
    g_free(state->input);
    g_bytes_unref(state->last);
}

const Shortcut shortcut_warm_compiler = {
    "a compiler started ahead", STAGE_COMPILING, sizeof(State), NULL, take, prepare, clear};
