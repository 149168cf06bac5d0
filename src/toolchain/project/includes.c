#include "toolchain/project/includes.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "toolchain/filetype.h"

#include <string.h>

static void include_clear(void *include)
{
    g_free(((Include *)include)->name);
}

static bool is_directive(const char *text, const char *word)
{
    while (word > text && (word[-1] == ' ' || word[-1] == '\t'))
        word--;
    return word > text && word[-1] == '#';
}

/* In capitals too, as libraries wrap __has_include in macros of their own. */
static bool is_query(const char *text, const char *word)
{
    return word - text >= 4 && g_ascii_strncasecmp(word - 4, "has_", 4) == 0;
}

static bool is_in_definition(const char *text, const char *word)
{
    const char *newline = memrchr(text, '\n', word - text);
    const char *line = newline ? newline + 1 : text;
    const char *define = memmem(line, word - line, "define ", strlen("define "));
    return define && is_directive(text, define);
}

static void scan_for(GArray *includes, const char *text, const char *keyword, bool keeps_computed)
{
    for (const char *at = text; (at = strstr(at, keyword));) {
        const char *word = at;
        at += strlen(keyword);
        bool asks = is_query(text, word);
        if (!asks && !is_directive(text, word))
            continue;
        Include include = {.is_next = g_ascii_strncasecmp(at, "_next", strlen("_next")) == 0,
                           .is_query = asks || g_str_equal(keyword, "embed")};
        at += include.is_next ? strlen("_next") : 0;
        if (g_ascii_isalnum(*at) || *at == '_')
            continue;
        at += strspn(at, " \t");
        /* Such as `#ifdef __has_include`. */
        if (asks && *at != '(' && !is_in_definition(text, word))
            continue;
        at += strspn(at, " \t(");
        include.is_quoted = *at == '"';
        if (*at == '"' || *at == '<')
            include.name = g_strndup(at + 1, strcspn(at + 1, *at == '"' ? "\"\r\n" : ">\r\n"));
        if (include.name || keeps_computed)
            g_array_append_val(includes, include);
    }
}

char *without_splices(GBytes *content)
{
    const char *text = bytes_text(content);
    GString *joined = g_string_sized_new(strlen(text));
    for (const char *slash; (slash = strchr(text, '\\'));) {
        const char *end = slash + 1 + strspn(slash + 1, " \t\r");
        bool is_splice = *end == '\n';
        g_string_append_len(joined, text, (is_splice ? slash : end) - text);
        text = end + is_splice;
    }
    return g_string_free(g_string_append(joined, text), FALSE);
}

static GArray *scan(GBytes *content, bool keeps_computed)
{
    GArray *includes = g_array_new(FALSE, FALSE, sizeof(Include));
    g_array_set_clear_func(includes, include_clear);
    g_autofree char *text = without_splices(content);
    for (const char *const *word = WORDS("include", "INCLUDE", "embed", "import"); *word; word++)
        scan_for(includes, text, *word, keeps_computed);
    return includes;
}

GArray *includes_scan(GBytes *content)
{
    return scan(content, false);
}

GArray *includes_scan_all(GBytes *content)
{
    return scan(content, true);
}

GPtrArray *includes_guess(GBytes *content)
{
    static const char letters[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_./+-";
    GPtrArray *names = words_new();
    g_autofree char *text = without_splices(content);
    for (const char *at = text; *(at += strcspn(at, letters));) {
        size_t length = strspn(at, letters);
        g_autofree char *word = g_strndup(at, length);
        bool is_enclosed = at > text && ((at[-1] == '"' && at[length] == '"') ||
                                         (at[-1] == '<' && at[length] == '>'));
        if (is_source_name(word) ||
            (is_enclosed && (strchr(word, '.') || is_in_definition(text, at))))
            g_ptr_array_add(names, g_steal_pointer(&word));
        at += length;
    }
    return names;
}

typedef struct {
    char *folder;
    GArray *includes;
} Pending;

static void pending_free(void *pointer)
{
    Pending *file = pointer;
    g_free(file->folder);
    g_array_unref(file->includes);
    g_free(file);
}

void include_walk_clear(IncludeWalk *walk)
{
    g_clear_pointer(&walk->tried, g_hash_table_unref);
    while (walk->pending.length)
        pending_free(g_queue_pop_head(&walk->pending));
}

bool include_walk_file(IncludeWalk *walk, const char *path)
{
    if (!walk->tried)
        walk->tried = string_table_new(NULL);
    void *was_there = NULL;
    if (walk->is_stopped || g_hash_table_lookup_extended(walk->tried, path, NULL, &was_there))
        return was_there != NULL;
    GArray *includes = NULL;
    bool is_there = walk->visit(path, &includes, walk->data);
    g_hash_table_insert(walk->tried, g_strdup(path), GINT_TO_POINTER(is_there));
    if (includes) {
        Pending *file = g_new(Pending, 1);
        *file = (Pending){.folder = g_path_get_dirname(path), .includes = includes};
        g_queue_push_tail(&walk->pending, file);
    }
    return is_there;
}

static bool try_folder(IncludeWalk *walk, const char *folder, const char *name)
{
    g_autofree char *path = path_absolute(name, folder);
    /* Normalising is slow, and most paths need none. */
    if (walk->keeps_spelling || !(strstr(path, "/.") || strstr(path, "//")))
        return include_walk_file(walk, path);
    g_autofree char *normal = path_normalise(path, NULL);
    return include_walk_file(walk, normal);
}

void include_walk_header(IncludeWalk *walk, const char *name, const char *beside)
{
    if (walk->keeps_spelling && g_path_is_absolute(name))
        return;
    bool is_found = beside && try_folder(walk, beside, name);
    for (unsigned i = 0; walk->folders && i < walk->folders->len; i++)
        if (!is_found || walk->tries_every_folder)
            is_found |= try_folder(walk, walk->folders->pdata[i], name);
    if (!is_found && walk->miss)
        walk->miss(name, walk->data);
}

void include_walk_follow(IncludeWalk *walk)
{
    for (Pending *file; !walk->is_stopped && (file = g_queue_pop_head(&walk->pending));) {
        FOR_EACH_VALUE(const Include, include, file->includes)
            include_walk_header(walk, include->name, include->is_quoted ? file->folder : NULL);
        pending_free(file);
    }
}
