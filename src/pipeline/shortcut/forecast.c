#include "pipeline/shortcut/forecast.h"

#include "base/file.h"
#include "base/words.h"
#include "pipeline/preprocess/marker.h"
#include "pipeline/preprocess/preprocess.h"
#include "pipeline/preprocess/searchpath.h"
#include "pipeline/shortcut/standby.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* In the standby's folder. The head includes the gate, a pipe that holds it up, then the tail. */
#define HEAD "cupane-head.cu"
#define GATE "cupane-gate"
#define TAIL "cupane-tail"
#define TEXT "cupane-text"

struct Forecast {
    Standby *standby;
    char *unit, *head, *gate_path;
    GBytes *last;  /* the text of the last build */
    Marker resume; /* in that: where the unit goes on after the head */
    size_t offset;
    int nesting; /* of the #if lines that are open there */
    int gate;
};

static int nesting_change(const char *line)
{
    line += strspn(line, " \t");
    if (*line++ != '#')
        return 0;
    line += strspn(line, " \t");
    if (after_prefix(line, "endif"))
        return -1;
    return after_prefix(line, "if") != NULL;
}

/* Finds the last return to the unit before `offset`. */
static bool split(Forecast *forecast, const char *source, size_t offset)
{
    const char *text = bytes_text(forecast->last), *at = source, *head_end = source;
    Marker unit, marker;
    if (!marker_read(text, &unit))
        return false;
    unsigned line = 1;
    int nesting = 0;
    bool was_elsewhere = false;
    for (const char *from = text; marker_find(from, &marker); from = marker.end) {
        bool is_unit = marker.name_length == unit.name_length &&
                       memcmp(marker.name, unit.name, unit.name_length) == 0;
        bool returns = is_unit && was_elsewhere;
        was_elsewhere = !is_unit;
        if (forecast->resume.start && marker.start > text + offset + 1)
            break;
        for (; returns && line < marker.line && strchr(at, '\n'); line++) {
            nesting += nesting_change(at);
            at = strchr(at, '\n') + 1;
        }
        if (returns && line == marker.line) {
            forecast->nesting = nesting;
            head_end = at;
            forecast->resume = marker;
        }
    }
    forecast->head = g_strndup(source, head_end - source);
    return forecast->resume.start != NULL;
}

/* A pipe can be opened for writing only once its reader has come. */
static bool has_reached_gate(GPid pid G_GNUC_UNUSED, void *data)
{
    Forecast *forecast = data;
    return (forecast->gate = open(forecast->gate_path, O_WRONLY | O_NONBLOCK | O_CLOEXEC)) >= 0;
}

static bool park(GPid pid, void *data, GCancellable *stop)
{
    /* Stopped, it cannot end between the opening of the gate and its release. */
    return process_await(pid, has_reached_gate, data, stop) && process_stop(pid);
}

static void open_gate(Forecast *forecast)
{
    if (forecast->gate >= 0)
        close(forecast->gate);
    forecast->gate = -1;
}

static bool write_part(const char *folder, const char *name, const char *start, const char *end)
{
    g_autofree char *text = g_strconcat(start, end, NULL);
    g_autofree char *path = file_write_text_in(folder, name, text, NULL);
    return path != NULL;
}

/* An #if must end in its own file: the head closes those that are open, the tail opens them. */
static char *for_each_open_if(const Forecast *forecast, const char *line, const char *rest)
{
    GString *text = g_string_new(rest);
    for (int i = 0; i < forecast->nesting; i++)
        g_string_prepend(text, line);
    return g_string_free(text, FALSE);
}

Forecast *forecast_start(const Compilation *compilation, size_t offset)
{
    g_autoptr(Forecast) forecast = g_new(Forecast, 1);
    *forecast = (Forecast){.unit = g_strdup(compilation->recipe->unit),
                           .last = g_bytes_ref(compilation->text),
                           .offset = offset,
                           .gate = -1};
    g_autoptr(GBytes) source = file_read(forecast->unit, SOURCE_SIZE_LIMIT, NULL);
    if (!source || preprocess_wraps(compilation->recipe))
        return NULL;
    if (!split(forecast, bytes_text(source), offset))
        return NULL;
    g_autoptr(Scratch) folder = scratch_new(NULL);
    if (!folder)
        return NULL;
    forecast->gate_path = g_build_filename(folder, GATE, NULL);
    g_autofree char *ending =
        for_each_open_if(forecast, "#endif\n", "#include \"" GATE "\"\n#include \"" TAIL "\"\n");
    if (mkfifo(forecast->gate_path, S_IRUSR | S_IWUSR) != 0 ||
        !write_part(folder, HEAD, forecast->head, ending))
        return NULL;

    g_autoptr(GPtrArray) words =
        search_path_command(compilation->recipe, compilation->plan, NULL, folder);
    words_add(words, "-iquote");
    g_ptr_array_add(words, g_path_get_dirname(forecast->unit));
    g_ptr_array_add(words, g_build_filename(folder, HEAD, NULL));
    words_add(words, "-o");
    g_ptr_array_add(words, g_build_filename(folder, TEXT, NULL));
    forecast->standby =
        standby_start_step(compilation, words, g_steal_pointer(&folder), park, forecast);
    return forecast->standby ? g_steal_pointer(&forecast) : NULL;
}

void forecast_free(Forecast *forecast)
{
    if (!forecast)
        return;
    standby_free(forecast->standby);
    open_gate(forecast);
    g_bytes_unref(forecast->last);
    g_free(forecast->gate_path);
    g_free(forecast->head);
    g_free(forecast->unit);
    g_free(forecast);
}

bool forecast_waits_at(const Forecast *forecast, const Compilation *compilation, size_t offset)
{
    return forecast && forecast->offset == offset && standby_is_alive(forecast->standby) &&
           g_bytes_equal(forecast->last, compilation->text);
}

static GBytes *preprocess_tail(Forecast *forecast, GCancellable *cancel)
{
    if (!standby_claim(forecast->standby, cancel))
        return NULL;
    const char *folder = standby_folder(forecast->standby);
    const Marker *resume = &forecast->resume;
    g_autoptr(GBytes) source = file_read(forecast->unit, SOURCE_SIZE_LIMIT, NULL);
    const char *tail = source ? after_prefix(bytes_text(source), forecast->head) : NULL;
    g_autofree char *directive = g_strdup_printf("#line %u \"%.*s\"\n", resume->line,
                                                 (int)resume->name_length, resume->name);
    g_autofree char *opening = for_each_open_if(forecast, "#if 1\n", directive);
    if (!tail || !write_part(folder, TAIL, opening, after_byte_order_mark(tail)))
        return NULL;
    open_gate(forecast);
    g_auto(Output) output = {0};
    g_autofree char *path = g_build_filename(folder, TEXT, NULL);
    return standby_finish(forecast->standby, cancel, &output) && output.succeeded
               ? file_read(path, PRODUCT_SIZE_LIMIT, NULL)
               : NULL;
}

GBytes *forecast_finish(Forecast *forecast, GCancellable *cancel)
{
    g_autoptr(GBytes) output = preprocess_tail(forecast, cancel);
    const char *entry = output ? strstr(bytes_text(output), "/" TAIL "\" 1\n") : NULL;
    const char *end = entry ? strstr(entry, "/" HEAD "\" 2\n") : NULL;
    Marker directive;
    if (!end || !marker_find(entry, &directive) || directive.end > end)
        return NULL;
    end = memrchr(entry, '\n', end - entry);

    const char *last = bytes_text(forecast->last);
    g_autoptr(GString) text = g_string_new_len(last, forecast->resume.end - last);
    g_string_append_len(text, directive.end, end + 1 - directive.end);
    return g_str_equal(text->str, last) ? NULL : g_string_free_to_bytes(g_steal_pointer(&text));
}
