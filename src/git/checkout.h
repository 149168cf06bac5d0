/* The text that a checkout would give a blob: after line endings, $Id$, an encoding and a smudge
 * filter such as LFS or git-crypt. */
#pragma once

#include "git/objects.h"

typedef struct {
    Repository *repository;
    const char *commit; /* or INDEX_REVISION */
    const char *path;   /* absolute */
    const char *id;
} Blob;

/* For one revision. */
typedef struct {
    /* A repository's config may have come with an archive, so a filter that only it names is run
     * only if this agrees. */
    bool (*may_run)(const char *config, GPtrArray *commands, void *data);
    void *data;
    char *warning; /* a filter that no config defines was left out, as git would */

    GHashTable *folders; /* those whose attributes have been read */
    GHashTable *filters; /* path -> its filter, or "", for the files that git must convert */
    GHashTable *texts;   /* path -> GBytes, of the same files */
} Checkout;

void checkout_init(Checkout *checkout);
void checkout_clear(Checkout *checkout);

GBytes *checkout_read(Checkout *checkout, Blob blob, GError **error);
/* Changes whenever the text does, line endings aside. */
char *checkout_stamp(Checkout *checkout, Blob blob);
