#include "pipeline/shortcut/forecast.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "pipeline/preprocess/marker.h"
#include "pipeline/preprocess/searchpath.h"
#include "pipeline/shortcut/standby.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* In the standby's folder. The head includes the gate, a pipe that holds it up, then the lead and
 * the tail. */
#define HEAD "cupane-head.cu"
#define GATE "cupane-gate"
#define LEAD "cupane-lead"
#define TAIL "cupane-tail"
#define TEXT "cupane-text"

/* One of the user's files, and the last stretch of it in the text. */
typedef struct {
    char *path, *stamp;
    Marker resume, included; /* the second is of the header that it follows */
    const char *end;
    unsigned entries;
    bool follows_system_token;
} Stretch;

struct Forecast {
    Standby *standby;
    GBytes *last;          /* the text of the last build */
    GHashTable *stretches; /* by the file's name in that */
    char *gate_path;
    int gate;
};

static void stretch_free(void *pointer)
{
    Stretch *stretch = pointer;
    g_free(stretch->path);
    g_free(stretch->stamp);
    g_free(stretch);
}

static Stretch *stretch_of(Forecast *forecast, const Marker *marker, const char *directory)
{
    g_autofree char *name = marker_file(marker);
    Stretch *stretch = g_hash_table_lookup(forecast->stretches, name);
    if (stretch)
        return stretch;
    stretch = g_new0(Stretch, 1);
    stretch->path = path_absolute(name, directory);
    stretch->stamp = file_stamp(stretch->path, NULL);
    g_hash_table_insert(forecast->stretches, g_steal_pointer(&name), stretch);
    return stretch;
}

/* Whether a line between the two is neither empty nor a directive. */
static bool has_token(const char *start, const char *end)
{
    for (const char *at = start; (at += strspn(at, " \t\n")) < end; at = strchrnul(at, '\n'))
        if (*at != '#')
            return true;
    return false;
}

static void find_stretches(Forecast *forecast, const char *directory)
{
    const char *text = bytes_text(forecast->last);
    Stretch *current = NULL;
    Marker marker, previous = {.name = ""};
    bool follows_system_token = false;
    for (const char *at = text; marker_find(at, &marker); at = marker.end, previous = marker) {
        if (has_token(at, marker.start))
            follows_system_token = previous.is_system;
        if (marker.name_length == previous.name_length &&
            memcmp(marker.name, previous.name, marker.name_length) == 0)
            continue;
        if (current)
            current->end = marker.start;
        current = marker.is_system ? NULL : stretch_of(forecast, &marker, directory);
        if (!current)
            continue;
        current->resume = marker;
        current->included = previous;
        current->follows_system_token = follows_system_token;
        current->end = text + g_bytes_get_size(forecast->last);
        current->entries += marker.enters;
    }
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

Forecast *forecast_start(const Compilation *compilation)
{
    const Recipe *recipe = compilation->recipe;
    g_autoptr(Scratch) folder = scratch_new(NULL);
    if (!folder)
        return NULL;
    g_autoptr(Forecast) forecast = g_new(Forecast, 1);
    *forecast = (Forecast){.last = g_bytes_ref(compilation->text),
                           .stretches = string_table_new(stretch_free),
                           .gate_path = g_build_filename(folder, GATE, NULL),
                           .gate = -1};
    find_stretches(forecast, recipe->directory);
    g_autofree char *head = file_write_text_in(
        folder, HEAD, "#include \"" GATE "\"\n#include \"" LEAD "\"\n#include \"" TAIL "\"\n",
        NULL);
    if (!head || mkfifo(forecast->gate_path, S_IRUSR | S_IWUSR) != 0)
        return NULL;

    g_autoptr(GPtrArray) words = search_path_command(recipe, compilation->plan, NULL, folder);
    words_add_all(words, (char *[]){"-include", recipe->unit, head, "-o", NULL});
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
    g_hash_table_unref(forecast->stretches);
    g_free(forecast->gate_path);
    g_free(forecast);
}

bool forecast_waits_on(const Forecast *forecast, const Compilation *compilation)
{
    return forecast && standby_is_alive(forecast->standby) &&
           g_bytes_equal(forecast->last, compilation->text);
}

bool forecast_is_ready(const Forecast *forecast)
{
    return standby_is_parked(forecast->standby);
}

/* NULL unless just one file has changed, and it is read just once. */
static const Stretch *find_saved(const Forecast *forecast)
{
    const Stretch *saved = NULL;
    GHashTableIter each;
    g_hash_table_iter_init(&each, forecast->stretches);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        const Stretch *stretch = value;
        g_autofree char *stamp = file_stamp(stretch->path, NULL);
        if (g_strcmp0(stamp, stretch->stamp) == 0)
            continue;
        if (saved || stretch->entries > 1)
            return NULL;
        saved = stretch;
    }
    return saved;
}

/* What follows the name of that directive, if the line is one. */
static const char *after_directive(const char *line, const char *name)
{
    line += strspn(line, " \t");
    const char *rest = *line == '#' ? after_prefix(line + 1 + strspn(line + 1, " \t"), name) : NULL;
    return rest ? rest + strspn(rest, " \t") : NULL;
}

static bool includes(const char *line, const Marker *header)
{
    g_autofree char *path = marker_file(header);
    return after_directive(line, "include") && strstr(line, path_name(path));
}

static gboolean has_name(void *path, void *stretch G_GNUC_UNUSED, void *header)
{
    return g_str_equal(path_name(path), path_name(header));
}

/* The tail is in another folder than the file. A header that was read already gave nothing here
 * before; a new one beside the file is named in full. */
static void append_line(GString *tail, const Forecast *forecast, const char *line,
                        const char *folder)
{
    const char *quote = after_directive(line, "include");
    g_autofree char *name =
        quote && *quote == '"' ? g_strndup(quote + 1, strcspn(quote + 1, "\"")) : NULL;
    g_autofree char *path = name ? g_build_filename(folder, name, NULL) : NULL;
    if (name && g_hash_table_find(forecast->stretches, has_name, name))
        g_string_append_c(tail, '\n');
    else if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_string_append_printf(tail, "#include \"%s\"\n", path);
    else
        g_string_append_printf(tail, "%s\n", line);
}

/* NULL if the file's stretch no longer begins behind an #include. */
static char *write_tail(const Forecast *forecast, const Stretch *saved, const char *source)
{
    g_auto(GStrv) lines = g_strsplit(after_byte_order_mark(source), "\n", -1);
    unsigned first = saved->resume.line - 1, count = g_strv_length(lines);
    if (first >= count || (first && !includes(lines[first - 1], &saved->included)))
        return NULL;

    /* An #if must end in its own file, so those that are open there are opened again. */
    int nesting = 0;
    for (unsigned i = 0; i < first; i++)
        nesting += (after_directive(lines[i], "if") != NULL) -
                   (after_directive(lines[i], "endif") != NULL);
    GString *tail = g_string_new("");
    for (; nesting > 0; nesting--)
        g_string_append(tail, "#if 1\n");
    /* What an #ifndef and a #define protect, as a guard does, was not defined the first time. */
    for (unsigned i = first; i + 1 < count; i++) {
        const char *tested = after_directive(lines[i], "ifndef");
        const char *defined = after_directive(lines[i + 1], "define");
        if (tested && g_strcmp0(tested, defined) == 0)
            g_string_append_printf(tail, "#undef %s\n", tested);
    }
    g_string_append_printf(tail, "#line %u \"%.*s\"\n", saved->resume.line,
                           (int)saved->resume.name_length, saved->resume.name);
    g_autofree char *folder = g_path_get_dirname(saved->path);
    for (unsigned i = first; i < count && (*lines[i] || i + 1 < count); i++)
        append_line(tail, forecast, lines[i], folder);
    return g_string_free(tail, FALSE);
}

static GBytes *preprocess_tail(Forecast *forecast, const Stretch *saved, GCancellable *cancel)
{
    g_autoptr(GBytes) source = file_read(saved->path, SOURCE_SIZE_LIMIT, NULL);
    g_autofree char *tail = source ? write_tail(forecast, saved, bytes_text(source)) : NULL;
    if (!tail || !standby_claim(forecast->standby, cancel))
        return NULL;
    const char *folder = standby_folder(forecast->standby);
    /* gcc adds a line marker where it passes from a system header's token to the user's. */
    const char *lead = saved->follows_system_token ? "#pragma GCC system_header\n;\n" : ";\n";
    g_autofree char *lead_path = file_write_text_in(folder, LEAD, lead, NULL);
    g_autofree char *tail_path = file_write_text_in(folder, TAIL, tail, NULL);
    if (!lead_path || !tail_path)
        return NULL;
    open_gate(forecast);
    g_auto(Output) output = {0};
    if (!standby_finish(forecast->standby, cancel, &output) || !output.succeeded)
        return NULL;
    g_autofree char *path = g_build_filename(folder, TEXT, NULL);
    return file_read(path, PRODUCT_SIZE_LIMIT, NULL);
}

GBytes *forecast_finish(Forecast *forecast, GCancellable *cancel)
{
    const Stretch *saved = forecast_is_ready(forecast) ? find_saved(forecast) : NULL;
    g_autoptr(GBytes) output = saved ? preprocess_tail(forecast, saved, cancel) : NULL;
    const char *entry = output ? strstr(bytes_text(output), "/" TAIL "\" 1\n") : NULL;
    const char *end = entry ? strstr(entry, "/" HEAD "\" 2\n") : NULL;
    Marker directive;
    if (!end || !marker_find(entry, &directive) || directive.end > end)
        return NULL;
    end = memrchr(entry, '\n', end - entry);

    const char *last = bytes_text(forecast->last);
    g_autoptr(GString) text = g_string_new_len(last, saved->resume.end - last);
    g_string_append_len(text, directive.end, end + 1 - directive.end);
    g_string_append(text, saved->end);
    return g_str_equal(text->str, last) ? NULL : g_string_free_to_bytes(g_steal_pointer(&text));
}
