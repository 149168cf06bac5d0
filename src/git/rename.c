#include "git/rename.h"

#include "base/words.h"
#include "git/commits.h"
#include "git/objects.h"

enum { MOVE_LIMIT = 16, CANDIDATE_LIMIT = 2000 };

/* Of the files added, only the one asked about is a candidate; a pathspec would hide the rest. */
static int skip_other_changes(const git_diff *diff G_GNUC_UNUSED, const git_diff_delta *delta,
                              const char *pathspec G_GNUC_UNUSED, void *path)
{
    return delta->status != GIT_DELTA_DELETED && !g_str_equal(delta->new_file.path, path);
}

/* A NULL `after` is the working tree. */
static char *ask_library(git_repository *handle, const char *before, const char *after,
                         const char *path)
{
    g_autoptr(git_tree) old_tree = (git_tree *)git_find(handle, before, GIT_OBJECT_TREE);
    g_autoptr(git_tree) new_tree =
        after ? (git_tree *)git_find(handle, after, GIT_OBJECT_TREE) : NULL;
    if (!old_tree || (after && !new_tree))
        return NULL;
    g_autoptr(git_diff) diff = NULL;
    git_diff_options options = {.version = GIT_DIFF_OPTIONS_VERSION,
                                .flags =
                                    GIT_DIFF_INCLUDE_UNTRACKED | GIT_DIFF_RECURSE_UNTRACKED_DIRS,
                                .ignore_submodules = GIT_SUBMODULE_IGNORE_ALL,
                                .notify_cb = skip_other_changes,
                                .payload = (void *)path};
    git_diff_find_options find = {.version = GIT_DIFF_FIND_OPTIONS_VERSION,
                                  .flags = GIT_DIFF_FIND_RENAMES | GIT_DIFF_FIND_FOR_UNTRACKED,
                                  .rename_limit = CANDIDATE_LIMIT};
    int status = after ? git_diff_tree_to_tree(&diff, handle, old_tree, new_tree, &options)
                       : git_diff_tree_to_workdir(&diff, handle, old_tree, &options);
    if (status != 0 || git_diff_find_similar(diff, &find) != 0)
        return NULL;
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++)
        if (git_diff_get_delta(diff, i)->status == GIT_DELTA_RENAMED)
            return g_strdup(git_diff_get_delta(diff, i)->old_file.path);
    return NULL;
}

char *rename_between(Repository *repository, const char *before, const char *after,
                     const char *path)
{
    char *found = ask_library(repository->handle, before, after, path);
    if (found)
        return found;
    /* libgit2 takes a blob that a partial clone lacks for one that is not similar. */
    g_autoptr(GPtrArray) fields =
        repository_ask_git(repository, NULL,
                           after ? WORDS("diff-tree", "-r", "-z", "-M", "--diff-filter=R",
                                         "--name-status", before, after)
                                 : WORDS("diff-index", "--cached", "-z", "-M", "--diff-filter=R",
                                         "--name-status", before),
                           NULL);
    for (unsigned i = 0; fields && i + 3 <= fields->len; i += 3)
        if (g_str_equal(fields->pdata[i + 2], path))
            return g_strdup(fields->pdata[i + 1]);
    return NULL;
}

static const Commit *commit_that_added(Repository *repository, const GPtrArray *commits,
                                       const char *path)
{
    for (unsigned i = 0; commits && i < commits->len; i++) {
        const Commit *commit = commits->pdata[i];
        if (commit->parents[0] && !commit->parents[1] &&
            repository_find(repository, commit->id, path, NULL) &&
            !repository_find(repository, commit->parents[0], path, NULL))
            return commit;
    }
    return NULL;
}

char *rename_follow(Repository *repository, const char *id, const char *path)
{
    if (repository_find(repository, id, path, NULL))
        return g_strdup(path);
    g_autofree char *head = repository_resolve(repository, "HEAD", NULL);
    if (!head)
        return NULL;
    g_autofree char *name = repository_find(repository, head, path, NULL)
                                ? g_strdup(path)
                                : rename_between(repository, head, NULL, path);
    if (!name || repository_find(repository, id, name, NULL))
        return g_steal_pointer(&name);
    if (g_str_equal(id, INDEX_REVISION))
        return NULL;

    /* Move by move, because after many edits the two ends need not be similar any more. */
    g_autofree char *range = g_strconcat(id, "..", head, NULL);
    g_autoptr(GPtrArray) commits = repository_commits(repository, range, NULL);
    g_autofree char *earlier = g_strdup(name);
    for (int moves = 0; earlier && moves < MOVE_LIMIT; moves++) {
        const Commit *commit = commit_that_added(repository, commits, earlier);
        g_autofree char *later = g_steal_pointer(&earlier);
        earlier = commit ? rename_between(repository, commit->parents[0], commit->id, later) : NULL;
        if (earlier && repository_find(repository, id, earlier, NULL))
            return g_steal_pointer(&earlier);
    }
    return rename_between(repository, id, head, name);
}
