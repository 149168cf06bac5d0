/* A file as lines of valid UTF-8, numbered as compilers number them. Immutable. */
#pragma once

#include "base/idioms.h"

typedef struct Text Text;

/* LF, CRLF and a lone CR each end a line. A byte order mark is dropped. */
Text *text_new(GBytes *content); /* NULL for NULL, which stands for a text of no lines */
DECLARE_SHARED(Text, text)

/* A NULL text has no lines. */
unsigned text_line_count(const Text *text);
/* Lines count from 1. Returns "" outside the text. */
const char *text_line(const Text *text, unsigned number);
bool text_equal(const Text *a, const Text *b);

/* Whether a terminal would obey this character instead of drawing it. */
bool is_control_character(gunichar character);
/* Valid UTF-8 in which control characters other than tab and newline are spelt out. */
char *printable(const char *text);
/* "s" unless the count is 1. */
const char *plural(unsigned count);
/* ", about 3 min left" at the pace since that monotonic time; "" at the start and the end. */
char *time_left(gint64 began_at, unsigned done, unsigned count);
/* Appends text with no space at either end and single spaces within. */
void append_squeezed(GString *out, const char *text);
