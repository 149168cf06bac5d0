#include "ui/widget/editline.h"

#include "ui/term/terminal.h"

void editline_init(EditLine *line, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    line->text = g_string_new(valid);
    line->cursor = line->text->len;
}

void editline_clear(EditLine *line)
{
    g_string_free(line->text, TRUE);
}

static size_t character_before(const EditLine *line)
{
    const char *text = line->text->str;
    return line->cursor ? (size_t)(g_utf8_prev_char(text + line->cursor) - text) : 0;
}

static size_t character_after(const EditLine *line)
{
    const char *text = line->text->str;
    return text[line->cursor] ? (size_t)(g_utf8_next_char(text + line->cursor) - text)
                              : line->cursor;
}

static size_t word_before(const EditLine *line)
{
    size_t at = line->cursor;
    while (at && line->text->str[at - 1] == ' ')
        at--;
    while (at && line->text->str[at - 1] != ' ')
        at--;
    return at;
}

static void erase_to(EditLine *line, size_t other)
{
    size_t start = MIN(line->cursor, other);
    g_string_erase(line->text, (gssize)start, (gssize)(MAX(line->cursor, other) - start));
    line->cursor = start;
}

bool editline_press(EditLine *line, Key key)
{
    if (key == PRESS_LEFT || key == PRESS_CONTROL('B'))
        line->cursor = character_before(line);
    else if (key == PRESS_RIGHT || key == PRESS_CONTROL('F'))
        line->cursor = character_after(line);
    else if (key == PRESS_HOME || key == PRESS_CONTROL('A'))
        line->cursor = 0;
    else if (key == PRESS_END || key == PRESS_CONTROL('E'))
        line->cursor = line->text->len;
    else if (key == PRESS_BACKSPACE)
        erase_to(line, character_before(line));
    else if (key == PRESS_DELETE || key == PRESS_CONTROL('D'))
        erase_to(line, character_after(line));
    else if (key == PRESS_CONTROL('W'))
        erase_to(line, word_before(line));
    else if (key == PRESS_CONTROL('U'))
        erase_to(line, 0);
    else if (key == PRESS_CONTROL('K'))
        erase_to(line, line->text->len);
    else if (key >= PRESS_UP || !g_unichar_isprint(key))
        return false;
    else {
        g_string_insert_unichar(line->text, (gssize)line->cursor, key);
        line->cursor = character_after(line);
    }
    return true;
}

void editline_paint(const EditLine *line, Pen *pen)
{
    g_autofree char *before = g_strndup(line->text->str, line->cursor);
    int column = text_columns(before), left = MAX(column - (pen->end - pen->x) + 2, 0);
    if (pen->x < pen->end)
        terminal_place_cursor(pen->x + MAX(column - left, 0), pen->y);
    pen_code(pen, line->text->str, NULL, NULL, STYLE_TEXT, left);
}
