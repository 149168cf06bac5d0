/* What a run of the program printed, as lines. Plain data. Only the last TRANSCRIPT_LINES are kept.
 */
#pragma once

#include "run/sanitizer.h"
#include "ui/term/theme.h"

enum { TRANSCRIPT_LINES = 10000 };

typedef struct {
    char *text;
    Style style;
    const Fault *fault; /* that it stands for, or NULL */
} TranscriptLine;

typedef struct {
    GArray *lines;
    bool is_open;     /* the last line has yet to end */
    bool is_returned; /* by a carriage return, so that more text replaces it */
} Transcript;

void transcript_init(Transcript *transcript);
void transcript_clear(Transcript *transcript);
/* Output, in pieces of any size. */
void transcript_feed(Transcript *transcript, const char *bytes, size_t size);
/* A line of its own. */
void transcript_add(Transcript *transcript, Style style, const char *text, const Fault *fault);

static inline const TranscriptLine *transcript_line(const Transcript *transcript, int row)
{
    return &g_array_index(transcript->lines, TranscriptLine, row);
}
