/* Text for people. Control characters are spelt out; colour goes only to a terminal. */
#pragma once

#include "analysis/metric_table.h"
#include "base/words.h"
#include "listing/kernel.h"

#include <stdio.h>

/* How a subcommand's result is printed. */
typedef struct {
    Launch launch;
    MetricOrder order;
    gboolean json, ptx, sass, source, summary, explain, markdown; /* not bool, for GOption */
} ReportOptions;

typedef enum {
    INK_PLAIN,
    INK_BOLD,
    INK_DIM,
    INK_RED,
    INK_GREEN,
    INK_YELLOW,
    INK_BLUE,
    INK_MAGENTA,
    INK_CYAN,
    INK_RED_MARKED,
    INK_GREEN_MARKED,
} Ink;

bool print_takes_colour(FILE *stream);
/* Of the terminal that the standard output goes to, or 0. */
int print_terminal_width(void);
void print_span(FILE *stream, Ink ink, const char *text, size_t length);
void print(FILE *stream, Ink ink, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* A line on standard error, after the program's name. */
void say(const char *format, ...) G_GNUC_PRINTF(1, 2);
void say_each(const GPtrArray *lines);

/* A title, and below it lines that may have drawings. */
void print_report(FILE *stream, const char *title, const GPtrArray *lines);

/* A stream whose text is kept, to be printed later. */
typedef struct {
    FILE *stream;
    char *text;
    size_t size;
} Capture;

FILE *capture_begin(Capture *capture, bool has_colour);
char *capture_end(Capture *capture);

/* Rows of cells in aligned columns. */
typedef struct Table Table;

/* One character for each column: 'l' or 'r' for its alignment. `headings` may be NULL. */
Table *table_new(const char *alignments, const char *const *headings);
void table_add(Table *table, Ink ink, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Ahead of the first row. */
void table_add_column(Table *table, char alignment, const char *heading);
/* Prints it to standard output and frees it. */
void table_finish(Table *table);
