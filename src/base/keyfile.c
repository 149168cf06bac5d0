#include "base/keyfile.h"

#include "base/file.h"
#include "base/path.h"

static bool load_lines(GKeyFile *values, const Text *text, unsigned count, GError **error)
{
    g_autoptr(GString) joined = g_string_new("");
    for (unsigned line = 1; line <= count; line++)
        g_string_append_printf(joined, "%s\n", text_line(text, line));
    return g_key_file_load_from_data(values, joined->str, joined->len, G_KEY_FILE_NONE, error);
}

/* GLib tells no line numbers, so find the shortest beginning of the file that has the key, or,
 * without a key, that does not load. */
static unsigned find_line(const Text *text, const char *group, const char *key)
{
    unsigned low = 1, high = text_line_count(text);
    while (low < high) {
        unsigned middle = (low + high) / 2;
        g_autoptr(GKeyFile) values = g_key_file_new();
        if (!load_lines(values, text, middle, NULL) ||
            (key && g_key_file_has_key(values, group, key, NULL)))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

KeyFile *keyfile_parse(const char *name, GBytes *content, GError **error)
{
    g_autoptr(KeyFile) file = g_new(KeyFile, 1);
    *file = (KeyFile){g_strdup(name), text_new(content), g_key_file_new()};
    if (load_lines(file->values, file->text, text_line_count(file->text), error))
        return g_steal_pointer(&file);
    g_prefix_error(error, "%s:%u: ", name, find_line(file->text, NULL, NULL));
    return NULL;
}

KeyFile *keyfile_load(const char *path, GError **error)
{
    g_autoptr(GBytes) content = file_read(path, MIB, error);
    return content ? keyfile_parse(path_for_display(path), content, error) : NULL;
}

void keyfile_free(KeyFile *file)
{
    if (!file)
        return;
    g_key_file_unref(file->values);
    text_unref(file->text);
    g_free(file->name);
    g_free(file);
}

bool keyfile_read(const KeyFile *file, const char *group, EntryReader reader, void *data,
                  GError **error)
{
    g_auto(GStrv) groups = g_key_file_get_groups(file->values, NULL);
    for (char **name = groups; *name; name++) {
        if (group && !g_str_equal(group, *name))
            continue;
        g_auto(GStrv) keys = g_key_file_get_keys(file->values, *name, NULL, NULL);
        for (char **key = keys; *key; key++) {
            g_autofree char *value = g_key_file_get_value(file->values, *name, *key, NULL);
            if (!reader(*name, *key, g_strstrip(value), data, error)) {
                g_prefix_error(error, "%s:%u: ", file->name, find_line(file->text, *name, *key));
                return false;
            }
        }
    }
    return true;
}
