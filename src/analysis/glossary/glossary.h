/* What opcodes, modifiers and special registers mean. */
#pragma once

#include "base/idioms.h"
#include "listing/token.h"

typedef enum {
    CLASS_UNKNOWN,
    CLASS_FP16,
    CLASS_FP32,
    CLASS_FP64,
    CLASS_TENSOR,
    CLASS_INTEGER,
    CLASS_CONVERSION,
    CLASS_SPECIAL,
    CLASS_MOVE,
    CLASS_CONTROL,
    CLASS_SYNCHRONISATION,
    CLASS_TEXTURE,
    CLASS_BULK,
    CLASS_CACHE,
    /* These go by width as well. */
    CLASS_GLOBAL,
    CLASS_SHARED,
    CLASS_LOCAL,
    CLASS_CONSTANT,
    CLASS_GENERIC,
    CLASS_COUNT,
} OpcodeClass;

typedef struct {
    const char *names; /* separated by spaces */
    const char *meaning;
    OpcodeClass class;
} Term;

/* The terms end with an empty one. */
typedef struct {
    const Term *terms;
    GHashTable *index;
} Glossary;

extern Glossary sass_opcodes, sass_modifiers, ptx_opcodes, ptx_modifiers, special_registers;

/* With an `opcode`, a term named "OPCODE.name" comes before one named ".name". NULL if none. */
const Term *glossary_find(Glossary *glossary, const Token *opcode, Token name);

/* In any table whose rows begin as a Term does, and end with an empty one. `*index` starts NULL. */
const void *row_named(GHashTable **index, const void *rows, size_t row_size, Token name);
