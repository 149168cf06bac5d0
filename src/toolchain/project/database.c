#include "toolchain/project/database.h"

#include "base/file.h"
#include "base/jsontext.h"
#include "base/path.h"
#include "base/words.h"
#include "toolchain/flags/flag.h"
#include "toolchain/flags/flagtable.h"
#include "toolchain/project/project.h"

#include <string.h>

typedef struct {
    char *path; /* with links resolved */
    const DatabaseIndex *index;
    Snapshot *snapshot;
} Database;

static bool add_named(GPtrArray *paths, const char *named, Snapshot *snapshot, GError **error)
{
    g_autofree char *path = path_normalise(named, NULL);
    g_autofree char *stamp = tree_stamp(&snapshot->tree, path, NULL);
    g_autofree char *inside = g_build_filename(path, DATABASE_NAME, NULL);
    const char *database = g_strcmp0(stamp, FOLDER_STAMP) == 0 ? inside : path;
    if (!tree_has_file(&snapshot->tree, database))
        return fail(error,
                    "there is no %s; CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                    path_for_display(database));
    words_add(paths, database);
    return true;
}

GPtrArray *database_find(const char *file, const char *named, Snapshot *snapshot, GError **error)
{
    g_autoptr(GPtrArray) paths = words_new();
    if (named)
        return add_named(paths, named, snapshot, error) ? g_steal_pointer(&paths) : NULL;
    g_autoptr(GPtrArray) folders = project_folders_above(file);
    for (unsigned i = 0; i < folders->len; i++) {
        for (const char *const *place = WORDS(".", "build", "build[-_.]*", "builddir", "_build",
                                              "cmake-build-*", "build/*", "out", "out/build/*");
             *place; place++) {
            g_autofree char *relative = g_build_filename(*place, DATABASE_NAME, NULL);
            bool is_pattern = strchr(*place, '*');
            g_autoptr(GPtrArray) found =
                is_pattern ? snapshot_glob(snapshot, folders->pdata[i], relative) : words_new();
            if (!is_pattern)
                g_ptr_array_add(found, path_normalise(relative, folders->pdata[i]));
            FOR_EACH(const char, path, found)
                if (tree_has_file(&snapshot->tree, path))
                    words_add(paths, path);
        }
    }
    return g_steal_pointer(&paths);
}

static void entry_free(void *pointer)
{
    Entry *entry = pointer;
    g_free(entry->file);
    g_free(entry->directory);
    g_free(entry->output);
    g_free(entry->compiler);
    g_strfreev(entry->flags);
    g_strfreev(entry->variables);
    g_free(entry->made_at);
    g_free(entry);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entry, entry_free)

static bool fail_at(const Database *database, const char *at, GError **error, const char *message)
{
    unsigned line = 1;
    for (const char *each = bytes_text(database->index->content); each < at && *each; each++)
        line += *each == '\n';
    return fail(error, "%s:%u: %s", path_for_display(database->path), line, message);
}

static char **words_of(const json_t *object, GError **error)
{
    const json_t *arguments = json_object_get(object, "arguments");
    const char *command = json_string_value(json_object_get(object, "command"));
    if (command && !arguments)
        return words_parse(command, error);
    g_autoptr(GPtrArray) words = words_new();
    for (size_t i = 0; json_is_string(json_array_get(arguments, i)); i++)
        words_add(words, json_string_value(json_array_get(arguments, i)));
    if (words->len && words->len == json_array_size(arguments))
        return words_to_strv(words);
    return fail_null(error, "an entry needs a \"command\", or \"arguments\" that are all strings");
}

/* As flags of the entry, they are judged and moved like its others. */
static bool add_variable(GPtrArray *flags, const Entry *entry, const char *name, GError **error)
{
    const char *value =
        entry->driver == DRIVER_CLANG ? NULL : g_environ_getenv(entry->variables, name);
    g_auto(GStrv) words = split_nvcc_variable(value ? value : "", error);
    words_add_all(flags, words);
    return words != NULL;
}

/* What comes before the compiler is a launcher, such as ccache, and is never run. Nor is a
 * compiler that is not known here: its flags start at the first flag. */
static bool split_command(Entry *entry, char **words, GError **error)
{
    char **compiler = words;
    while (*compiler && driver_of(*compiler) == DRIVER_UNKNOWN)
        compiler++;
    entry->driver = *compiler ? driver_of(*compiler) : DRIVER_UNKNOWN;
    char **flags = *compiler ? compiler + 1 : words;
    if (entry->driver == DRIVER_UNKNOWN || driver_is_wrapper(entry->driver))
        while (*flags && !strchr("-@", **flags))
            flags++;
    else
        entry->compiler = g_strdup(*compiler);
    entry->variables = g_new0(char *, 1);
    for (; words < flags; words++) {
        size_t length = strspn(*words, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
        g_autofree char *name = g_strndup(*words, length);
        if (length && (*words)[length] == '=')
            entry->variables = g_environ_setenv(entry->variables, name, *words + length + 1, TRUE);
    }
    g_autoptr(GPtrArray) all = words_new();
    if (!add_variable(all, entry, "NVCC_PREPEND_FLAGS", error))
        return false;
    driver_add_flags(all, entry->driver, flags);
    if (!add_variable(all, entry, "NVCC_APPEND_FLAGS", error))
        return false;
    entry->flags = words_to_strv(all);
    while (*flags && !g_str_equal(*flags, "-o"))
        flags++;
    entry->output = g_strdup(*flags && flags[1] ? flags[1] : "");
    return true;
}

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

/* A database may have been made where the project had another path, as in a container or before a
 * copy. Then this moves the entry's file and directory, and returns the project's folder. */
static char *relocate_source(Entry *entry, const Database *database)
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

/* Moves the paths in its compiler and flags, with flag files read in. */
static void relocate_command(Entry *entry, const char *project, const Database *database)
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

static bool is_for(const Entry *entry, const char *real_file)
{
    g_autofree char *real = path_resolve(entry->file, NULL);
    return g_str_equal(real, real_file);
}

static bool add_entry(GPtrArray *entries, const Database *database, const char *start,
                      size_t length, const char *real_file, GError **error)
{
    /* A path may hold bytes that are not UTF-8; only its own entry should suffer from that. */
    g_autofree char *valid = g_utf8_make_valid(start, (gssize)length);
    json_error_t problem;
    g_autoptr(json_t) object = json_loads(valid, 0, &problem);
    if (!object)
        return fail_at(database, start + MIN((size_t)MAX(problem.position - 1, 0), length), error,
                       problem.text);
    const char *file = json_string_value(json_object_get(object, "file"));
    const char *directory = json_string_value(json_object_get(object, "directory"));
    if (!file || !directory)
        return fail_at(database, start, error, "an entry needs a \"file\" and a \"directory\"");

    g_autofree char *beside = g_path_get_dirname(database->path);
    g_autoptr(Entry) entry = g_new0(Entry, 1);
    entry->directory = path_normalise(directory, beside);
    entry->file = path_normalise(file, entry->directory);
    bool is_as_named = real_file && is_for(entry, real_file);
    g_autofree char *project = is_as_named ? NULL : relocate_source(entry, database);
    if (real_file && !is_as_named && !(project && is_for(entry, real_file)))
        return true;
    g_autoptr(GError) refusal = NULL;
    g_auto(GStrv) words = words_of(object, &refusal);
    if (words)
        split_command(entry, words, &refusal);
    if (refusal)
        return fail_at(database, start, error, refusal->message);
    if (!g_str_has_suffix(file, ".cu") && !driver_compiles_cuda(entry->driver, words))
        return true;
    if (project)
        relocate_command(entry, project, database);
    g_ptr_array_add(entries, g_steal_pointer(&entry));
    return true;
}

static bool report_syntax(const Database *database, GError **error)
{
    const char *text = after_byte_order_mark(bytes_text(database->index->content));
    json_error_t problem;
    g_autoptr(json_t) whole = json_loads(text, JSON_DECODE_ANY, &problem);
    if (whole)
        return fail_at(database, text, error, "this should be an array of objects");
    return fail(error, "%s:%d: %s", path_for_display(database->path), problem.line, problem.text);
}

/* A name that JSON may spell with escapes cannot be looked for. */
static const char *plain_name(const char *path)
{
    const char *name = path_name(path);
    return name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-+ ")] ? "" : name;
}

static bool mentions(const char *start, const char *end, const char *const *hints)
{
    for (const char *const *hint = hints; *hint; hint++) {
        bool is_repeated = hint > hints && g_str_equal(hint[0], hint[-1]);
        if (!is_repeated && memmem(start, end - start, *hint, strlen(*hint)))
            return true;
    }
    return false;
}

/* Parsing all of a large database takes several times as long as the first frame may. So only the
 * objects are parsed that are for a file of this name or, without `by_name`, that mention it. */
static bool add_entries(GPtrArray *entries, const Database *database, const char *file,
                        bool by_name, GError **error)
{
    g_autofree char *real = file ? path_resolve(file, NULL) : NULL;
    const char *const *hints = file ? WORDS(plain_name(file), plain_name(real))
                                    : WORDS(".cu\"", "-x", "nvcc_wrapper", "nvc++");
    by_name &= !word_in("", hints);
    FOR_EACH_VALUE(const IndexSpan, span, database->index->spans) {
        bool may_fit = by_name && span->name ? word_in(span->name, hints)
                                             : mentions(span->start, span->end, hints);
        if (may_fit &&
            !add_entry(entries, database, span->start, span->end - span->start, real, error))
            return false;
    }
    return database->index->is_whole || report_syntax(database, error);
}

GPtrArray *database_entries(const char *path, Snapshot *snapshot, const char *file, GError **error)
{
    g_autoptr(DatabaseIndex) index = database_index_get(path, snapshot, error);
    if (!index)
        return NULL;
    g_autofree char *real_path = path_resolve(path, NULL);
    Database database = {.path = real_path, .index = index, .snapshot = snapshot};
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
    if (file && !add_entries(entries, &database, file, true, error))
        return NULL;
    /* An entry's file may be a link of another name. */
    if (!entries->len && !add_entries(entries, &database, file, false, error))
        return NULL;
    return g_steal_pointer(&entries);
}
