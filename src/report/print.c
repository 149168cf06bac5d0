#include "report/print.h"

#include "base/drawing.h"
#include "base/text.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* The capture of this thread, if it is to have colour. */
static _Thread_local FILE *coloured_capture;

bool print_takes_colour(FILE *stream)
{
    static _Thread_local int asked = -1;
    static _Thread_local bool answer;
    if (fileno(stream) < 0)
        return stream == coloured_capture;
    if (fileno(stream) != asked) {
        const char *refusal = g_getenv("NO_COLOR");
        asked = fileno(stream);
        answer =
            isatty(asked) && !(refusal && *refusal) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    }
    return answer;
}

int print_terminal_width(void)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return size.ws_col;
}

FILE *capture_begin(Capture *capture, bool has_colour)
{
    capture->stream = open_memstream(&capture->text, &capture->size);
    if (!capture->stream)
        g_error("out of memory");
    coloured_capture = has_colour ? capture->stream : NULL;
    return capture->stream;
}

char *capture_end(Capture *capture)
{
    fclose(capture->stream);
    return capture->text;
}

void print_span(FILE *stream, Ink ink, const char *text, size_t length)
{
    static const char *const codes[] = {
        [INK_BOLD] = "1",           [INK_DIM] = "2",     [INK_RED] = "31",
        [INK_GREEN] = "32",         [INK_YELLOW] = "33", [INK_BLUE] = "34",
        [INK_MAGENTA] = "35",       [INK_CYAN] = "36",   [INK_RED_MARKED] = "31;7",
        [INK_GREEN_MARKED] = "32;7"};
    g_autofree char *span = g_strndup(text, length);
    g_autofree char *safe = printable(span);
    if (ink != INK_PLAIN && print_takes_colour(stream))
        fprintf(stream, "\033[%sm%s\033[m", codes[ink], safe);
    else
        fputs(safe, stream);
}

void print(FILE *stream, Ink ink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    print_span(stream, ink, text, strlen(text));
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    print(stderr, INK_PLAIN, "cupane: %s\n", text);
}

void say_each(const GPtrArray *lines)
{
    for (unsigned i = 0; i < lines->len; i++)
        say("%s", (char *)lines->pdata[i]);
}

void print_report(FILE *stream, const char *title, const GPtrArray *lines)
{
    print(stream, INK_BOLD, "\n%s\n", title);
    for (unsigned i = 0; i < lines->len; i++) {
        g_autofree char *line = drawing_for_locale(lines->pdata[i]);
        print(stream, INK_PLAIN, "  %s\n", line);
    }
}

typedef struct {
    Ink ink;
    char *text;
} Cell;

struct Table {
    GString *alignments;
    GArray *cells;
};

Table *table_new(const char *alignments, const char *const *headings)
{
    Table *table = g_new(Table, 1);
    *table = (Table){g_string_new(alignments), g_array_new(FALSE, FALSE, sizeof(Cell))};
    for (; headings && *headings; headings++)
        table_add(table, INK_BOLD, "%s", *headings);
    return table;
}

void table_add(Table *table, Ink ink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Cell cell = {ink, printable(text)};
    g_array_append_val(table->cells, cell);
}

void table_add_column(Table *table, char alignment, const char *heading)
{
    g_string_append_c(table->alignments, alignment);
    table_add(table, INK_BOLD, "%s", heading);
}

void table_finish(Table *table)
{
    size_t columns = table->alignments->len;
    g_autofree int *widths = g_new0(int, columns);
    Cell *cells = (Cell *)table->cells->data;
    for (unsigned i = 0; i < table->cells->len; i++)
        widths[i % columns] = MAX(widths[i % columns], (int)g_utf8_strlen(cells[i].text, -1));

    int owed = 0; /* spaces, held back so that no line ends in them */
    for (unsigned i = 0; i < table->cells->len; i++) {
        size_t column = i % columns;
        int padding = widths[column] - (int)g_utf8_strlen(cells[i].text, -1);
        int before = table->alignments->str[column] == 'r' ? padding : 0;
        owed += before;
        if (*cells[i].text) {
            printf("%*s", owed, "");
            print(stdout, cells[i].ink, "%s", cells[i].text);
            owed = 0;
        }
        owed = column + 1 < columns ? owed + padding - before + 2 : 0;
        if (column + 1 == columns)
            putchar('\n');
        g_free(cells[i].text);
    }
    g_array_unref(table->cells);
    g_string_free(table->alignments, TRUE);
    g_free(table);
}
