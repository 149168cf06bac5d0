#include "ui/term/theme.h"

#include "base/embedded.h"
#include "base/path.h"
#include "base/words.h"
#include "settings/settings.h"
#include "ui/term/colour.h"

#include <string.h>

#define EXTENSION ".theme"
#define AS_NAME(id, name) name,

static const char *const style_names[] = {STYLES(AS_NAME)};

typedef struct {
    Theme *theme;
    int colours;
} Loader;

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
    Loader *loader = data;
    if (g_str_equal(group, "theme") && g_str_equal(key, "base"))
        return true;
    for (int style = 0; style < STYLE_COUNT && g_str_equal(group, "styles"); style++) {
        if (!g_str_equal(key, style_names[style]))
            continue;
        const char *slash = strchr(value, '/');
        g_autofree char *first = g_strndup(value, strcspn(value, "/"));
        Look rich, plain;
        if (!parse_look(first, loader->colours, &rich, error) ||
            !parse_look(slash ? slash + 1 : first, loader->colours, &plain, error))
            return false;
        loader->theme->looks[style] = loader->colours >= 256 ? rich : plain;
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
    Theme loaded = {0};
    Loader loader = {&loaded, colours};
    if (!built_in || !keyfile_read(built_in, NULL, read_style, &loader, error) ||
        (own && !keyfile_read(own, NULL, read_style, &loader, error)))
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
