#include "analysis/mix.h"

#include "analysis/widths.h"
#include "base/words.h"

Kind kind_of(const char *text)
{
    Token opcode = scan_opcode(text);
    const Term *term = glossary_find(&sass_opcodes, NULL, opcode);
    OpcodeClass class = term ? term->class : CLASS_UNKNOWN;
    return class * WIDTH_COUNT +
           (class >= CLASS_GLOBAL ? (unsigned)g_bit_nth_msf(access_bytes(text), -1) : 0);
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
