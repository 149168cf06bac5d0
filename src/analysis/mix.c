#include "analysis/mix.h"

#include "base/words.h"

#include <string.h>

/* ptxas spreads moves over the idle units, as 0 * 0 + x. */
static bool stands_in_for_move(const char *text, Token opcode)
{
    const char *inputs = strchrnul(opcode.start, ',');
    if (token_is(opcode, "HFMA2"))
        return after_prefix(inputs, ", -RZ, RZ,") || after_prefix(inputs, ", -RZ.H0_H0, RZ.H0_H0,");
    if (token_is(opcode, "IMAD"))
        return has_modifier(text, ".MOV") ||
               (after_prefix(inputs, ", RZ, RZ,") && !has_modifier(text, ".X"));
    if (token_in(opcode, "PLOP3 UPLOP3"))
        return after_prefix(inputs, ", PT, PT, PT, PT,") ||
               after_prefix(inputs, ", UPT, UPT, UPT, UPT,");
    return false;
}

OpcodeClass class_of(const char *text)
{
    Token opcode = scan_opcode(text);
    if (stands_in_for_move(text, opcode))
        return CLASS_MOVE;
    if (token_is(opcode, "HADD2") && has_modifier(text, ".F32"))
        return CLASS_CONVERSION;
    const Term *term = glossary_find(&sass_opcodes, NULL, opcode);
    return term ? term->class : CLASS_UNKNOWN;
}

static Access access_of(Token opcode)
{
    if (token_is(opcode, "LDGSTS"))
        return ACCESS_COPY;
    if (after_prefix(opcode.start, "ST"))
        return ACCESS_STORE;
    return strchr("LU", *opcode.start) ? ACCESS_LOAD : ACCESS_ATOMIC;
}

MixKind mix_kind_of(const char *text)
{
    OpcodeClass class = class_of(text);
    if (class < CLASS_GLOBAL)
        return class * ACCESS_COUNT * WIDTH_COUNT;
    unsigned width = (unsigned)g_bit_nth_msf(access_bytes(text), -1);
    return (class * ACCESS_COUNT + access_of(scan_opcode(text))) * WIDTH_COUNT + width;
}

char *mix_kind_name(MixKind kind)
{
    OpcodeClass class = kind / WIDTH_COUNT / ACCESS_COUNT;
    const char *name =
        WORDS("unknown", "FP16", "FP32", "FP64", "tensor", "integer", "conversion",
              "special function", "move", "control", "synchronisation", "texture", "bulk copy",
              "cache control", "global", "shared", "local", "constant", "generic")[class];
    if (class < CLASS_GLOBAL)
        return g_strdup(name);
    const char *access =
        WORDS(" load", " store", " atomic", " copy")[kind / WIDTH_COUNT % ACCESS_COUNT];
    return g_strdup_printf("%s%s, %u bits", name, class == CLASS_CONSTANT ? "" : access,
                           8U << kind % WIDTH_COUNT);
}
