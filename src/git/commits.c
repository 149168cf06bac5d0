#include "git/commits.h"

#include "base/words.h"

#include <string.h>

static void commit_free(void *pointer)
{
    Commit *commit = pointer;
    g_free(commit->id);
    g_strfreev(commit->parents);
    g_free(commit->subject);
    g_free(commit->author);
    g_free(commit);
}

static bool add_from_library(GPtrArray *commits, git_repository *handle, const git_oid *id)
{
    g_autoptr(git_object) object = NULL;
    if (git_object_lookup(&object, handle, id, GIT_OBJECT_COMMIT) != 0)
        return false;
    git_commit *found = (git_commit *)object;
    Commit *commit = g_new(Commit, 1);
    *commit =
        (Commit){g_strdup(git_oid_tostr_s(id)), g_new0(char *, git_commit_parentcount(found) + 1),
                 g_strdup(git_commit_summary(found)), g_strdup(git_commit_author(found)->name),
                 git_commit_author(found)->when.time};
    for (unsigned i = 0; i < git_commit_parentcount(found); i++)
        commit->parents[i] = g_strdup(git_oid_tostr_s(git_commit_parent_id(found, i)));
    g_ptr_array_add(commits, commit);
    return true;
}

/* `tips` are ids; one to leave out, with its ancestors, starts with "^". */
static bool walk_with_library(GPtrArray *commits, git_repository *handle, const GPtrArray *tips)
{
    g_autoptr(git_revwalk) walk = NULL;
    if (!handle || git_repository_is_shallow(handle) || git_revwalk_new(&walk, handle) != 0)
        return false;
    git_revwalk_sorting(walk, GIT_SORT_TOPOLOGICAL | GIT_SORT_TIME);
    git_oid id;
    for (unsigned i = 0; i < tips->len; i++) {
        const char *tip = tips->pdata[i];
        if (git_oid_fromstr(&id, tip + (*tip == '^')) != 0 ||
            (*tip == '^' ? git_revwalk_hide : git_revwalk_push)(walk, &id) != 0)
            return false;
    }
    int status;
    while ((status = git_revwalk_next(&id, walk)) == 0)
        if (!add_from_library(commits, handle, &id))
            return false;
    return status == GIT_ITEROVER;
}

static bool walk_with_program(GPtrArray *commits, const Repository *repository,
                              const GPtrArray *tips, GError **error)
{
    enum { ID, PARENTS, TIME, AUTHOR, SUBJECT, FIELD_COUNT };
    g_autoptr(GPtrArray) words = words_new();
    words_add_all(words, (char *[]){"-c", "log.showSignature=false", "log", "-z", "--date-order",
                                    "--format=%H%x00%P%x00%at%x00%an%x00%s", NULL});
    for (unsigned i = 0; i < tips->len; i++)
        words_add(words, tips->pdata[i]);
    words_add(words, "--");
    g_ptr_array_add(words, NULL);
    g_autoptr(GPtrArray) fields =
        repository_ask_git(repository, (const char *const *)words->pdata, error);
    g_ptr_array_set_size(commits, 0);
    for (unsigned i = 0; fields && i + FIELD_COUNT <= fields->len; i += FIELD_COUNT) {
        char **field = (char **)fields->pdata + i;
        Commit *commit = g_new(Commit, 1);
        *commit = (Commit){g_strdup(field[ID]), g_strsplit(field[PARENTS], " ", -1),
                           g_strdup(field[SUBJECT]), g_strdup(field[AUTHOR]),
                           g_ascii_strtoll(field[TIME], NULL, 10)};
        g_ptr_array_add(commits, commit);
    }
    return fields != NULL;
}

static bool add_tip(GPtrArray *tips, Repository *repository, const char *prefix,
                    const char *revision, GError **error)
{
    g_autofree char *id = repository_resolve(repository, *revision ? revision : "HEAD", error);
    if (id)
        words_add_printf(tips, "%s%s", prefix, id);
    return id != NULL;
}

GPtrArray *repository_commits(Repository *repository, const char *range, GError **error)
{
    bool is_symmetric = strstr(range, "...") != NULL;
    g_auto(GStrv) ends = g_strsplit(*range ? range : "HEAD", is_symmetric ? "..." : "..", 2);
    g_autoptr(GPtrArray) tips = words_new();
    g_autoptr(GPtrArray) commits = g_ptr_array_new_with_free_func(commit_free);
    bool ok = add_tip(tips, repository, ends[1] && !is_symmetric ? "^" : "", ends[0], error) &&
              (!ends[1] || add_tip(tips, repository, "", ends[1], error)) &&
              (!is_symmetric || add_tip(tips, repository, "^", range, error)) &&
              (walk_with_library(commits, repository->handle, tips) ||
               walk_with_program(commits, repository, tips, error));
    return ok ? g_steal_pointer(&commits) : NULL;
}

char *commit_date(const Commit *commit)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(commit->time);
    return time ? g_date_time_format(time, "%F") : g_strdup("?");
}
