#include "git/checkout.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/path.h"
#include "base/words.h"

#include <string.h>

/* The attributes that only the git program applies in full. */
#define CONVERSIONS "filter", "ident", "working-tree-encoding"

void checkout_init(Checkout *checkout)
{
    *checkout = (Checkout){.folders = string_table_new(NULL),
                           .filters = string_table_new(g_free),
                           .texts = string_table_new((GDestroyNotify)g_bytes_unref)};
}

void checkout_clear(Checkout *checkout)
{
    g_free(checkout->warning);
    g_hash_table_unref(checkout->folders);
    g_hash_table_unref(checkout->filters);
    g_hash_table_unref(checkout->texts);
}

static const char *relative_path(Blob blob)
{
    return path_below(blob.path, blob.repository->root);
}

/* A quick test that spares most repositories any run of git. libgit2 knows today's attributes,
 * the user's own among them; those of the revision are only searched for the words. */
static bool may_be_converted(Blob blob)
{
    const char *relative = relative_path(blob);
    for (const char *const *name = WORDS(CONVERSIONS); blob.repository->handle && *name; name++) {
        const char *value = NULL;
        git_attr_get(&value, blob.repository->handle, 0, relative, *name);
        if (value)
            return true;
    }
    for (const char *end = relative; *end; end++) {
        if (end > relative && end[-1] != '/')
            continue;
        g_autofree char *path =
            g_strdup_printf("%.*s.gitattributes", (int)(end - relative), relative);
        const TreeEntry *entry = repository_find(blob.repository, blob.commit, path, NULL);
        g_autoptr(GBytes) text =
            entry ? repository_read_blob(blob.repository, entry->id, NULL) : NULL;
        for (const char *const *name = WORDS(CONVERSIONS); *name; name++)
            if (strstr(bytes_text(text), *name))
                return true;
    }
    return false;
}

/* For the blob's whole folder at once, since headers come in hundreds. */
static void read_attributes(Checkout *checkout, Blob blob)
{
    enum { PATH, ATTRIBUTE, VALUE, FIELD_COUNT };
    g_autofree char *folder = g_path_get_dirname(relative_path(blob));
    const TreeEntry *tree = repository_find(blob.repository, blob.commit, folder, NULL);
    GHashTable *listing = repository_list(blob.repository, tree ? tree->id : blob.commit, NULL);
    g_autoptr(GList) names = listing ? g_hash_table_get_keys(listing) : NULL;
    g_autoptr(GPtrArray) words = words_new();
    words_add_all(words, (char *[]){"check-attr", "-z", CONVERSIONS, "--", NULL});
    for (const GList *name = names; name; name = name->next)
        words_add_printf(words, "%s/%s", folder, (char *)name->data);
    g_ptr_array_add(words, NULL);

    g_autoptr(GPtrArray) fields =
        repository_ask_git(blob.repository, blob.commit, (const char *const *)words->pdata, NULL);
    for (unsigned i = 0; fields && i + FIELD_COUNT <= fields->len; i += FIELD_COUNT) {
        char **field = (char **)fields->pdata + i;
        g_autofree char *path = path_normalise(field[PATH], blob.repository->root);
        if (word_in(field[VALUE], WORDS("unspecified", "unset")) ||
            g_hash_table_contains(checkout->filters, path))
            continue;
        const char *filter = g_str_equal(field[ATTRIBUTE], "filter") ? field[VALUE] : "";
        g_hash_table_insert(checkout->filters, g_steal_pointer(&path), g_strdup(filter));
    }
}

/* NULL if git need not convert the blob; "" if it does so without a filter. */
static const char *filter_of(Checkout *checkout, Blob blob)
{
    g_autofree char *folder = g_path_get_dirname(blob.path);
    if (!g_hash_table_contains(checkout->folders, folder) && may_be_converted(blob)) {
        g_hash_table_add(checkout->folders, g_steal_pointer(&folder));
        read_attributes(checkout, blob);
    }
    return g_hash_table_lookup(checkout->filters, blob.path);
}

/* Each as "key\ncommand". The scope "--includes" stands for all. */
static GPtrArray *filter_commands(const Repository *repository, const char *scope)
{
    GPtrArray *settings =
        repository_ask_git(repository, NULL,
                           WORDS("config", scope, "--includes", "-z", "--get-regexp",
                                 "^filter\\..*\\.(smudge|process)$"),
                           NULL);
    return settings ? settings : words_new();
}

/* Of every filter, since it is git that decides in the end which one applies. */
static bool check_filters(Checkout *checkout, Blob blob, const GPtrArray *commands, GError **error)
{
    g_autoptr(GPtrArray) global = filter_commands(blob.repository, "--global");
    g_autoptr(GPtrArray) system = filter_commands(blob.repository, "--system");
    g_autoptr(GPtrArray) risks = words_new();
    FOR_EACH(const char, command, commands)
        if (!words_contain(global, command) && !words_contain(system, command))
            g_ptr_array_add(risks, replace_all(command, "\n", " = "));
    g_autofree char *config = repository_own_file(blob.repository, "config");
    if (!risks->len || (checkout->may_run && checkout->may_run(config, risks, checkout->data)))
        return true;
    g_autofree char *list = words_join(risks, "; ");
    return fail(error,
                "%s has to pass through git's filters, and %s would run: %s\n"
                "If you trust it, say so once with --trust.",
                relative_path(blob), path_for_display(config), list);
}

static GBytes *convert(Checkout *checkout, Blob blob, const char *filter, GError **error)
{
    GBytes *text = g_hash_table_lookup(checkout->texts, blob.path);
    if (text)
        return g_bytes_ref(text);
    g_autoptr(GPtrArray) commands = filter_commands(blob.repository, "--includes");
    if (!check_filters(checkout, blob, commands, error))
        return NULL;
    g_autofree char *section = g_strconcat("filter.", filter, ".", NULL);
    bool is_defined = false;
    FOR_EACH(const char, command, commands)
        is_defined |= g_str_has_prefix(command, section);
    if (*filter && !is_defined && !checkout->warning)
        checkout->warning = g_strdup_printf("%s is stored through the git filter '%s', which your "
                                            "git config does not define, so it is read as stored",
                                            relative_path(blob), filter);
    /* Git would pass off the stored text as the result of a filter that failed. */
    g_autofree char *required = g_strdup_printf("%srequired=%d", section, is_defined);
    text = repository_run_git(
        blob.repository, blob.commit,
        WORDS("-c", required, "cat-file", "--filters", "--path", relative_path(blob), blob.id),
        error);
    if (text)
        g_hash_table_insert(checkout->texts, g_strdup(blob.path), g_bytes_ref(text));
    else
        g_prefix_error(error, "git cannot check out %s: ", relative_path(blob));
    return text;
}

/* libgit2 runs no program for this. */
static GBytes *with_line_endings(Blob blob, GError **error)
{
    g_autoptr(git_object) object = git_find(blob.repository->handle, blob.id, GIT_OBJECT_BLOB);
    git_buf buffer = {0};
    GBytes *text = NULL;
    if (object && git_blob_filter(&buffer, (git_blob *)object, relative_path(blob), NULL) == 0 &&
        buffer.size)
        text = bytes_from_data(buffer.ptr, buffer.size);
    git_buf_dispose(&buffer);
    return text ? text : repository_read_blob(blob.repository, blob.id, error);
}

GBytes *checkout_read(Checkout *checkout, Blob blob, GError **error)
{
    const char *filter = filter_of(checkout, blob);
    return filter ? convert(checkout, blob, filter, error) : with_line_endings(blob, error);
}

char *checkout_stamp(Checkout *checkout, Blob blob)
{
    const char *filter = filter_of(checkout, blob);
    if (!filter)
        return g_strdup(blob.id);
    g_autoptr(GBytes) text = convert(checkout, blob, filter, NULL);
    return g_strdup_printf("%s %" G_GINT64_MODIFIER "x", blob.id, text ? hash_bytes(text) : 0);
}
