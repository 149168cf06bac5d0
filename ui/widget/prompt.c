#include "ui/widget/prompt.h"

void editline_init(EditLine *line, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    line->text = g_string_new(valid);
    line->cursor = line->text->len;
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

typedef struct {
    Layer layer;
    Layer *asker;
    char *label;
    EditLine line;
    PromptAnswer answer;
} Prompt;

static void paint(Layer *layer, Rect screen)
{
    Prompt *prompt = (Prompt *)layer;
    Pen pen = pen_begin(screen, screen.height - 1, STYLE_TEXT);
    /* A long question gets a row of its own. */
    Pen above = text_columns(prompt->label) > screen.width / 2
                    ? pen_begin(screen, screen.height - 2, STYLE_BAR)
                    : (Pen){0};
    pen_text(above.end ? &above : &pen, STYLE_STRONG, prompt->label);
    editline_paint(&prompt->line, &pen);
}

static bool handle(Layer *layer, const Event *event)
{
    Prompt *prompt = (Prompt *)layer;
    Key key = event->key;
    if (key == PRESS_ENTER || key == PRESS_ESCAPE || key == PRESS_CONTROL('C')) {
        viewer_close(layer);
        if (key == PRESS_ENTER)
            prompt->answer(prompt->asker, prompt->line.text->str);
        return true;
    }
    return editline_press(&prompt->line, key);
}

static void clear(Layer *layer)
{
    Prompt *prompt = (Prompt *)layer;
    g_free(prompt->label);
    g_string_free(prompt->line.text, TRUE);
}

void prompt_open(Layer *asker, const char *label, const char *text, PromptAnswer answer)
{
    static const LayerType type = {
        .paint = paint, .handle = handle, .clear = clear, .takes_text = true};
    Prompt *prompt = viewer_push(asker->viewer, &type, sizeof *prompt);
    prompt->asker = asker;
    prompt->label = g_strdup(label);
    prompt->answer = answer;
    editline_init(&prompt->line, text);
}
