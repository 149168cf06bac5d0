/* The flags of nvcc and clang that cupane knows by name. */
#pragma once

#include "toolchain/flags/role.h"

typedef enum {
    SWITCH,
    VALUE,    /* "-name value" or "-name=value" */
    JOINED,   /* "-Nvalue" too */
    NUMBER,   /* "-N4" too */
    OPTIONAL, /* a VALUE for nvcc, but a SWITCH for clang */
} FlagForm;

typedef struct {
    const char *name;
    const char *long_name;
    FlagForm form;
    Role role;
    Trait traits;
} KnownFlag;

/* The short spellings. */
char *flag_names_with(Trait trait, const char *separator);
/* NULL if unknown. `rest` receives what follows the name in the same word. */
const KnownFlag *flag_look_up(const char *word, const char **rest);
