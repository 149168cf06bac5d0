#include "ui/term/colour.h"

#include "base/words.h"

#include <string.h>

enum { BASIC_COLOURS = 8, CUBE_START = 16, GREY_START = 232, PALETTE_SIZE = 256 };

bool colour_parse(const char *word, int32_t *colour)
{
    static const char *const names[] = {"black", "red",     "green", "yellow",
                                        "blue",  "magenta", "cyan",  "white"};
    const char *bright = after_prefix(word, "bright-");
    int32_t base = bright ? BASIC_COLOURS : 0;
    guint64 number;
    *colour = g_str_equal(word, "default") ? COLOUR_DEFAULT : COLOUR_UNSET;
    for (int32_t i = 0; i < BASIC_COLOURS; i++)
        if (g_str_equal(bright ? bright : word, names[i]))
            *colour = base + i;
    if (g_ascii_string_to_unsigned(word, 10, 0, PALETTE_SIZE - 1, &number, NULL))
        *colour = (int32_t)number;
    if (*word == '#' && strlen(word) == strlen("#rrggbb") &&
        g_ascii_string_to_unsigned(word + 1, 16, 0, 0xffffff, &number, NULL))
        *colour = COLOUR_RGB + (int32_t)number;
    return *colour != COLOUR_UNSET;
}

/* xterm's palette. */
static int32_t palette_rgb(int index)
{
    static const int32_t levels[] = {0, 95, 135, 175, 215, 255};
    if (index >= GREY_START)
        return (8 + 10 * (index - GREY_START)) * 0x010101;
    int cube = index - CUBE_START;
    if (cube >= 0)
        return levels[cube / 36] << 16 | levels[cube / 6 % 6] << 8 | levels[cube % 6];
    int32_t channels = (index & 1) << 16 | (index & 2) << 7 | (index & 4) >> 2;
    if (index == BASIC_COLOURS)
        return 0x7f7f7f;
    return channels * (index < BASIC_COLOURS ? 205 : 255);
}

static int distance(int32_t a, int32_t b)
{
    int sum = 0;
    for (int shift = 0; shift <= 16; shift += 8) {
        int difference = (a >> shift & 0xff) - (b >> shift & 0xff);
        sum += difference * difference;
    }
    return sum;
}

static int32_t nearest(int32_t rgb, int first, int end)
{
    int best = first;
    for (int index = first; index < end; index++)
        if (distance(rgb, palette_rgb(index)) < distance(rgb, palette_rgb(best)))
            best = index;
    return best;
}

int32_t colour_for_terminal(int32_t colour, int colours)
{
    if (colours < BASIC_COLOURS)
        return COLOUR_UNSET;
    if (colour < BASIC_COLOURS)
        return colour;
    int32_t rgb = colour >= COLOUR_RGB ? colour - COLOUR_RGB : palette_rgb(colour);
    /* A direct-colour terminal reads the first eight numbers as palette colours. */
    if (colours >= COLOUR_RGB)
        return MAX(rgb, BASIC_COLOURS);
    if (colour < CUBE_START)
        return colours >= CUBE_START ? colour : colour - BASIC_COLOURS;
    if (colours < PALETTE_SIZE)
        return nearest(rgb, 0, BASIC_COLOURS);
    /* The first sixteen are whatever the user made them. */
    return colour < PALETTE_SIZE ? colour : nearest(rgb, CUBE_START, PALETTE_SIZE);
}
