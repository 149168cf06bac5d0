/* Splits a compiler's command line into flags, each with its value. */
#pragma once

#include "toolchain/flags/flagfile.h"
#include "toolchain/flags/role.h"

typedef struct {
    Role role;
    Trait traits;
    const char *name; /* the short spelling; NULL if unknown */
    char *value;      /* NULL if it takes none */
    char **words;     /* as it was written */
    char **arguments; /* of ROLE_FORWARD: the words as the other tool gets them */
} Flag;

void flag_free(void *pointer);
/* An array of Flag. Flag files of every tool are read in, so no compiler need open one. */
GPtrArray *flags_parse(char **words, const FlagFiles *files, GError **error);
/* `name` is the short spelling. */
bool flag_is(const Flag *flag, const char *name);
/* Whether `pattern`, a flag with or without its value, names the flag. */
bool flag_matches(const Flag *flag, const char *pattern);
/* Whether a compiler takes a file of this name as a source, an object or a library. */
bool is_input_name(const char *word);
/* If the flag names paths, makes them absolute. */
void flag_anchor(Flag *flag, const char *directory);
/* The absolute folders that -I and -isystem name. */
GPtrArray *flags_folders(char **words, const FlagFiles *files);
