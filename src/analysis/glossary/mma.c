#include "analysis/glossary/mma.h"

#include "base/words.h"
#include "listing/token.h"

#include <stdlib.h>
#include <string.h>

bool mma_shape_of(const char *text, MmaShape *shape)
{
    Token opcode = scan_opcode(text);
    const char *end = strchrnul(opcode.start, ' ');
    const char *at = opcode.start + opcode.length;
    while (at < end && !(at[0] == '.' && g_ascii_isdigit(at[1])))
        at++;
    if (at >= end)
        return false;
    char *rest;
    *shape = (MmaShape){.m = (unsigned)strtoul(at + 1, &rest, 10)};
    if (*rest == 'x') {
        shape->n = (unsigned)strtoul(rest + 1, &rest, 10);
        shape->k = *rest == 'x' ? (unsigned)strtoul(rest + 1, NULL, 10) : 0;
        return shape->k > 0;
    }
    const char *depth = after_prefix(at, ".168") ? at + strlen(".168") : after_prefix(at, ".88");
    *shape = (MmaShape){at[1] == '1' ? 16 : 8, 8, depth ? (unsigned)strtoul(depth, NULL, 10) : 0};
    return shape->k > 0;
}

/* clang-format off */
static const struct {
    const char *opcodes, *sign, *meaning;
} operand_forms[] = {
    {"HGMMA IGMMA QGMMA BGMMA", "gdesc[",
     "gdesc[] names the uniform registers that describe the matrices in shared memory: address, strides and swizzle"},
    {"HGMMA IGMMA QGMMA BGMMA", ".tnspA", ".tnspA: A is transposed"},
    {"HGMMA IGMMA QGMMA BGMMA", ".tnspB", ".tnspB: B is transposed"},
    {"HGMMA IGMMA QGMMA BGMMA", "!UPT", "!UPT: the sums start from zero"},
    {"HGMMA IGMMA QGMMA BGMMA", "gsb0", "gsb0 closes a group of multiplies (wgmma.commit_group)"},
    {"WARPGROUP", "gsb0", "gsb0 counts the groups of multiplies; at most so many may still run (wgmma.wait_group)"},
    {"WARPGROUP", ".ARRIVE", ".ARRIVE: the registers are ready for the next multiplies (wgmma.fence)"},
    {"UTCHMMA UTCIMMA UTCQMMA UTCOMMA UTCCP", "gdesc[", "gdesc[] describes a matrix in shared memory: address, strides and swizzle"},
    {"UTCHMMA UTCIMMA UTCQMMA UTCOMMA", "idesc[", "idesc[] has the shape and the types"},
    {"UTCHMMA UTCIMMA UTCQMMA UTCOMMA UTCCP UTCSHIFT LDTM STTM", "tmem[", "tmem[] is an address in tensor memory"},
    {"UTCHMMA UTCIMMA UTCQMMA UTCOMMA UTCBAR", ".2CTA", ".2CTA: two blocks work together"},
    {"UTMALDG UTMASTG UTMAREDG UTMAPF", "desc[", "desc[] is the policy for the L2 cache"},
    {"SYNCS", ".EXCH", "it sets the barrier up with the arrivals to expect (mbarrier.init)"},
    {"SYNCS", ".ARRIVE", "it arrives (mbarrier.arrive)"},
    {"SYNCS", ".A1T0", ".A1T0: one arrival, and no bytes"},
    {"SYNCS", ".ART0", ".ART0: as many arrivals as the register says"},
    {"SYNCS", ".A0T1", ".A0T1: no arrival, and one more transaction to expect"},
    {"SYNCS", ".A0TR", ".A0TR: no arrival, only bytes to expect (mbarrier.expect_tx)"},
    {"SYNCS", ".A0TX", ".A0TX: no arrival, only bytes that have come (mbarrier.complete_tx)"},
    {"SYNCS", "ARRIVE.TRANS64 ", "the register has the bytes to expect (arrive.expect_tx)"},
    {"SYNCS", ".RED", ".RED: it returns no state, so the barrier may be another block's"},
    {"SYNCS", ".OPTOUT", ".OPTOUT: and takes no part in later phases (mbarrier.arrive_drop)"},
    {"SYNCS", ".TMASK", ".TMASK: it must not complete the phase (noComplete)"},
    {"SYNCS", ".PHASECHK", "the predicate tells whether that phase is complete (mbarrier.test_wait)"},
    {"SYNCS", ".TRYWAIT", ".TRYWAIT: it waits a while for that (mbarrier.try_wait)"},
    {"SYNCS", ".CCTL", "it invalidates the barrier, so that its memory can be used again (mbarrier.inval)"},
};
/* clang-format on */

void mma_explain(GPtrArray *parts, const char *text)
{
    MmaShape shape;
    if (opcode_in(text, "HMMA IMMA DMMA BMMA QMMA OMMA HGMMA IGMMA QGMMA BGMMA") &&
        mma_shape_of(text, &shape))
        words_add_printf(parts, "m%u n%u k%u: a %ux%u result from %ux%u times %ux%u", shape.m,
                         shape.n, shape.k, shape.m, shape.n, shape.m, shape.k, shape.k, shape.n);
    for (size_t i = 0; i < G_N_ELEMENTS(operand_forms); i++)
        if (strstr(text, operand_forms[i].sign) && opcode_in(text, operand_forms[i].opcodes))
            words_add(parts, operand_forms[i].meaning);
}
