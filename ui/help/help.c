#include "ui/help/help.h"

#include "base/words.h"
#include "ui/widget/guide.h"
#include "ui/widget/pager.h"

enum { MARGIN = 2, GAP = 1 };

typedef struct {
    GPtrArray *marks, *texts;
} Section;

static Section section_new(void)
{
    return (Section){words_new(), words_new()};
}

static void section_add(Section *section, const char *mark, const char *text)
{
    words_add(section->marks, mark);
    words_add(section->texts, text);
}

static int widest(const GPtrArray *texts, unsigned first, unsigned count)
{
    int width = 0;
    for (unsigned i = first; i < MIN(first + count, texts->len); i++)
        width = MAX(width, text_columns(texts->pdata[i]));
    return width;
}

static void append_padded(GString *line, const GPtrArray *texts, unsigned index, unsigned rows)
{
    const char *text = texts->pdata[index];
    int padding = widest(texts, index / rows * rows, rows) - text_columns(text);
    g_string_append_printf(line, " %s%*s", text, padding + GAP, "");
}

/* Entries run down the columns. Returns NULL if so few rows make it too wide. */
static GPtrArray *lay_out(const Section *section, unsigned rows, int width)
{
    g_autoptr(GPtrArray) lines = words_new();
    for (unsigned row = 0; row < rows; row++) {
        g_autoptr(GString) line = g_string_new("");
        for (unsigned i = row; i < section->marks->len; i += rows) {
            append_padded(line, section->marks, i, rows);
            append_padded(line, section->texts, i, rows);
        }
        if (text_columns(g_strchomp(line->str)) > width - MARGIN && rows < section->marks->len)
            return NULL;
        words_add(lines, line->str);
    }
    return g_steal_pointer(&lines);
}

/* Empties the section. */
static void add_section(GPtrArray *lines, const char *title, Section *section)
{
    g_autoptr(GPtrArray) body = NULL;
    for (unsigned rows = 1; !body && rows <= section->marks->len; rows++)
        body = lay_out(section, rows, terminal_screen().width);
    if (body && lines->len)
        words_add(lines, "");
    if (body) {
        words_add(lines, title);
        words_extend(lines, body);
    }
    g_ptr_array_set_size(section->marks, 0);
    g_ptr_array_set_size(section->texts, 0);
}

void help_open(Viewer *viewer)
{
    const Guide *guide = ((Layer *)viewer_top(viewer))->type->guide;
    GPtrArray *lines = words_new();
    Section section = section_new();
    for (const Hint *hint = guide ? guide->keys : NULL; hint && hint->action; hint++)
        section_add(&section, keymap_hint(viewer->keymap, hint->action), hint->text);
    add_section(lines, "To begin with", &section);
    for (const LegendEntry *entry = guide ? guide->legend : NULL; entry && entry->mark; entry++)
        section_add(&section, entry->mark, entry->meaning);
    add_section(lines, "Marks and columns", &section);

    const char *group = NULL;
    for (const ActionInfo *info = action_table; info->help; info++) {
        g_autofree char *text = info->name ? viewer_describe(viewer, info) : NULL;
        g_autofree char *keys = text ? keymap_keys(viewer->keymap, info->action) : NULL;
        if (text)
            section_add(&section, keys, text);
        if (info->name)
            continue;
        add_section(lines, group, &section);
        group = info->help;
    }
    add_section(lines, group, &section);
    g_ptr_array_unref(section.marks);
    g_ptr_array_unref(section.texts);
    pager_open(viewer, guide ? guide->title : "Help", lines, NULL);
}
