/* The options of nvcc and clang that cupane knows by name. */
#pragma once

#include "toolchain/option.h"

typedef enum {
    SWITCH,
    VALUE,    /* "-name value" or "-name=value" */
    JOINED,   /* "-Nvalue" too */
    NUMBER,   /* "-N4" too */
    OPTIONAL, /* a VALUE for nvcc, but a SWITCH for clang */
} Form;

typedef struct {
    const char *name;
    const char *long_name;
    Form form;
    Role role;
} KnownOption;

/* NULL if unknown. `rest` receives what follows the name in the same word. */
const KnownOption *option_look_up(const char *word, const char **rest);
