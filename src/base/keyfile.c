#include "base/keyfile.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"

typedef struct {
    const char *group, *key; /* interned */
    unsigned line;
} Entry;

static void add_entry(KeyFile *file, const char *group, const char *key, const char *value,
                      unsigned line)
{
    g_autofree char *earlier = g_key_file_get_value(file->values, group, key, NULL);
    bool adds_up = earlier && g_str_equal(key, "flags");
    for (unsigned i = file->entries->len; earlier && i-- > 0;) {
        const Entry *entry = &g_array_index(file->entries, Entry, i);
        if (!g_str_equal(entry->group, group) || !g_str_equal(entry->key, key))
            continue;
        if (!adds_up && !g_str_equal(earlier, value))
            words_add_printf(file->notes, "%s:%u has no effect: line %u sets %s again", file->name,
                             entry->line, line, key);
        g_array_remove_index(file->entries, i);
    }
    /* A newline ends any comment among the earlier flags. */
    g_autofree char *whole = adds_up ? g_strjoin("\n", earlier, value, NULL) : g_strdup(value);
    g_key_file_set_value(file->values, group, key, whole);
    Entry entry = {.group = g_intern_string(group), .key = g_intern_string(key), .line = line};
    g_array_append_val(file->entries, entry);
}

/* GLib tells no line numbers and keeps only the last of a key, so it gets one line at a time,
 * below the heading of the group that the line is in. */
static bool add_line(KeyFile *file, char **group, const char *text, unsigned line, GError **error)
{
    g_autofree char *piece = *group ? g_strdup_printf("[%s]\n%s", *group, text) : g_strdup(text);
    g_autoptr(GKeyFile) values = g_key_file_new();
    if (!g_key_file_load_from_data(values, piece, (gsize)-1, G_KEY_FILE_KEEP_TRANSLATIONS, error))
        return false;
    gsize count;
    g_auto(GStrv) groups = g_key_file_get_groups(values, &count);
    if (!count)
        return true;
    set_string(group, groups[count - 1]);
    g_auto(GStrv) keys = g_key_file_get_keys(values, *group, NULL, NULL);
    if (!*keys)
        return true;
    g_autofree char *value = g_key_file_get_value(values, *group, *keys, NULL);
    if (g_str_has_suffix(*keys, "]"))
        words_add_printf(file->notes, "%s:%u has no effect: a key takes no [...]", file->name,
                         line);
    else
        add_entry(file, *group, *keys, g_strstrip(value), line);
    return true;
}

KeyFile *keyfile_parse(const char *name, GBytes *content, GError **error)
{
    g_autoptr(KeyFile) file = g_new(KeyFile, 1);
    *file = (KeyFile){.name = g_strdup(name),
                      .values = g_key_file_new(),
                      .entries = g_array_new(FALSE, FALSE, sizeof(Entry)),
                      .notes = words_new()};
    g_autoptr(Text) text = text_new(content);
    g_autofree char *group = NULL;
    for (unsigned line = 1; line <= text_line_count(text); line++) {
        if (!add_line(file, &group, text_line(text, line), line, error)) {
            g_prefix_error(error, "%s:%u: ", name, line);
            return NULL;
        }
    }
    return g_steal_pointer(&file);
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
    g_array_unref(file->entries);
    g_ptr_array_unref(file->notes);
    g_free(file->name);
    g_free(file);
}

bool keyfile_read(const KeyFile *file, const char *group, EntryReader reader, void *data,
                  GError **error)
{
    FOR_EACH_VALUE(const Entry, entry, file->entries) {
        if (group && !g_str_equal(group, entry->group))
            continue;
        g_autofree char *value = g_key_file_get_value(file->values, entry->group, entry->key, NULL);
        if (!reader(entry->group, entry->key, value, data, error))
            return fail_prefixed(error, "%s:%u: ", file->name, entry->line);
    }
    return true;
}
