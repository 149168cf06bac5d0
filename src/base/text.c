#include "base/text.h"

#include "base/file.h"
#include "base/words.h"

#include <string.h>

struct Text {
    char *storage;
    GPtrArray *lines;
};

Text *text_new(GBytes *content)
{
    if (!content)
        return NULL;
    Text *text = g_atomic_rc_box_new0(Text);
    text->storage = g_utf8_make_valid(bytes_text(content), (gssize)g_bytes_get_size(content));
    text->lines = g_ptr_array_new();

    char *line = (char *)after_byte_order_mark(text->storage);
    while (*line) {
        g_ptr_array_add(text->lines, line);
        char *end = line + strcspn(line, "\r\n");
        line = end + (after_prefix(end, "\r\n") ? 2 : *end != '\0');
        *end = '\0';
    }
    return text;
}

static void text_clear(Text *text)
{
    g_ptr_array_unref(text->lines);
    g_free(text->storage);
}
DEFINE_SHARED(Text, text)

unsigned text_line_count(const Text *text)
{
    return text ? text->lines->len : 0;
}

const char *text_line(const Text *text, unsigned number)
{
    return number >= 1 && number <= text_line_count(text) ? text->lines->pdata[number - 1] : "";
}

bool text_equal(const Text *a, const Text *b)
{
    bool is_equal = text_line_count(a) == text_line_count(b);
    for (unsigned line = 1; is_equal && line <= text_line_count(a); line++)
        is_equal = g_str_equal(text_line(a, line), text_line(b, line));
    return is_equal;
}

bool is_control_character(gunichar character)
{
    bool reorders_text = (character >= 0x202A && character <= 0x202E) ||
                         (character >= 0x2066 && character <= 0x2069);
    return g_unichar_iscntrl(character) || reorders_text;
}

char *printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *result = g_string_sized_new(strlen(valid));
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '\t' || character == '\n' || !is_control_character(character))
            g_string_append_unichar(result, character);
        else if (character < 0x80)
            g_string_append_printf(result, "^%c", character ^ 0x40);
        else
            g_string_append_printf(result, "<U+%04X>", character);
    }
    return g_string_free(result, FALSE);
}

const char *plural(unsigned count)
{
    return count == 1 ? "" : "s";
}

char *time_left(gint64 began_at, unsigned done, unsigned count)
{
    if (!done || done >= count)
        return g_strdup("");
    gint64 left = (g_get_monotonic_time() - began_at) / done * (count - done);
    if (left < 2 * G_TIME_SPAN_MINUTE)
        return g_strdup_printf(", about %d s left", (int)(left / G_TIME_SPAN_SECOND) + 1);
    return g_strdup_printf(", about %d min left", (int)(left / G_TIME_SPAN_MINUTE) + 1);
}

void append_squeezed(GString *out, const char *text)
{
    for (text += strspn(text, " \t"); *text;) {
        size_t length = strcspn(text, " \t");
        g_string_append_len(out, text, (gssize)length);
        text += length + strspn(text + length, " \t");
        if (*text)
            g_string_append_c(out, ' ');
    }
}
