#include "analysis/mix.h"

#include "analysis/operands.h"
#include "base/words.h"

#include <string.h>

/* 0 for 8 bits, and one more for each doubling. */
static unsigned width_of(const char *text, Token opcode)
{
    enum { WORD = 2 };
    const char *const *const modifiers[WIDTH_COUNT] = {
        WORDS(".U8", ".S8"),
        WORDS(".U16", ".S16"),
        WORDS(".32"),
        WORDS(".64", ".U64", ".S64", ".F64", ".F32x2", ".F16x4", ".BF16x4", ".2"),
        WORDS(".128", ".F32x4", ".F16x8", ".BF16x8", ".4"),
        WORDS(".256")};
    for (unsigned width = 0; width < WIDTH_COUNT && opcode.start[opcode.length] == '.'; width++)
        for (const char *const *modifier = modifiers[width]; *modifier; modifier++)
            if (strstr(opcode.start, *modifier) && has_modifier(text, *modifier))
                return width;
    return WORD;
}

Kind kind_of(const char *text)
{
    Token opcode = scan_opcode(text);
    const Term *term = glossary_find(&sass_opcodes, NULL, opcode);
    OpcodeClass class = term ? term->class : CLASS_UNKNOWN;
    return class * WIDTH_COUNT + (class >= CLASS_GLOBAL ? width_of(text, opcode) : 0);
}

char *kind_name(Kind kind)
{
    static const char *const names[CLASS_COUNT] = {"unknown",
                                                   "FP16",
                                                   "FP32",
                                                   "FP64",
                                                   "tensor",
                                                   "integer",
                                                   "conversion",
                                                   "special function",
                                                   "move",
                                                   "control",
                                                   "synchronisation",
                                                   "texture",
                                                   "bulk copy",
                                                   "cache control",
                                                   "global",
                                                   "shared",
                                                   "local",
                                                   "constant",
                                                   "generic"};
    OpcodeClass class = kind / WIDTH_COUNT;
    return class >= CLASS_GLOBAL
               ? g_strdup_printf("%s, %u bits", names[class], 8U << kind % WIDTH_COUNT)
               : g_strdup(names[class]);
}
