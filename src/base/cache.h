/* The disposable store below $XDG_CACHE_HOME/cupane. Nothing here can fail: an entry that is
 * missing, damaged or unwritable is a miss. Several programs may use it at once. */
#pragma once

#include "base/idioms.h"

#include <stddef.h>

/* A folder in it that holds no entries: the files of running jobs. */
#define CACHE_JOBS "jobs"
/* The folder of the entries that make room before any others. */
#define CACHE_BULKY "products"

enum { CACHE_DEFAULT_LIMIT_MIB = 256 };

void cache_set_limit(unsigned mebibytes);
char *cache_directory(void);

/* A key is a relative path. Returns NULL unless the entry is whole and of that GVariant type. */
GVariant *cache_get(const char *key, const char *type);
/* Takes a floating value. Entries used least recently make room. */
void cache_put(const char *key, GVariant *floating);
/* Marks an entry as just used. */
void cache_touch(const char *key);
/* The keys in one folder of the cache, the most recently used first. */
char **cache_list(const char *folder);
