/* Text for people. Control characters are spelt out; colour goes only to a terminal. */
#pragma once

#include "cli/options.h"

#include <stdio.h>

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
void print_span(FILE *stream, Ink ink, const char *text, size_t length);
void print(FILE *stream, Ink ink, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* A line on standard error, after the program's name. */
void say(const char *format, ...) G_GNUC_PRINTF(1, 2);
ExitStatus report_trouble(const GError *error);
/* Says each, and returns the status for a failed check if there is any. */
ExitStatus report_failures(const GPtrArray *failures);

/* A title, and below it lines that may have drawings. */
void print_report(const char *title, const GPtrArray *lines);

/* Rows of cells in aligned columns. The first row is the heading. */
typedef struct Table Table;

/* One character for each column: 'l' or 'r' for its alignment. */
Table *table_new(const char *alignments);
void table_add(Table *table, Ink ink, const char *format, ...) G_GNUC_PRINTF(3, 4);
void table_add_headings(Table *table, const char *const *headings);
/* Prints it to standard output and frees it. */
void table_finish(Table *table);
