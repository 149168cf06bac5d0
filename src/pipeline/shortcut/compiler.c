/* cicc spends most of its time on headers that no edit touches, and reads its input front to back.
 * So one is started on the text up to where the next edit is expected, and stopped there. That
 * text ends in a long run of spaces, which makes any moment of stopping as good as another. If the
 * next build begins with the same text, its rest is written behind the spaces already read.
 * It need not wait for the preprocessor: it can go on with a forecast of the text, and its work is
 * taken if the real text turns out the same. */
#include "base/file.h"
#include "base/task.h"
#include "base/words.h"
#include "pipeline/preprocess/marker.h"
#include "pipeline/shortcut/forecast.h"
#include "pipeline/shortcut/standby.h"
#include "pipeline/stages.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { PADDING_BYTES = 4 * MIB, EDITS_TO_REMEMBER = 4, MISS_LIMIT = 2 };

typedef struct {
    Standby *standby;
    char *toolchain, *input;
    size_t length;                   /* of the text that the standby has */
    size_t position;                 /* how far it had read when it stopped */
    GBytes *last;                    /* the text of the last build, which begins with that */
    size_t edits[EDITS_TO_REMEMBER]; /* where the latest ones began */
    unsigned edit_count;
    char *descriptor_info; /* the file in /proc that tells the position */

    Forecast *forecast;
    GThread *forecaster; /* has the state to itself, from the start of a build until it is joined */
    GCancellable *too_late;
    GBytes *fed;     /* the forecast text, once the standby has gone on with it */
    unsigned misses; /* wrong ones in a row */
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

static bool has_reached_padding(GPid pid, void *data)
{
    State *state = data;
    if (!state->descriptor_info || !read_position(state->descriptor_info)) {
        g_free(state->descriptor_info);
        state->descriptor_info = find_descriptor_info(pid, state->input);
    }
    return state->descriptor_info && read_position(state->descriptor_info) > state->length;
}

static bool park(GPid pid, void *data, GCancellable *stop)
{
    State *state = data;
    if (!process_await(pid, has_reached_padding, state, stop) || !process_stop(pid))
        return false;
    state->position = read_position(state->descriptor_info);
    return state->position > state->length && state->position < state->length + PADDING_BYTES;
}

static bool can_go_on_with(State *state, GBytes *text)
{
    return standby_is_alive(state->standby) && g_bytes_get_size(text) > state->length &&
           memcmp(bytes_text(state->last), bytes_text(text), state->length + 1) == 0;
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

static bool feed(State *state, GBytes *text, GCancellable *cancel)
{
    if (!can_go_on_with(state, text) || !standby_claim(state->standby, cancel) ||
        !write_rest(state, text))
        return false;
    standby_release(state->standby);
    return true;
}

static void *feed_forecast(void *data)
{
    State *state = data;
    g_autoptr(Forecast) forecast = g_steal_pointer(&state->forecast);
    g_autoptr(GBytes) text = forecast_finish(forecast, state->too_late);
    if (text && feed(state, text, state->too_late))
        state->fed = g_steal_pointer(&text);
    return NULL;
}

static void stop_forecasting(State *state)
{
    if (!state->forecaster)
        return;
    g_cancellable_cancel(state->too_late);
    g_thread_join(g_steal_pointer(&state->forecaster));
    g_clear_object(&state->too_late);
}

static void begin(void *data, const Recipe *recipe G_GNUC_UNUSED)
{
    State *state = data;
    stop_forecasting(state);
    if (!state->forecast)
        return;
    state->too_late = g_cancellable_new();
    state->forecaster = thread_start("forecast", feed_forecast, state);
    if (!state->forecaster)
        g_clear_object(&state->too_late);
}

static void drop_standby(State *state)
{
    g_clear_pointer(&state->standby, standby_free);
    g_clear_pointer(&state->fed, g_bytes_unref);
    g_clear_pointer(&state->descriptor_info, g_free);
}

static bool take(void *data, Work *work)
{
    State *state = data;
    bool has_forecast_this_save = state->forecaster != NULL;
    stop_forecasting(state);
    GCancellable *cancel = work->job->cancel;
    bool was_right = state->fed && g_bytes_equal(state->fed, work->preprocessed);
    if (state->fed && has_forecast_this_save)
        state->misses = was_right ? 0 : state->misses + 1;
    bool is_fed = g_strcmp0(state->toolchain, work->toolchain) == 0 &&
                  (was_right || feed(state, work->preprocessed, cancel));
    if (!is_fed && g_cancellable_is_cancelled(cancel))
        return false;
    g_auto(Output) output = {0};
    bool ok = is_fed && standby_finish(state->standby, cancel, &output) &&
              stages_take_ptx(work, &output, standby_folder(state->standby), NULL);
    work->shortcuts_taken |= ok && was_right ? TAKEN_WITH_FORECAST : 0;
    drop_standby(state);
    return ok;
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
        state->edit_count = state->misses = 0;
    else if (!g_bytes_equal(state->last, work->preprocessed))
        state->edits[state->edit_count++ % EDITS_TO_REMEMBER] =
            common_length(bytes_text(state->last), text);
    size_t earliest = size;
    for (unsigned i = 0; i < MIN(state->edit_count, EDITS_TO_REMEMBER); i++)
        earliest = MIN(earliest, state->edits[i]);
    return state->edit_count ? cut_before(text, earliest) : guess_cut(text, size);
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

static void start(State *state, const Work *work, size_t length)
{
    drop_standby(state);
    if (!length || work->recipe->clang || is_in_raw_string(bytes_text(work->preprocessed), length))
        return;
    g_autoptr(Scratch) folder = scratch_new(NULL);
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
    state->standby = standby_start_step(work, words, g_steal_pointer(&folder), park, state);
}

static void prepare(void *data, const Work *work)
{
    State *state = data;
    stop_forecasting(state);
    size_t length = choose_cut(state, work);
    if (length != state->length || g_strcmp0(state->toolchain, work->toolchain) != 0 ||
        !can_go_on_with(state, work->preprocessed))
        start(state, work, length);
    forecast_free(state->forecast);
    state->forecast =
        state->standby && state->misses < MISS_LIMIT ? forecast_start(work, length) : NULL;
    set_string(&state->toolchain, work->toolchain);
    g_bytes_unref(state->last);
    state->last = g_bytes_ref(work->preprocessed);
}

static void clear(void *data)
{
    State *state = data;
    stop_forecasting(state);
    forecast_free(state->forecast);
    drop_standby(state);
    g_free(state->toolchain);
    g_free(state->input);
    g_bytes_unref(state->last);
}

const Shortcut shortcut_warm_compiler = {
    "a compiler started ahead", STAGE_COMPILING, sizeof(State), begin, take, prepare, clear};
