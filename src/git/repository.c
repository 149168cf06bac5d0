#include "git/repository.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/words.h"

#include <string.h>

GBytes *repository_run_git(const Repository *repository, const char *commit,
                           const char *const *arguments, GError **error)
{
    g_autoptr(GPtrArray) words = words_new();
    words_add_all(words,
                  (char *[]){"git", "--no-optional-locks", "-c", "core.fsmonitor=false", NULL});
    words_add_all(words, (char *const *)arguments);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "GIT_TERMINAL_PROMPT", "0", TRUE);
    /* In a hook these name one repository, which may not be the one that is meant. */
    for (const char *const *name = WORDS("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"); *name;
         name++)
        environment = g_environ_unsetenv(environment, *name);
    if (commit && !g_str_equal(commit, INDEX_REVISION))
        environment = g_environ_setenv(environment, "GIT_ATTR_SOURCE", commit, TRUE);
    Command command = {.words = words, .directory = repository->root, .environment = environment};
    return process_capture(&command, repository->cancel, error);
}

GPtrArray *repository_ask_git(const Repository *repository, const char *commit,
                              const char *const *arguments, GError **error)
{
    g_autoptr(GBytes) answer = repository_run_git(repository, commit, arguments, error);
    if (!answer)
        return NULL;
    GPtrArray *records = words_new();
    const char *text = bytes_text(answer);
    for (const char *at = text; at < text + g_bytes_get_size(answer); at += strlen(at) + 1)
        words_add(records, at);
    return records;
}

static char *ask_line(const Repository *repository, const char *const *arguments, GError **error)
{
    g_autoptr(GBytes) answer = repository_run_git(repository, NULL, arguments, error);
    return answer ? g_strndup(bytes_text(answer), strcspn(bytes_text(answer), "\n")) : NULL;
}

/* The error of a failed run is git's own output, and it has one exit status for every refusal. */
static bool git_said(const GError *refusal, const char *words)
{
    const char *output = refusal->message;
    return strstr(output, words) != NULL;
}

static int stop_at_first(const char *name G_GNUC_UNUSED, void *unused G_GNUC_UNUSED)
{
    return 1;
}

/* libgit2 ignores `git replace`, and before 1.7 grafts too, so it would read other commits. */
static bool has_substitutes(git_repository *handle)
{
    g_autofree char *grafts =
        g_build_filename(git_repository_commondir(handle), "info", "grafts", NULL);
    if (g_getenv("GIT_REPLACE_REF_BASE") || g_getenv("GIT_GRAFT_FILE") ||
        g_file_test(grafts, G_FILE_TEST_EXISTS))
        return true;
    return git_reference_foreach_glob(handle, "refs/replace/*", stop_at_first, NULL) != 0;
}

Repository *repository_open(const char *path, GCancellable *cancel, GError **error)
{
    g_autoptr(Repository) repository = g_new(Repository, 1);
    *repository = (Repository){.root = g_strdup(path),
                               .cancel = cancel,
                               .trees = string_table_new((GDestroyNotify)g_hash_table_unref),
                               .submodules = string_table_new((GDestroyNotify)repository_free)};
    while (!g_file_test(repository->root, G_FILE_TEST_IS_DIR)) {
        g_autofree char *below = repository->root;
        repository->root = g_path_get_dirname(below);
    }
    git_library_start();
    g_autofree char *root = NULL;
    g_autoptr(GError) refusal = NULL;
    if (git_repository_open_ext(&repository->handle, repository->root, GIT_REPOSITORY_OPEN_CROSS_FS,
                                NULL) == 0 &&
        !has_substitutes(repository->handle))
        root = g_strdup(git_repository_workdir(repository->handle));
    if (!root) {
        g_clear_pointer(&repository->handle, git_repository_free);
        root = ask_line(repository, WORDS("rev-parse", "--show-toplevel"), &refusal);
    }
    if (!root) {
        /* Git explains a repository that belongs to another user. */
        if (git_said(refusal, "safe.directory"))
            fail(error, "%s", refusal->message);
        else
            fail(error, "%s is not in a git repository", path_for_display(path));
        return NULL;
    }
    g_free(repository->root);
    repository->root = path_resolve(root, NULL);
    return g_steal_pointer(&repository);
}

void repository_free(Repository *repository)
{
    if (!repository)
        return;
    g_hash_table_unref(repository->submodules);
    g_hash_table_unref(repository->trees);
    g_clear_pointer(&repository->index, g_hash_table_unref);
    git_repository_free(repository->handle);
    g_free(repository->root);
    g_free(repository);
}

Repository *repository_submodule(Repository *repository, const char *path)
{
    if (!g_hash_table_contains(repository->submodules, path)) {
        g_autofree char *marker = g_build_filename(path, ".git", NULL);
        g_hash_table_insert(repository->submodules, g_strdup(path),
                            g_file_test(marker, G_FILE_TEST_EXISTS)
                                ? repository_open(path, repository->cancel, NULL)
                                : NULL);
    }
    return g_hash_table_lookup(repository->submodules, path);
}

static char *resolve_one(Repository *repository, const char *revision, GError **error)
{
    /* libgit2 reads HEAD@{1} from the branch's log, silently giving another commit. */
    g_autoptr(git_object) commit =
        strstr(revision, "@{") ? NULL : git_find(repository->handle, revision, GIT_OBJECT_COMMIT);
    if (commit)
        return g_strdup(git_oid_tostr_s(git_object_id(commit)));

    g_autoptr(GError) refusal = NULL;
    g_autofree char *id = NULL;
    if (*revision != '-')
        id = ask_line(repository, WORDS("rev-parse", "--verify", revision), &refusal);
    if (id && *id != '^') {
        g_autofree char *peeled = g_strconcat(id, "^{commit}", NULL);
        char *found = ask_line(repository, WORDS("rev-parse", "--verify", "--quiet", peeled), NULL);
        if (found)
            return found;
    }
    if (refusal && !git_said(refusal, "Needed a single"))
        fail(error, "unknown revision '%s': %s", revision, refusal->message);
    else
        fail(error, "unknown revision '%s'", revision);
    if (repository->handle && git_repository_is_shallow(repository->handle) == 1)
        error_add_remedy(error, "the clone is shallow, so try git fetch --deepen");
    return NULL;
}

char *repository_resolve(Repository *repository, const char *revision, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(revision, "...", 2);
    if (g_strv_length(ends) < 2)
        return resolve_one(repository, revision, error);
    for (int i = 0; i < 2; i++)
        if (!*ends[i])
            set_string(&ends[i], "HEAD");
    g_autofree char *one = resolve_one(repository, ends[0], error);
    g_autofree char *other = one ? resolve_one(repository, ends[1], error) : NULL;
    if (!other)
        return NULL;
    git_oid a, b, base;
    if (repository->handle && git_oid_fromstr(&a, one) == 0 && git_oid_fromstr(&b, other) == 0 &&
        git_merge_base(&base, repository->handle, &a, &b) == 0)
        return g_strdup(git_oid_tostr_s(&base));
    char *found = ask_line(repository, WORDS("merge-base", one, other), NULL);
    if (!found)
        fail(error, "the two ends of '%s' have no common ancestor", revision);
    return found;
}

char *repository_own_file(const Repository *repository, const char *name)
{
    if (repository->handle && g_str_equal(name, "config"))
        return g_build_filename(git_repository_commondir(repository->handle), name, NULL);
    if (repository->handle)
        return g_build_filename(git_repository_path(repository->handle), name, NULL);
    g_autofree char *path = ask_line(repository, WORDS("rev-parse", "--git-path", name), NULL);
    return path_normalise(path ? path : name, repository->root);
}

static int add_reference(const char *name, void *names)
{
    for (const char *const *prefix = WORDS("refs/heads/", "refs/tags/", "refs/remotes/"); *prefix;
         prefix++)
        if (after_prefix(name, *prefix))
            words_add(names, after_prefix(name, *prefix));
    if (g_str_equal(name, "refs/stash"))
        words_add(names, "stash");
    return 0;
}

GPtrArray *repository_references(Repository *repository)
{
    GPtrArray *names = words_new();
    if (repository->handle &&
        git_reference_foreach_name(repository->handle, add_reference, names) == 0)
        return names;
    g_autoptr(GBytes) answer =
        repository_run_git(repository, NULL, WORDS("for-each-ref", "--format=%(refname)"), NULL);
    g_auto(GStrv) lines = g_strsplit(bytes_text(answer), "\n", -1);
    for (char **line = lines; *line; line++)
        add_reference(*line, names);
    return names;
}
