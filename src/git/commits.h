/* History. */
#pragma once

#include "git/repository.h"

enum { SHORT_ID_LENGTH = 7 };

typedef struct {
    char *id;
    char **parents; /* those that this clone has */
    char *subject, *author;
    gint64 time;
} Commit;

/* An array of Commit, children before parents, for a range like "A..B", "A...B", "B^!" or "B". */
GPtrArray *repository_commits(Repository *repository, const char *range, GError **error);
/* The two revisions that git diff would compare. `from` stays "A...B" for a merge base, and `to` is
 * NULL for a single revision. */
void range_split(const char *range, char **from, char **to);
/* Like 2026-01-31, in local time. */
char *commit_date(const Commit *commit);
