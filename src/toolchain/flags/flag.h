/* Splits a compiler's command line into options, each with its value. */
#pragma once

#include "toolchain/flags/flagfile.h"

typedef enum {
    ROLE_OTHER,   /* not known here; handed on as it is */
    ROLE_PLAIN,   /* shapes the code and can run nothing */
    ROLE_OUTPUT,  /* says what to make, or where */
    ROLE_WRITER,  /* would have another tool write a file */
    ROLE_WITHOUT, /* ours: takes an earlier flag away */
    ROLE_INPUT,   /* a file to compile or link */
    ROLE_FORWARD,
    ROLE_OPTIONS_FILE,
    ROLE_ARCH,
    ROLE_OFFLOAD_ARCH,
    ROLE_CODE,
    ROLE_GENCODE,
    ROLE_DEBUG,
    ROLE_LTO,
    ROLE_RELOCATABLE_OBJECT,
} Role;

typedef struct {
    Role role;
    const char *name; /* the short spelling; NULL if unknown */
    char *value;      /* NULL if it takes none */
    char **words;     /* as it was written */
    char **arguments; /* of ROLE_FORWARD: the words as the other tool gets them */
} Flag;

void flag_free(void *pointer);
/* An array of Flag. Flag files of every tool are read in, so no compiler need open one. */
GPtrArray *flags_parse(char **words, const FlagFiles *files, GError **error);
/* `name` is the short spelling. */
bool flag_is(const Flag *option, const char *name);
/* Whether `pattern`, a flag with or without its value, names the option. */
bool flag_matches(const Flag *option, const char *pattern);
bool flag_is_known(const char *word);
/* Whether a compiler takes a file of this name as a source, an object or a library. */
bool is_input_name(const char *word);
/* If the option names paths, makes them absolute. */
void flag_anchor(Flag *option, const char *directory);
/* The absolute folders that -I and -isystem name. */
GPtrArray *flags_folders(char **words, const FlagFiles *files);
