#include "ui/term/keymap.h"

#include "base/words.h"

#include <string.h>

#define AS_HEADING(title) {ACTION_NONE, NULL, NULL, title},
#define AS_ROW(id, name, keys, help) {ACTION_##id, name, keys, help},
const ActionInfo action_table[] = {ACTIONS(AS_HEADING, AS_ROW){0}};

static const struct {
    const char *name;
    Key key;
} named_keys[] = {
    {"Space", ' '},
    {"Tab", PRESS_TAB},
    {"Enter", PRESS_ENTER},
    {"Esc", PRESS_ESCAPE},
    {"Backspace", PRESS_BACKSPACE},
    {"Up", PRESS_UP},
    {"Down", PRESS_DOWN},
    {"Left", PRESS_LEFT},
    {"Right", PRESS_RIGHT},
    {"Home", PRESS_HOME},
    {"End", PRESS_END},
    {"PgUp", PRESS_PAGE_UP},
    {"PgDn", PRESS_PAGE_DOWN},
    {"Delete", PRESS_DELETE},
    {"Shift-Tab", PRESS_SHIFT_TAB},
};

struct Keymap {
    GPtrArray *names[ACTION_COUNT]; /* of each action's keys */
};

/* 0 if it names no key. */
static Key parse_key(const char *name)
{
    if (g_utf8_strlen(name, -1) == 1)
        return g_utf8_get_char(name);
    for (size_t i = 0; i < G_N_ELEMENTS(named_keys); i++)
        if (g_ascii_strcasecmp(name, named_keys[i].name) == 0)
            return named_keys[i].key;
    size_t prefix = strlen("Ctrl-");
    if (g_ascii_strncasecmp(name, "Ctrl-", prefix) == 0 && g_ascii_isalpha(name[prefix]) &&
        !name[prefix + 1])
        return PRESS_CONTROL(name[prefix]);
    guint64 number;
    bool is_function_key =
        *name == 'F' && g_ascii_string_to_unsigned(name + 1, 10, 1, 12, &number, NULL);
    return is_function_key ? PRESS_F1 + (Key)number - 1 : 0;
}

static void unbind(Keymap *keymap, Key key)
{
    GPtrArray *names = keymap->names[keymap_action(keymap, key)];
    for (unsigned i = names->len; i-- > 0;)
        if (parse_key(names->pdata[i]) == key)
            g_ptr_array_remove_index(names, i);
}

/* The keys replace those the action had, and leave the actions they were bound to. */
static bool bind_keys(Keymap *keymap, Action action, const char *keys, GError **error)
{
    g_ptr_array_set_size(keymap->names[action], 0);
    g_auto(GStrv) names = g_strsplit_set(keys, " \t", -1);
    for (char **name = names; *name; name++) {
        if (!**name)
            continue;
        Key key = parse_key(*name);
        if (!key)
            return fail(error, "'%s' is not a key; write one like x, Ctrl-X, PgDn or F2", *name);
        unbind(keymap, key);
        words_add(keymap->names[action], *name);
    }
    return true;
}

const ActionInfo *action_find(const char *name)
{
    for (const ActionInfo *info = action_table; info->help; info++)
        if (g_strcmp0(info->name, name) == 0)
            return info;
    return NULL;
}

static bool read_binding(const char *group G_GNUC_UNUSED, const char *name, const char *keys,
                         void *keymap, GError **error)
{
    const ActionInfo *info = action_find(name);
    if (!info)
        return fail(error, "there is no action '%s'; the viewer's : and cupane(1) list them", name);
    return bind_keys(keymap, info->action, keys, error);
}

Keymap *keymap_new(const KeyFile *settings, GError **error)
{
    g_autoptr(Keymap) keymap = g_new(Keymap, 1);
    for (int action = 0; action < ACTION_COUNT; action++)
        keymap->names[action] = words_new();
    for (const ActionInfo *info = action_table; info->help; info++)
        if (info->keys)
            bind_keys(keymap, info->action, info->keys, NULL);
    if (settings && !keyfile_read(settings, "keys", read_binding, keymap, error))
        return NULL;
    return g_steal_pointer(&keymap);
}

void keymap_free(Keymap *keymap)
{
    for (int action = 0; action < ACTION_COUNT; action++)
        g_ptr_array_unref(keymap->names[action]);
    g_free(keymap);
}

Action keymap_action(const Keymap *keymap, Key key)
{
    for (Action action = 0; action < ACTION_COUNT; action++)
        FOR_EACH(const char, name, keymap->names[action])
            if (parse_key(name) == key)
                return action;
    return ACTION_NONE;
}

const char *keymap_hint(const Keymap *keymap, Action action)
{
#define AS_COMMAND(id, name, ...) ":" name,
    static const char *const commands[] = {"", ACTIONS(AS_NOTHING, AS_COMMAND)};
    return keymap->names[action]->len ? keymap->names[action]->pdata[0] : commands[action];
}

char *keymap_keys(const Keymap *keymap, Action action)
{
    const GPtrArray *names = keymap->names[action];
    return names->len ? words_join(names, " ") : g_strdup(keymap_hint(keymap, action));
}
