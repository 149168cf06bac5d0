#include "ui/help/palette.h"

#include "base/words.h"
#include "ui/model/search.h"
#include "ui/widget/picker.h"

#include <string.h>

/* No word is all hexadecimal digits with a decimal one among them. "q" is vim's way out. */
static bool is_place(const char *query)
{
    return g_regex_match_simple("^ *(q|(0x)?[0-9a-f]*[0-9][0-9a-f]*) *$", query, G_REGEX_CASELESS,
                                0);
}

/* Every word must be there. A command's own name counts for most. */
static int score(const Item *item, const char *query)
{
    g_autofree char *label = g_utf8_strdown(item->label, -1);
    g_autofree char *lower = g_utf8_strdown(query, -1);
    g_auto(GStrv) words = g_strsplit(g_strstrip(lower), " ", -1);
    for (char **word = words; *word; word++)
        if (!strstr(label, *word))
            return FUZZY_NO_MATCH;
    return g_str_equal(item->value, lower) + g_str_has_prefix(item->value, lower) +
           (strstr(item->value, lower) != NULL);
}

static void go_to(Viewer *viewer, const char *text)
{
    Layer *top = viewer_top(viewer);
    g_autofree char *place = g_strstrip(g_strdup(text));
    guint64 row;
    if (g_ascii_tolower(*place) == 'q') {
        viewer_close(top);
    } else if (top->type->go_to) {
        top->type->go_to(top, place);
    } else if (g_ascii_string_to_unsigned(place, 10, 1, G_MAXINT, &row, NULL)) {
        viewer->count = (int)row;
        viewer_act(viewer, ACTION_FIRST);
    } else {
        viewer_say(viewer, "this screen has no addresses; type a row's number");
    }
}

static void choose(Viewer *viewer, const char *value)
{
    const ActionInfo *info = action_find(value);
    if (info)
        viewer_act(viewer, info->action);
    else
        go_to(viewer, value);
}

void palette_open(Viewer *viewer)
{
    static const PickerType type = {.title = "A command, a line or an address",
                                    .choose = choose,
                                    .typed_label = "go there",
                                    .score = score,
                                    .is_literal = is_place};
    GPtrArray *items = items_new();
    /* The moves, which everyone knows, come last. */
    for (int wants_moves = false; wants_moves <= true; wants_moves++) {
        for (const ActionInfo *info = action_table; info->help; info++) {
            bool is_wanted = info->name && info->action != ACTION_GO_TO &&
                             (info->action < ACTION_GO_TO) == wants_moves;
            g_autofree char *text = is_wanted ? viewer_describe(viewer, info) : NULL;
            if (!text)
                continue;
            g_autofree char *label = g_strdup_printf("%-15s %s", info->name, text);
            const char *key = keymap_hint(viewer->keymap, info->action);
            items_add(items, info->name, label, key[0] == ':' && key[1] ? NULL : key);
        }
    }
    picker_open(viewer, &type, items);
}
