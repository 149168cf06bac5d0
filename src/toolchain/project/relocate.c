#include "toolchain/project/relocate.h"

#include "base/path.h"
#include "base/words.h"
#include "toolchain/flags/flag.h"
#include "toolchain/flags/flagtable.h"
#include "toolchain/project/project.h"

#include <string.h>

static bool is_in(const char *path, const char *real_folder)
{
    g_autofree char *real = path_resolve(path, NULL);
    return path_below(real, real_folder) != NULL;
}

/* Unless `home` is NULL, the command must come to run in that folder or below it. */
static bool move_source(Entry *entry, const char *from, const char *to, const char *home,
                        const Database *database)
{
    const char *below = path_below(entry->directory, from);
    if (!below)
        return false;
    g_autofree char *directory = g_build_filename(to, below, NULL);
    g_autofree char *file = g_build_filename(to, path_below(entry->file, from), NULL);
    /* A source that was deleted here, or has a namesake, is no sign of a move. */
    if ((home && !path_below(directory, home)) ||
        !tree_has_file(database->snapshot->source, file) || is_in(from, to))
        return false;
    set_string(&entry->directory, directory);
    set_string(&entry->file, file);
    entry->made_at = g_strdup(from);
    return true;
}

char *relocate_source(Entry *entry, const Database *database)
{
    /* A project that was copied with its build folder leaves the original in place. */
    g_autofree char *home = g_path_get_dirname(database->path);
    bool has_original = g_file_test(entry->file, G_FILE_TEST_EXISTS) ||
                        tree_has_file(database->snapshot->source, entry->file);
    if (has_original && (path_below(entry->directory, home) || is_in(entry->directory, home)))
        return NULL;
    g_autoptr(GPtrArray) folders = project_folders_above(database->path);
    /* The longest ending that the project has tells apart sources of one name. */
    for (const char *cut = strchr(entry->file + 1, '/'); cut; cut = strchr(cut + 1, '/')) {
        g_autofree char *from = g_strndup(entry->file, cut - entry->file);
        for (unsigned i = 0; i < folders->len; i++)
            if (move_source(entry, from, folders->pdata[i], has_original ? home : NULL, database))
                return g_strdup(folders->pdata[i]);
    }
    return NULL;
}

static char **move_words(char **words, const GRegex *old_path, const char *project)
{
    g_autoptr(GPtrArray) moved = words_new();
    for (char **word = words; *word; word++) {
        /* A macro's value is part of the code. */
        bool is_macro = after_prefix(*word, "-D") || (word > words && g_str_equal(word[-1], "-D"));
        g_ptr_array_add(
            moved, is_macro ? g_strdup(*word)
                            : g_regex_replace_literal(old_path, *word, -1, 0, project, 0, NULL));
    }
    return words_to_strv(moved);
}

void relocate_command(Entry *entry, const char *project, const Database *database)
{
    g_autofree char *escaped = g_regex_escape_string(entry->made_at, -1);
    g_autofree char *path_flags = flag_names_with(TRAIT_PATH, "|");
    g_autofree char *pattern =
        g_strdup_printf("(?:^|(?<=[=,@ \"']|%s))%s(?![^/, \"'])", path_flags, escaped);
    g_autoptr(GRegex) old_path = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *compiler = entry->compiler;
    if (compiler)
        entry->compiler = g_regex_replace_literal(old_path, compiler, -1, 0, project, 0, NULL);
    g_auto(GStrv) flags = move_words(entry->flags, old_path, project);
    /* What cannot be read is reported when the flags are used. */
    FlagFiles files = {.directory = entry->directory, .tree = &database->snapshot->tree};
    g_autoptr(GPtrArray) parsed = flags_parse(flags, &files, NULL);
    g_autoptr(GPtrArray) words = words_new();
    for (unsigned i = 0; parsed && i < parsed->len; i++) {
        const Flag *flag = parsed->pdata[i];
        if (flag->role != ROLE_WRITER)
            words_add_all(words, flag->words);
    }
    g_auto(GStrv) expanded = words_to_strv(words);
    g_strfreev(entry->flags);
    entry->flags = parsed ? move_words(expanded, old_path, project) : g_steal_pointer(&flags);
}
