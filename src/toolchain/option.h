/* Splits a compiler's command line into options, each with its value. */
#pragma once

#include "base/error.h"

typedef enum {
    ROLE_OTHER,  /* not known here; handed on as it is */
    ROLE_PLAIN,  /* shapes the code and can run nothing */
    ROLE_OUTPUT, /* says what to make, or where */
    ROLE_INPUT,  /* a file to compile or link */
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
} Option;

/* An array of Option, with option files read in, relative to `directory`. */
GPtrArray *options_parse(char **words, const char *directory, GError **error);
/* If the option names paths, makes them absolute. */
void option_anchor(Option *option, const char *directory);
/* The absolute folders that -I and -isystem name. */
GPtrArray *options_include_folders(char **words, const char *directory);
