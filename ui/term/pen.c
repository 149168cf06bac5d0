#include "ui/term/pen.h"

#include "base/drawing.h"
#include "base/text.h"
#include "base/words.h"

#include <curses.h>
#include <string.h>
#include <wchar.h>

enum { TAB_WIDTH = 4 };

static Theme theme;
static bool is_ascii;

void pen_configure(const Theme *new_theme, bool ascii)
{
    theme = *new_theme;
    is_ascii = ascii;
}

static Look lay_over(Look under, Look over)
{
    if (over.foreground != COLOUR_UNSET)
        under.foreground = over.foreground;
    if (over.background != COLOUR_UNSET)
        under.background = over.background;
    under.attributes |= over.attributes;
    return under;
}

static void use_styles(Style ground, Style style, Style mark)
{
    static const attr_t attributes[] = {A_BOLD, A_DIM, A_UNDERLINE, A_REVERSE, A_ITALIC};
    Look look = lay_over(theme.looks[STYLE_TEXT], theme.looks[ground]);
    /* In reverse, syntax colours would turn into a patchwork of backgrounds. */
    if (style != STYLE_TEXT && !(look.attributes & LOOK_REVERSE))
        look = lay_over(look, theme.looks[style]);
    if (mark != STYLE_TEXT) {
        unsigned reversed_twice = look.attributes & theme.looks[mark].attributes & LOOK_REVERSE;
        look = lay_over(look, theme.looks[mark]);
        look.attributes &= ~reversed_twice;
    }

    attr_t set = A_NORMAL;
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
        set |= look.attributes & 1U << i ? attributes[i] : 0;
    int foreground = MAX(look.foreground, COLOUR_DEFAULT),
        background = MAX(look.background, COLOUR_DEFAULT);
    int pair =
        MAX(foreground, background) == COLOUR_DEFAULT ? 0 : alloc_pair(foreground, background);
    pair = MAX(pair, 0);
    attr_set(set, 0, &pair);
}

static void put(Pen *pen, wchar_t character, int width)
{
    pen->column += width;
    if (pen->skip > 0) {
        pen->skip -= width;
        pen->x -= MIN(pen->skip, 0); /* half of a wide character */
    } else if (pen->x + width > pen->end) {
        pen->x = pen->end;
    } else if (width || pen->column) {
        mvaddnwstr(pen->y, pen->x, &character, 1);
        pen->x += width;
    }
}

static int width_of(gunichar character)
{
    return is_ascii ? 1 : wcwidth((wchar_t)character);
}

/* Returns the next character's start. */
static const char *put_next(Pen *pen, const char *text)
{
    gunichar character = g_utf8_get_char_validated(text, -1);
    bool is_valid = g_unichar_validate(character);
    if (character == '\t') {
        do
            put(pen, ' ', 1);
        while (pen->column % TAB_WIDTH);
    } else if (character < 0x80) {
        bool is_control = is_control_character(character);
        if (is_control)
            put(pen, '^', 1);
        put(pen, (wchar_t)(is_control ? character ^ 0x40 : character), 1);
    } else if (!is_valid || is_control_character(character) || width_of(character) < 0) {
        put(pen, '?', 1);
    } else {
        put(pen, (wchar_t)(is_ascii ? drawing_look_alike(character) : character),
            width_of(character));
    }
    return is_valid ? g_utf8_next_char(text) : text + 1;
}

Pen pen_begin(Rect rect, int row, Style ground)
{
    bool is_inside = row >= 0 && row < rect.height && rect.width > 0;
    Pen pen = {.x = rect.x,
               .y = rect.y + row,
               .end = rect.x + (is_inside ? rect.width : 0),
               .ground = ground};
    Pen eraser = pen;
    pen_fill(&eraser, STYLE_TEXT, " ");
    return pen;
}

/* How many columns before `cut` belong to a figure that goes on after it. */
static int columns_of_cut_figure(const char *text, const char *cut)
{
    enum { LONGEST_FIGURE = 32 };
    static GRegex *figure;
    if (!figure)
        figure = g_regex_new("(?:≥|≤|[-+])?[0-9][0-9a-fx.]*(?:[%kMG]| (?:KiB|B)\\b)?", G_REGEX_RAW,
                             0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(figure, text, cut - text + (gssize)strnlen(cut, LONGEST_FIGURE), 0, 0,
                       &match, NULL);
    for (int start, end; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_match_info_fetch_pos(match, 0, &start, &end);
        if (text + start < cut && cut < text + end)
            return (int)g_utf8_strlen(text + start, cut - text - start);
    }
    return 0;
}

/* Puts an ellipsis in place of the row's last columns. */
static void elide(Pen *pen, int columns)
{
    pen->x = pen->end - columns;
    pen_text(pen, STYLE_DIM, "…");
    pen_fill(pen, STYLE_TEXT, " ");
}

void pen_text(Pen *pen, Style style, const char *text)
{
    use_styles(pen->ground, style, STYLE_TEXT);
    const char *at = text;
    while (*at && pen->x < pen->end)
        at = put_next(pen, at);
    int cut_columns = *at ? columns_of_cut_figure(text, at) : 0;
    if (cut_columns)
        elide(pen, cut_columns);
}

void pen_printf(Pen *pen, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    pen_text(pen, style, text);
}

void pen_code(Pen *pen, const char *text, const uint8_t *styles, const bool *marks,
              Style mark_style, int left)
{
    int start = pen->x, used = -1;
    pen->skip = left;
    pen->column = 0;
    const char *at = text, *last = text;
    while (*at && pen->x < pen->end) {
        last = at;
        Style style = styles ? styles[at - text] : STYLE_TEXT;
        Style mark = marks && marks[at - text] ? mark_style : STYLE_TEXT;
        if (used != (int)(style * STYLE_COUNT + mark))
            use_styles(pen->ground, style, mark);
        used = (int)(style * STYLE_COUNT + mark);
        at = put_next(pen, at);
    }
    pen->skip = 0;
    /* Code may be cut anywhere: it can be scrolled. */
    if (*at && pen->end > start)
        elide(pen, MIN(1 + (styles ? 0 : columns_of_cut_figure(text, last)), pen->end - start));
}

void pen_fill(Pen *pen, Style style, const char *glyph)
{
    if (pen->x >= pen->end)
        return;
    gunichar character = g_utf8_get_char(glyph);
    wchar_t text[] = {
        (wchar_t)(is_ascii && character >= 0x80 ? drawing_look_alike(character) : character), 0};
    attr_t attributes;
    int pair;
    short unused;
    cchar_t cell;
    use_styles(pen->ground, style, STYLE_TEXT);
    wattr_get(stdscr, &attributes, &unused, &pair);
    setcchar(&cell, text, attributes, 0, &pair);
    mvhline_set(pen->y, pen->x, &cell, pen->end - pen->x);
    pen->x = pen->end;
}

Pen pen_split_right(Pen *pen, int columns)
{
    Pen right = *pen;
    right.x = pen->end = MAX(pen->end - columns, pen->x);
    return right;
}

Pen pen_split_left(Pen *pen, int columns)
{
    Pen left = *pen;
    left.end = pen->x = MIN(pen->x + MAX(columns, 0), pen->end);
    return left;
}

int text_columns(const char *text)
{
    Pen counter = {.skip = G_MAXINT, .end = 1};
    while (*text)
        text = put_next(&counter, text);
    return counter.column;
}

void wrap_text(GPtrArray *rows, const char *text, int columns, const char *indent)
{
    g_autofree char *safe = printable(text);
    const char *at = safe, *lead = "";
    do {
        int room = MAX(columns - (int)strlen(lead), 1), used = 0;
        const char *end = at;
        for (; *end && *end != '\n' &&
               (end == at || used + MAX(width_of(g_utf8_get_char(end)), 0) <= room);
             end = g_utf8_next_char(end))
            used += MAX(width_of(g_utf8_get_char(end)), 0);
        const char *space = *end && *end != '\n' ? memrchr(at, ' ', end - at + 1) : NULL;
        end = space && space > at + (end - at) / 2 ? space : end;
        words_add_printf(rows, "%s%.*s", lead, (int)(end - at), at);
        at = end + (*end == ' ' || *end == '\n');
        lead = indent;
    } while (*at);
}

void draw_paragraph(Rect rect, Style style, const char *text)
{
    g_autoptr(GPtrArray) rows = words_new();
    wrap_text(rows, text, rect.width - 2, "");
    for (unsigned i = 0; i < rows->len; i++) {
        Pen pen = pen_begin(rect, (int)i + 1, STYLE_TEXT);
        pen_printf(&pen, style, " %s", (char *)rows->pdata[i]);
    }
}

Rect draw_frame(Rect rect, const char *title)
{
    for (int row = 0; row < rect.height; row++) {
        bool is_top = row == 0, is_bottom = row == rect.height - 1;
        Pen pen = pen_begin(rect, row, STYLE_TEXT);
        int part = is_top ? 0 : 1 + is_bottom;
        Pen corner = pen_split_right(&pen, 1);
        pen_text(&pen, STYLE_BORDER, WORDS("┌─", "│", "└")[part]);
        if (is_top)
            pen_printf(&pen, STYLE_STRONG, " %s ", title);
        if (is_top || is_bottom)
            pen_fill(&pen, STYLE_BORDER, "─");
        pen_text(&corner, STYLE_BORDER, WORDS("┐", "│", "┘")[part]);
    }
    return (Rect){.x = rect.x + 1,
                  .y = rect.y + 1,
                  .width = MAX(rect.width - 2, 0),
                  .height = MAX(rect.height - 2, 0)};
}
