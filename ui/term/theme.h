/* How each kind of thing looks, as read from a theme file. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* clang-format off */
#define STYLES(STYLE) \
    STYLE(TEXT, "text") STYLE(DIM, "dim") STYLE(BORDER, "border") \
    STYLE(BAR, "bar") STYLE(STRONG, "strong") STYLE(TITLE, "title") STYLE(TITLE_FOCUSED, "title-focused") \
    STYLE(CURSOR, "cursor") STYLE(LINKED, "linked") STYLE(FOUND, "found") \
    STYLE(GOOD, "good") STYLE(BAD, "bad") STYLE(WARNING, "warning") STYLE(ALERT, "alert") \
    STYLE(ADDED, "added") STYLE(REMOVED, "removed") STYLE(MOVED, "moved") STYLE(PICKED, "picked") \
    STYLE(KEYWORD, "keyword") STYLE(TYPE, "type") STYLE(STRING, "string") STYLE(NUMBER, "number") \
    STYLE(COMMENT, "comment") STYLE(DIRECTIVE, "directive") STYLE(OPCODE, "opcode") \
    STYLE(MODIFIER, "modifier") STYLE(REGISTER, "register") STYLE(PREDICATE, "predicate") \
    STYLE(LABEL, "label") \
    STYLE(LINE_1, "line-1") STYLE(LINE_2, "line-2") STYLE(LINE_3, "line-3") \
    STYLE(LINE_4, "line-4") STYLE(LINE_5, "line-5") STYLE(LINE_6, "line-6")

#define AS_STYLE(id, name) STYLE_##id,
typedef enum { STYLES(AS_STYLE) STYLE_COUNT } Style;
/* clang-format on */

enum { LINE_STYLE_COUNT = 6 };

/* A colour is one of these, a palette index below 256, or COLOUR_RGB plus 0xRRGGBB. */
enum { COLOUR_UNSET = -2, COLOUR_DEFAULT = -1, COLOUR_RGB = 1 << 24 };
enum { LOOK_BOLD = 1, LOOK_DIM = 2, LOOK_UNDERLINE = 4, LOOK_REVERSE = 8, LOOK_ITALIC = 16 };

typedef struct {
    int32_t foreground, background;
    unsigned attributes;
} Look;

/* Its colours are numbers that the terminal takes. */
typedef struct {
    Look looks[STYLE_COUNT];
    int colours; /* how many the terminal has */
} Theme;

/* `name` is built in, a file in the settings' themes folder, or a path. `colours` is how many the
 * terminal has: 0, 8, 16, 256 or 2^24. */
bool theme_load(Theme *theme, const char *name, int colours, GError **error);
/* The one to use when none was chosen. */
const char *theme_default_name(int colours);
GPtrArray *theme_names(void);

/* "default", "red", "bright-red", 0 to 255, or "#rrggbb". */
bool colour_parse(const char *word, int32_t *colour);
/* The nearest that a terminal with so many colours has. */
int32_t colour_for_terminal(int32_t colour, int colours);
