#include "settings/settings.h"

#include "base/cache.h"
#include "base/path.h"
#include "base/words.h"
#include "toolchain/arch.h"

char *settings_path(const char *name)
{
    return g_build_filename(g_get_user_config_dir(), "cupane", name, NULL);
}

static bool read_switch(const char *value, bool when_on, bool *field, GError **error)
{
    bool is_on = word_in(value, WORDS("true", "yes", "on"));
    if (!is_on && !word_in(value, WORDS("false", "no", "off")))
        return fail(error, "'%s' is neither true nor false", value);
    *field = is_on == when_on;
    return true;
}

static char *path_from_home(const char *value)
{
    const char *below_home = after_prefix(value, "~/");
    return path_normalise(below_home ? below_home : value, g_get_home_dir());
}

static bool read_entry(const char *group, const char *key, const char *value, void *data,
                       GError **error)
{
    Settings *settings = data;
    g_autofree char *name = g_strjoin(" ", group, key, NULL);
    Target target;
    guint64 number = 0;
    if (g_str_equal(name, "view theme"))
        return (settings->theme = g_strdup(value));
    if (g_str_equal(name, "view ascii"))
        return read_switch(value, true, &settings->ascii, error);
    if (g_str_equal(name, "view mouse"))
        return read_switch(value, false, &settings->no_mouse, error);
    if (g_str_equal(name, "view slow-link"))
        return read_switch(value, true, &settings->slow_link, error);
    if (g_str_equal(group, "view"))
        return fail(error, "[view] has theme, ascii, mouse and slow-link, but no '%s'", key);

    if (g_str_equal(name, "build flags"))
        return (settings->flags = words_parse(value, error));
    if (g_str_equal(name, "build arch"))
        return target_parse(settings->arch = g_strdup(value), &target, error);
    if (g_str_equal(name, "build cuda"))
        return (settings->cuda = path_from_home(value));
    if (g_str_equal(name, "build cache-size")) {
        bool ok = g_ascii_string_to_unsigned(value, 10, 1, 1 << 20, &number, error);
        settings->cache_mebibytes = (unsigned)number;
        return ok;
    }
    if (g_str_equal(group, "build"))
        return fail(error, "[build] has flags, arch, cuda and cache-size, but no '%s'", key);

    if (g_str_equal(name, "run launcher"))
        return (settings->launcher = g_strdup(value));
    if (g_str_equal(name, "run folder"))
        return (settings->job_folder = path_from_home(value));
    if (g_str_equal(group, "run"))
        return fail(error, "[run] has launcher and folder, but no '%s'", key);
    if (g_str_equal(group, "keys"))
        return true;
    return fail(error, "the groups are [view], [build], [run] and [keys], not [%s]", group);
}

Settings *settings_load(GError **error)
{
    g_autoptr(Settings) settings = g_new0(Settings, 1);
    settings->cache_mebibytes = CACHE_DEFAULT_LIMIT_MIB;
    g_autofree char *path = settings_path("settings");
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&settings);
    settings->file = keyfile_load(path, error);
    if (!settings->file || !keyfile_read(settings->file, NULL, read_entry, settings, error))
        return NULL;
    return g_steal_pointer(&settings);
}

void settings_free(Settings *settings)
{
    keyfile_free(settings->file);
    g_free(settings->theme);
    g_strfreev(settings->flags);
    g_free(settings->arch);
    g_free(settings->cuda);
    g_free(settings->launcher);
    g_free(settings->job_folder);
    g_free(settings);
}
