#include "base/drawing.h"

#include "base/words.h"

gunichar drawing_look_alike(gunichar character)
{
    static const char from[] = "╭╰┆│─┌┐└┘▌▎←→…·↑↓▁▂▃▄▅▆▇█●", to[] = "++||-++++>|<>~-^v_.-:=+*#o";
    const char *found = g_utf8_strchr(from, -1, character);
    return found ? (gunichar)to[g_utf8_pointer_to_offset(from, found)] : '?';
}

char *drawing_for_locale(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (g_get_charset(NULL))
        return g_steal_pointer(&valid);
    GString *plain = g_string_new("");
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at), look_alike = drawing_look_alike(character);
        g_string_append_unichar(plain, look_alike == '?' ? character : look_alike);
    }
    return g_string_free(plain, FALSE);
}

const char *drawing_level(guint64 amount, guint64 most)
{
    guint64 level = most ? (7 * MIN(amount, most) + most - 1) / most : 0;
    return WORDS("▁", "▂", "▃", "▄", "▅", "▆", "▇", "█")[level];
}

char *drawing_bar(double share, int columns)
{
    GString *text = g_string_new("");
    for (int column = 0; column < share * columns; column++)
        g_string_append(text, "█");
    return g_string_free(text, FALSE);
}
