/* Settings and themes: GLib key files whose errors name the file and the line. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct {
    char *name;
    GKeyFile *values;
    GArray *entries;  /* each key once, with its line */
    GPtrArray *notes; /* of lines that have no effect */
} KeyFile;

/* The lines of a repeated "flags" add up. Of any other key the last counts, with a note. */
KeyFile *keyfile_parse(const char *name, GBytes *content, GError **error);
KeyFile *keyfile_load(const char *path, GError **error);
void keyfile_free(KeyFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeyFile, keyfile_free)

/* Takes one entry; an error it sets gains the entry's place. */
typedef bool (*EntryReader)(const char *group, const char *key, const char *value, void *data,
                            GError **error);
/* Reads the entries of one group, or of all if `group` is NULL, in order. */
bool keyfile_read(const KeyFile *file, const char *group, EntryReader reader, void *data,
                  GError **error);
