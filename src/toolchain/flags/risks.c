#include "toolchain/flags/risks.h"

#include "base/path.h"
#include "base/words.h"
#include "toolchain/flags/flag.h"
#include "toolchain/flags/tooltable.h"
#include "toolchain/locate.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_harmless_word(const char *word, const Tool *tool)
{
    const ToolFlag *flag = tool_look_up(tool, word);
    return flag && flag->effect == HARMLESS;
}

/* nvcc and a shell both take quotes away, and they split at commas and spaces or not at all. So
 * every piece that could come of it must be harmless. Returns those that are not. */
static GPtrArray *risky_pieces(const char *list, const Tool *tool)
{
    GPtrArray *risky = words_new();
    g_auto(GStrv) unquoted = g_strsplit_set(list, "\"'\\", -1);
    g_autofree char *plain = g_strjoinv("", unquoted);
    g_auto(GStrv) words = g_strsplit(plain, " ", -1);
    for (char **word = words; *word; word++) {
        const Tool *reader = tool;
        for (const char *at = *word; *at; at += *at == ',') {
            const Tool *inner = tool_behind_prefix(reader, at);
            reader = inner ? inner : reader;
            g_autofree char *piece = g_strndup(at, strcspn(at, ","));
            if (*piece && !is_harmless_word(piece, reader))
                words_add_once(risky, piece);
            at += strlen(piece);
        }
    }
    return risky;
}

static bool is_harmless_list(const char *list, const Tool *tool)
{
    g_autoptr(GPtrArray) risky = risky_pieces(list, tool);
    return tool->harmless && !risky->len;
}

/* nvcc puts a path or a macro in quotes. A doubled or a last backslash undoes them, and an item
 * that begins with - or @ could be taken for a flag. */
static bool stays_quoted(const char *value)
{
    return !g_regex_match_simple("\\\\(\\\\|\\z)|(^|(?<!\\\\),)[\\\\\\s]*[-@]", value, G_REGEX_RAW,
                                 0);
}

/* Whether it can neither run a program nor write a file. Only what is listed counts: gcc alone has
 * a dozen ways to load or run one. */
static bool is_harmless(const Flag *flag)
{
    switch (flag->role) {
    case ROLE_FORWARD:
        return is_harmless_list(flag->value, tool_named(flag->name));
    case ROLE_PLAIN:
        if (!flag->value)
            return true;
        if (flag->traits & (TRAIT_PATH | TRAIT_MACRO))
            return stays_quoted(flag->value);
        return is_harmless_list(flag->value, tool_named(PLAIN_VALUE));
    case ROLE_WRITER:
        /* Build systems ask for lists of dependencies as a matter of course. None is written. */
        return after_prefix(flag->words[0], "-M") != NULL;
    /* These never reach the compiler as they were written. */
    case ROLE_ARCHITECTURE:
    case ROLE_OUTPUT:
    case ROLE_WITHOUT:
    case ROLE_INPUT:
    case ROLE_DEBUG:
    case ROLE_LTO:
    case ROLE_RELOCATABLE_OBJECT:
        return true;
    default:
        if (flag->name)
            return flag_is(flag, "-target") &&
                   g_regex_match_simple("^\\w[\\w.-]*\\z", flag->value, G_REGEX_RAW, 0);
        /* One that the table of flags does not know may still reach the host compiler. */
        return is_harmless_word(flag->words[0], tool_named(DRIVER_ITSELF)) ||
               is_harmless_list(flag->words[0], tool_named(HOST_COMPILER));
    }
}

/* Such as g++, clang++-19 and x86_64-conda-linux-gnu-c++. */
#define COMPILER_NAME                                                                              \
    "^([\\w.]+-)*(nvcc|gcc|g\\+\\+|cc|c\\+\\+|CC|clang|clang\\+\\+|nvc\\+\\+|icpx|icpc|mpicc|"     \
    "mpicxx)(-[0-9.]+)?\\z"

/* Whether a folder is on PATH, or has an nvcc which cupane would find by itself. */
static bool is_chosen_by_user(const char *folder)
{
    g_autoptr(GPtrArray) folders = path_list_split(g_getenv("PATH"));
    g_autoptr(GPtrArray) compilers = find_cuda_programs("nvcc");
    for (unsigned i = 0; i < compilers->len; i++) {
        g_autofree char *real = path_resolve(compilers->pdata[i], NULL);
        g_ptr_array_add(folders, g_path_get_dirname(compilers->pdata[i]));
        g_ptr_array_add(folders, g_path_get_dirname(real));
    }
    for (unsigned i = 0; i < folders->len; i++) {
        g_autofree char *tidy = path_tidy(folders->pdata[i]);
        g_autofree char *real = path_resolve(folders->pdata[i], NULL);
        if (g_str_equal(folder, tidy) || g_str_equal(folder, real))
            return true;
    }
    return false;
}

/* A cluster keeps its software anywhere, but only its administrator can put it there. */
static bool is_administrators(const char *path)
{
    struct stat status;
    if (geteuid() == 0 || stat(path, &status) != 0 || status.st_uid != 0 ||
        status.st_mode & S_IWOTH)
        return false;
    g_autofree char *parent = g_path_get_dirname(path);
    return g_str_equal(parent, path) || is_administrators(parent);
}

/* Where a project ends is a guess, so this takes all that came with the source: a folder in the
 * home, or one like /opt/app or /scratch/user. */
static char *surroundings_of(const char *source)
{
    g_autofree char *home = path_resolve(g_get_home_dir(), NULL);
    const char *below_home = g_str_equal(home, "/") ? NULL : path_below(source, home);
    const char *last = below_home ? below_home : strchr(source + 1, '/');
    const char *end = last && *last ? strchr(last + 1, '/') : NULL;
    return end ? g_strndup(source, end - source) : g_path_get_dirname(source);
}

static bool is_system_path(const char *real)
{
    g_autofree char *local = path_resolve(".local", g_get_home_dir());
    if (path_below(real, "/usr/src"))
        return false;
    return path_below(real, "/usr") || path_below(real, "/opt") || path_below(real, local) ||
           is_administrators(real);
}

/* Whether a compiler's name or path, or a folder that is to hold the program `usual`, leads to a
 * compiler that was installed, and not to one that may have come with the file `source`. */
static bool is_installed_compiler(const char *named, const char *usual, const char *source)
{
    if (!strchr(named, '/'))
        return g_regex_match_simple(COMPILER_NAME, named, G_REGEX_RAW, 0);
    /* Paths such as /proc/self/cwd lead elsewhere for the compiler than they do here. */
    if (!g_path_is_absolute(named) || strstr(named, "/proc/") || strstr(named, "/dev/"))
        return false;
    bool is_folder = g_file_test(named, G_FILE_TEST_IS_DIR);
    g_autofree char *program = is_folder ? find_program_in(named, usual) : g_strdup(named);
    if (!program)
        program = g_build_filename(named, usual, NULL);
    if (!g_regex_match_simple(COMPILER_NAME, path_name(program), G_REGEX_RAW, 0))
        return false;

    /* A compiler looks for its parts beside the name that it is called by. */
    g_autofree char *folder = g_path_get_dirname(program);
    g_autofree char *real_folder = path_resolve(folder, NULL);
    g_autofree char *real = path_resolve(program, NULL);
    if (is_chosen_by_user(folder))
        return true;
    g_autofree char *project = surroundings_of(source);
    g_autofree char *tidy = path_tidy(program);
    if (path_below(tidy, project))
        return false;
    if (is_chosen_by_user(real_folder))
        return true;
    return !path_below(real_folder, project) && !path_below(real, project) &&
           is_system_path(real_folder) && is_system_path(real);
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
    if (!words || words_contain(risks->items, item))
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
    return !is_harmless(flag) || (risks->items->len && may_be_a_value(flag));
}

static void add_flag(Risks *risks, const Flag *flag)
{
    g_autofree char *item = words_quote(flag->words);
    words_add(risks->items, item);
    bool is_forwarded = flag->role == ROLE_FORWARD;
    const char *list = is_forwarded ? flag->value : flag->words[0];
    g_autoptr(GPtrArray) risky =
        risky_pieces(list, tool_named(is_forwarded ? flag->name : HOST_COMPILER));
    g_autofree char *causes = words_join(risky, " ");
    if (risky->len && strpbrk(list, ", ") && (is_forwarded || !flag->name))
        g_hash_table_insert(risks->causes, g_strdup(item), g_strdup(causes));
}

bool risks_add_flags(Risks *risks, char **flags, bool are_typed, const FlagFiles *files,
                     GError **error)
{
    g_autoptr(GPtrArray) parsed = flags_parse(flags, files, error);
    for (unsigned i = 0; parsed && i < parsed->len; i++) {
        const Flag *flag = parsed->pdata[i];
        if (are_typed && was_typed(flag, flags))
            continue;
        /* Without a slash it is a folder here, not a name to look for. */
        if (flag_is(flag, "--cuda-path") && !strchr(flag->value, '/'))
            words_add_once(risks->items, flag->value);
        else if (flag_is(flag, "--cuda-path"))
            risks_add_compiler(risks, flag->value);
        else if (is_risky(risks, flag, files->directory))
            add_flag(risks, flag);
        const char *joined = after_prefix(flag->words[0], "--config=");
        if (joined)
            add_configuration(risks, joined, files, 0);
        if (g_str_equal(flag->words[0], "--config") && i + 1 < parsed->len)
            add_configuration(risks, ((Flag *)parsed->pdata[i + 1])->words[0], files, 0);
    }
    return parsed != NULL;
}

GPtrArray *risks_describe(const Risks *risks)
{
    GPtrArray *shown = words_new();
    FOR_EACH(const char, item, risks->items) {
        const char *causes = g_hash_table_lookup(risks->causes, item);
        if (causes)
            words_add_printf(shown, "%s (because of %s)", item, causes);
        else
            words_add(shown, item);
    }
    return shown;
}

Risks risks_begin(const char *source)
{
    return (Risks){.items = words_new(), .causes = string_table_new(g_free), .source = source};
}

void risks_clear(Risks *risks)
{
    g_ptr_array_unref(risks->items);
    g_hash_table_unref(risks->causes);
}
