#include "toolchain/flags/risks.h"

#include "base/path.h"
#include "base/words.h"
#include "toolchain/flags/harmless.h"
#include "toolchain/installed.h"

#include <string.h>

void risks_clear(Risks *risks)
{
    g_clear_pointer(&risks->items, g_ptr_array_unref);
}

void risks_add_compiler(Risks *risks, const char *compiler)
{
    if (compiler && !is_installed_compiler(compiler, "nvcc", risks->source))
        words_add_once(risks->items, compiler);
}

static bool is_installed_host(const Risks *risks, const char *value, const char *directory)
{
    /* nvcc takes a bare name for a folder, if there is one. */
    g_autofree char *beside = path_normalise(value, directory);
    if (!g_path_is_absolute(value) && g_file_test(beside, G_FILE_TEST_EXISTS))
        return false;
    return !strpbrk(value, ", \t\n\"'\\$`") && is_installed_compiler(value, "gcc", risks->source);
}

static bool was_typed(const Flag *flag, char **flags)
{
    const char *const *typed = (const char *const *)flags;
    const char *value = flag->words[1];
    return word_in(flag->words[0], typed) && (!value || word_in(value, typed));
}

/* Such as the program after -wrapper, which may come in a flag of its own. */
static bool may_be_a_value(const Flag *flag)
{
    if (flag->role == ROLE_OTHER && !flag->name)
        return flag->words[0][0] != '-';
    return flag_is(flag, "-Xcompiler") && flag->arguments[0] && flag->arguments[0][0] != '-';
}

/* clang reads its configuration by itself, so an agreement has to hold for just this content. */
static void add_configuration(Risks *risks, const char *name, const FlagFiles *files,
                              unsigned depth)
{
    g_auto(GStrv) words = flag_file_read(files, name, SYNTAX_GNU, depth, NULL);
    g_autofree char *path = path_normalise(name, files->directory);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *content = words_quote(words);
    g_autofree char *item = g_strdup_printf("%s, which has: %s", name, content);
    if (!words || g_ptr_array_find_with_equal_func(risks->items, item, g_str_equal, NULL))
        return;
    words_add(risks->items, item);
    for (char **word = words; *word; word++)
        if (**word == '@')
            add_configuration(risks, *word + 1,
                              &(FlagFiles){.directory = folder, .tree = files->tree}, depth + 1);
}

static bool is_risky(const Risks *risks, const Flag *flag, const char *directory)
{
    if (flag_is(flag, "-ccbin"))
        return !is_installed_host(risks, flag->value, directory);
    return !flag_is_harmless(flag) || (risks->items->len && may_be_a_value(flag));
}

bool risks_add_flags(Risks *risks, char **flags, bool are_typed, const FlagFiles *files,
                     GError **error)
{
    g_autoptr(GPtrArray) parsed = flags_parse(flags, files, error);
    for (unsigned i = 0; parsed && i < parsed->len; i++) {
        const Flag *flag = parsed->pdata[i];
        if (are_typed && was_typed(flag, flags))
            continue;
        if (flag_is(flag, "--cuda-path")) {
            /* Without a slash it is a folder here, not a name to look for. */
            if (strchr(flag->value, '/'))
                risks_add_compiler(risks, flag->value);
            else
                words_add_once(risks->items, flag->value);
        } else if (is_risky(risks, flag, files->directory)) {
            g_ptr_array_add(risks->items, words_quote(flag->words));
        }
        const char *joined = after_prefix(flag->words[0], "--config=");
        if (joined)
            add_configuration(risks, joined, files, 0);
        if (g_str_equal(flag->words[0], "--config") && i + 1 < parsed->len)
            add_configuration(risks, ((Flag *)parsed->pdata[i + 1])->words[0], files, 0);
    }
    return parsed != NULL;
}
