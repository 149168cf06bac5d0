#include "ui/term/theme.h"

#include "base/embedded.h"
#include "base/path.h"
#include "base/words.h"
#include "settings/settings.h"

#include <string.h>

#define EXTENSION ".theme"
#define AS_NAME(id, name) name,

static const char *const style_names[] = {STYLES(AS_NAME)};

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

static bool parse_look(const char *text, int colours, Look *look, GError **error)
{
    static const char *const attributes[] = {"bold", "dim", "underline", "reverse", "italic"};
    *look = (Look){COLOUR_UNSET, COLOUR_UNSET, 0};
    int32_t *next_colour = &look->foreground;
    g_auto(GStrv) words = g_strsplit_set(text, " \t", -1);
    for (char **word = words; *word; word++) {
        unsigned attribute = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
            attribute |= g_str_equal(*word, attributes[i]) << i;
        look->attributes |= attribute;
        int32_t colour;
        if (g_str_equal(*word, "on"))
            next_colour = &look->background;
        else if (colour_parse(*word, &colour))
            *next_colour = colour_for_terminal(colour, colours);
        else if (**word && !attribute)
            return fail(error, "'%s' is neither a colour nor an attribute", *word);
    }
    return true;
}

/* "LOOK" or "LOOK / LOOK", the second for terminals with fewer than 256 colours. */
static bool read_style(const char *group, const char *key, const char *value, void *data,
                       GError **error)
{
    Theme *theme = data;
    if (g_str_equal(group, "theme") && g_str_equal(key, "base"))
        return true;
    for (int style = 0; style < STYLE_COUNT && g_str_equal(group, "styles"); style++) {
        if (!g_str_equal(key, style_names[style]))
            continue;
        const char *slash = strchr(value, '/');
        g_autofree char *first = g_strndup(value, strcspn(value, "/"));
        Look rich, plain;
        if (!parse_look(first, theme->colours, &rich, error) ||
            !parse_look(slash ? slash + 1 : first, theme->colours, &plain, error))
            return false;
        theme->looks[style] = theme->colours >= 256 ? rich : plain;
        return true;
    }
    return fail(error, "a theme has no '%s' in [%s]; see cupane(5)", key, group);
}

static KeyFile *find_built_in(const char *name, GError **error)
{
    g_autofree char *path = g_strconcat("themes/", name, EXTENSION, NULL);
    g_autoptr(GBytes) content = embedded_file(path);
    if (content)
        return keyfile_parse(path, content, error);
    g_autoptr(GPtrArray) names = theme_names();
    g_autofree char *list = words_join(names, ", ");
    fail(error, "there is no theme '%s'; there are: %s", name, list);
    return NULL;
}

bool theme_load(Theme *theme, const char *name, int colours, GError **error)
{
    g_autofree char *relative = g_strconcat("themes/", name, EXTENSION, NULL);
    bool is_path = strchr(name, '/') || g_str_has_suffix(name, EXTENSION);
    g_autofree char *path = is_path ? g_strdup(name) : settings_path(relative);
    g_autoptr(KeyFile) own = NULL;
    if ((is_path || g_file_test(path, G_FILE_TEST_EXISTS)) && !(own = keyfile_load(path, error)))
        return false;

    /* What a user's theme leaves out comes from a built-in one, so it outlives new styles. */
    g_autofree char *base =
        own ? g_key_file_get_value(own->values, "theme", "base", NULL) : g_strdup(name);
    g_autoptr(KeyFile) built_in = find_built_in(base ? g_strstrip(base) : "dark", error);
    Theme loaded = {.colours = colours};
    if (!built_in || !keyfile_read(built_in, NULL, read_style, &loaded, error) ||
        (own && !keyfile_read(own, NULL, read_style, &loaded, error)))
        return false;
    *theme = loaded;
    return true;
}

const char *theme_default_name(int colours)
{
    if (colours < 8)
        return "mono";
    /* Some terminals export "foreground;background" as palette numbers. */
    const char *both = g_getenv("COLORFGBG");
    return both && (g_str_has_suffix(both, ";15") || g_str_has_suffix(both, ";7")) ? "light"
                                                                                   : "dark";
}

static void add_name(GPtrArray *names, const char *path)
{
    g_autofree char *name = path_stem(path);
    if (g_str_has_suffix(path, EXTENSION))
        words_add_once(names, name);
}

GPtrArray *theme_names(void)
{
    GPtrArray *names = words_new();
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        add_name(names, file->path);
    g_autofree char *folder = settings_path("themes");
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));)
        add_name(names, name);
    return names;
}
