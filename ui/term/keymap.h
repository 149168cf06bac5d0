/* Keys, their names, and the actions they are bound to. */
#pragma once

#include "base/keyfile.h"
#include "ui/model/actions.h"

/* A Unicode character, a control character, or one of these. */
typedef gunichar Key;
enum {
    PRESS_TAB = '\t',
    PRESS_ENTER = '\r',
    PRESS_ESCAPE = 27,
    PRESS_BACKSPACE = 127,
    PRESS_UP = 0x110000,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_HOME,
    PRESS_END,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_DELETE,
    PRESS_SHIFT_TAB,
    PRESS_F1, /* to PRESS_F1 + 11 */
};
#define PRESS_CONTROL(letter) ((letter)&0x1f)

typedef struct Keymap Keymap;

/* The default keys, changed by the [keys] of `settings`, which may be NULL. */
Keymap *keymap_new(const KeyFile *settings, GError **error);
void keymap_free(Keymap *keymap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Keymap, keymap_free)

Action keymap_action(const Keymap *keymap, Key key);
/* The name of an action's first key, for hints; if it has none, like ":bisect". */
const char *keymap_hint(const Keymap *keymap, Action action);
/* The same with all its keys. */
char *keymap_keys(const Keymap *keymap, Action action);

/* A heading has only `help`. The table ends at an empty row. */
typedef struct {
    Action action;
    const char *name, *keys, *help;
} ActionInfo;

extern const ActionInfo action_table[];
const ActionInfo *action_find(const char *name);
