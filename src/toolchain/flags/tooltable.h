/* The tools that a compiler's driver hands words to, and what is known of the flags of each. */
#pragma once

#include "base/idioms.h"
#include "toolchain/flags/flagtable.h"

#define HOST_COMPILER "-Xcompiler"
/* Not tools, but judged in the same way: the flags of nvcc and clang that flagtable lacks, and the
 * values of those that it has. */
#define DRIVER_ITSELF "driver"
#define PLAIN_VALUE "value"

typedef enum { WRITES_FILE, READS_FLAG_FILE, HARMLESS } FlagEffect;

typedef struct {
    FlagEffect effect;
    FlagForm form;        /* SWITCH for one whole word, or VALUE */
    const char *spelling; /* a regular expression */
    GRegex *regex;        /* made on first use */
} ToolFlag;

typedef struct {
    const char *name;   /* the driver's flag that leads to it */
    ToolFlag *files;    /* its flags that read or write one; they count first */
    ToolFlag *harmless; /* NULL if nothing that it is handed is */
    bool is_list;       /* nvcc's: a list that a shell then splits; clang's take one word */
    bool reads_at;      /* @FILE */
    const char *prefix; /* by which the host compiler hands a list on to it, like "-Wl," */
} Tool;

const Tool *tool_named(const char *name);
/* The tool that this one hands a word like -Wl,A,B on to, or NULL. */
const Tool *tool_behind_prefix(const Tool *tool, const char *word);
/* The same for a word like -Xlinker, and the one that follows it. */
const Tool *tool_behind_flag(const Tool *tool, const char *word);
/* NULL for a word that is not known, and so not harmless. */
const ToolFlag *tool_look_up(const Tool *tool, const char *word);
/* Whether its value is the next word. */
bool awaits_value(const ToolFlag *flag, const char *word);
