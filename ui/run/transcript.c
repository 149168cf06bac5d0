#include "ui/run/transcript.h"

#include <string.h>

enum { LINE_BYTES = 4096, SLACK_LINES = 1000 };

static void line_clear(void *line)
{
    g_free(((TranscriptLine *)line)->text);
}

void transcript_init(Transcript *transcript)
{
    *transcript = (Transcript){g_array_new(FALSE, FALSE, sizeof(TranscriptLine))};
    g_array_set_clear_func(transcript->lines, line_clear);
}

void transcript_clear(Transcript *transcript)
{
    g_clear_pointer(&transcript->lines, g_array_unref);
}

void transcript_add(Transcript *transcript, Style style, const char *text, const Fault *fault)
{
    if (transcript->lines->len >= TRANSCRIPT_LINES + SLACK_LINES)
        g_array_remove_range(transcript->lines, 0, SLACK_LINES);
    g_array_append_vals(transcript->lines, &(TranscriptLine){g_strdup(text), style, fault}, 1);
    transcript->is_open = transcript->is_returned = false;
}

static void extend(Transcript *transcript, const char *bytes, size_t size)
{
    if (!transcript->is_open)
        transcript_add(transcript, STYLE_TEXT, "", NULL);
    TranscriptLine *line =
        &g_array_index(transcript->lines, TranscriptLine, transcript->lines->len - 1);
    size_t length = transcript->is_returned && size ? 0 : strlen(line->text);
    line->text = g_realloc(line->text, length + size + 1);
    for (size_t i = 0; i < size; i++)
        line->text[length + i] = bytes[i] ? bytes[i] : ' ';
    line->text[length + size] = '\0';
    transcript->is_returned &= !size;
    transcript->is_open = length + size < LINE_BYTES;
}

void transcript_feed(Transcript *transcript, const char *bytes, size_t size)
{
    for (size_t start = 0, end; start < size; start = end) {
        for (end = start;
             end < size && end - start < LINE_BYTES && bytes[end] != '\n' && bytes[end] != '\r';)
            end++;
        extend(transcript, bytes + start, end - start);
        char ending = end < size ? bytes[end] : '\0';
        transcript->is_returned |= ending == '\r';
        transcript->is_open &= ending != '\n';
        end += ending == '\r' || ending == '\n';
    }
}
