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

/* An array of Commit, children before parents, for a range like "A..B", "A...B" or "B". */
GPtrArray *repository_commits(Repository *repository, const char *range, GError **error);
/* Like 2026-01-31, in local time. */
char *commit_date(const Commit *commit);
