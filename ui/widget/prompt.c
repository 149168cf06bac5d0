#include "ui/widget/prompt.h"

#include "ui/widget/editline.h"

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
    pen_text(&pen, STYLE_STRONG, prompt->label);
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
    editline_clear(&prompt->line);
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
