#include "settings/settings.h"

#include "base/cache.h"
#include "base/path.h"
#include "base/words.h"
#include "toolchain/arch.h"

char *settings_path(const char *name)
{
    return g_build_filename(g_get_user_config_dir(), "cupane", name, NULL);
}

static bool read_switch(const char *value, bool *is_on, GError **error)
{
    *is_on = word_in(value, WORDS("true", "yes", "on"));
    if (!*is_on && !word_in(value, WORDS("false", "no", "off")))
        return fail(error, "'%s' is neither true nor false", value);
    return true;
}

static bool read_view(Settings *settings, const char *key, const char *value, GError **error)
{
    bool has_mouse;
    if (g_str_equal(key, "theme")) {
        settings->theme = g_strdup(value);
        return true;
    }
    if (g_str_equal(key, "ascii"))
        return read_switch(value, &settings->ascii, error);
    if (!g_str_equal(key, "mouse"))
        return fail(error, "[view] has theme, ascii and mouse, but no '%s'", key);
    bool ok = read_switch(value, &has_mouse, error);
    settings->no_mouse = !has_mouse;
    return ok;
}

static char *path_from_home(const char *value)
{
    const char *below_home = after_prefix(value, "~/");
    return path_normalise(below_home ? below_home : value, g_get_home_dir());
}

static bool read_run(Settings *settings, const char *key, const char *value, GError **error)
{
    if (g_str_equal(key, "launcher"))
        return (settings->launcher = g_strdup(value));
    if (g_str_equal(key, "folder"))
        return (settings->job_folder = path_from_home(value));
    return fail(error, "[run] has launcher and folder, but no '%s'", key);
}

static bool read_build(Settings *settings, const char *key, const char *value, GError **error)
{
    Target target;
    guint64 number;
    if (g_str_equal(key, "flags"))
        return (settings->flags = words_parse(value, error)) != NULL;
    if (g_str_equal(key, "arch"))
        return target_parse(settings->arch = g_strdup(value), &target, error);
    if (g_str_equal(key, "cuda"))
        return (settings->cuda = path_from_home(value));
    if (!g_str_equal(key, "cache-size"))
        return fail(error, "[build] has flags, arch, cuda and cache-size, but no '%s'", key);
    if (!g_ascii_string_to_unsigned(value, 10, 1, 1 << 20, &number, error))
        return false;
    settings->cache_mebibytes = (unsigned)number;
    return true;
}

static bool read_entry(const char *group, const char *key, const char *value, void *settings,
                       GError **error)
{
    if (g_str_equal(group, "view"))
        return read_view(settings, key, value, error);
    if (g_str_equal(group, "build"))
        return read_build(settings, key, value, error);
    if (g_str_equal(group, "run"))
        return read_run(settings, key, value, error);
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
