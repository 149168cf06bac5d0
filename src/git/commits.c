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
    *commit = (Commit){.id = g_strdup(git_oid_tostr_s(id)),
                       .parents = g_new0(char *, git_commit_parentcount(found) + 1),
                       .subject = g_strdup(git_commit_summary(found)),
                       .author = g_strdup(git_commit_author(found)->name),
                       .time = git_commit_author(found)->when.time};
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
    FOR_EACH(const char, tip, tips)
        if (git_oid_fromstr(&id, tip + (*tip == '^')) != 0 ||
            (*tip == '^' ? git_revwalk_hide : git_revwalk_push)(walk, &id) != 0)
            return false;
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
    words_extend(words, tips);
    words_add(words, "--");
    g_ptr_array_add(words, NULL);
    g_autoptr(GPtrArray) fields =
        repository_ask_git(repository, NULL, (const char *const *)words->pdata, error);
    g_ptr_array_set_size(commits, 0);
    for (unsigned i = 0; fields && i + FIELD_COUNT <= fields->len; i += FIELD_COUNT) {
        char **field = (char **)fields->pdata + i;
        Commit *commit = g_new(Commit, 1);
        *commit = (Commit){.id = g_strdup(field[ID]),
                           .parents = g_strsplit(field[PARENTS], " ", -1),
                           .subject = g_strdup(field[SUBJECT]),
                           .author = g_strdup(field[AUTHOR]),
                           .time = g_ascii_strtoll(field[TIME], NULL, 10)};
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

static bool add_parents(GPtrArray *tips, Repository *repository, const char *prefix,
                        const char *revision, GError **error)
{
    g_autofree char *id = repository_resolve(repository, revision, error);
    for (unsigned i = 1; id; i++) {
        g_autofree char *parent = g_strdup_printf("%s^%u", id, i);
        if (!add_tip(tips, repository, prefix, parent, NULL))
            break;
    }
    return id != NULL;
}

static bool add_tips(GPtrArray *tips, Repository *repository, const char *range, GError **error)
{
    g_autofree char *commit = g_strndup(range, MAX(strlen(range), 2) - 2);
    if (g_str_has_suffix(range, "^@"))
        return add_parents(tips, repository, "", commit, error);
    if (g_str_has_suffix(range, "^!"))
        return add_tip(tips, repository, "", commit, error) &&
               add_parents(tips, repository, "^", commit, error);

    g_autofree char *from = NULL;
    g_autofree char *to = NULL;
    range_split(range, &from, &to);
    if (!to)
        return add_tip(tips, repository, "", from, error);
    const char *dots = strstr(from, "...");
    g_autofree char *left = dots ? g_strndup(from, dots - from) : NULL;
    if (left && !add_tip(tips, repository, "", left, error))
        return false;
    return add_tip(tips, repository, "^", from, error) && add_tip(tips, repository, "", to, error);
}

GPtrArray *repository_commits(Repository *repository, const char *range, GError **error)
{
    g_autoptr(GPtrArray) tips = words_new();
    g_autoptr(GPtrArray) commits = g_ptr_array_new_with_free_func(commit_free);
    if (!add_tips(tips, repository, range, error))
        return NULL;
    if (tips->len && !walk_with_library(commits, repository->handle, tips) &&
        !walk_with_program(commits, repository, tips, error))
        return NULL;
    return g_steal_pointer(&commits);
}

void range_split(const char *range, char **from, char **to)
{
    /* ":/text" searches the messages, and the text may be anything. */
    bool is_search = *range == ':';
    g_auto(GStrv) parts = g_regex_split_simple("^(.+)\\^(?:!|-([0-9]*))$", range, G_REGEX_RAW, 0);
    if (!is_search && g_strv_length(parts) > 2) {
        *from = g_strconcat(parts[1], "^", parts[2], NULL);
        *to = g_strdup(parts[1]);
        return;
    }
    const char *dots = is_search ? NULL : strstr(range, "..");
    if (!dots) {
        *from = g_strdup(range);
        *to = NULL;
        return;
    }
    const char *end = dots + 2;
    if (*end == '.') {
        end++;
        *from = g_strdup(range);
    } else {
        *from = dots > range ? g_strndup(range, dots - range) : g_strdup("HEAD");
    }
    *to = g_strdup(*end ? end : "HEAD");
}

char *commit_date(const Commit *commit)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(commit->time);
    return time ? g_date_time_format(time, "%F") : g_strdup("?");
}
