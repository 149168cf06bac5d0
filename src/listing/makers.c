#include "listing/makers.h"

#include "base/words.h"

#include <string.h>

/* A commit with nothing left to commit becomes a multiplication that has no result. */
static const Makers empty_commit = {NULL, WORDS("wgmma.commit_group"), LINES_MISSING};

static const Makers table[] = {
    {WORDS("HGMMA", "IGMMA", "QGMMA", "BGMMA"), WORDS("wgmma.mma_async"), LINES_ORDERED},
    {WORDS("WARPGROUP.ARRIVE"), WORDS("wgmma.fence", "wgmma.mma_async"), LINES_FENCE},
    {WORDS("WARPGROUP.DEPBAR"), WORDS("wgmma.wait_group"), LINES_FENCE},
    {WORDS("HMMA", "IMMA", "DMMA", "BMMA", "QMMA", "OMMA"), WORDS("mma", "wmma.mma")},
    {WORDS("LDSM"), WORDS("ldmatrix", "wmma.load")},
    {WORDS("STSM"), WORDS("stmatrix", "wmma.store")},

    {WORDS("UTCHMMA", "UTCIMMA", "UTCQMMA", "UTCOMMA"), WORDS("tcgen05.mma")},
    {WORDS("UTCBAR"), WORDS("tcgen05.commit")},
    {WORDS("UTCCP"), WORDS("tcgen05.cp")},
    {WORDS("UTCSHIFT"), WORDS("tcgen05.shift")},
    {WORDS("LDTM"), WORDS("tcgen05.ld")},
    {WORDS("STTM"), WORDS("tcgen05.st")},

    {WORDS("LDGSTS"), WORDS("cp.async.ca", "cp.async.cg")},
    {WORDS("UTMALDG", "UTMASTG"), WORDS("cp.async.bulk.tensor")},
    {WORDS("UBLKCP", "UBLKPF", "UTMAPF"), WORDS("cp.async.bulk")},
    {WORDS("UBLKRED", "UTMAREDG"), WORDS("cp.reduce.async.bulk")},

    /* A pair of blocks allocates tensor memory through barriers of its own. */
    {WORDS("SYNCS.PHASECHK"),
     WORDS("mbarrier.try_wait", "mbarrier.test_wait", "tcgen05.alloc", "tcgen05.dealloc"),
     LINES_RETRIED},
    {WORDS("SYNCS"), WORDS("mbarrier", "cp.async", "fence", "tcgen05")},
    {WORDS("BAR", "UCGABAR_ARV", "UCGABAR_WAIT"), WORDS("bar", "barrier", "tcgen05")},

    {WORDS("TEX"), WORDS("tex"), LINES_MISSING, ".f32"},
    {WORDS("TLD"), WORDS("tex"), LINES_MISSING, ".s32"},
    {WORDS("TXD"), WORDS("tex.grad"), LINES_MISSING},
    {WORDS("TLD4"), WORDS("tld4"), LINES_MISSING},
    {WORDS("SULD"), WORDS("suld"), LINES_MISSING},
    {WORDS("SUST"), WORDS("sust"), LINES_MISSING},
    {WORDS("SURED"), WORDS("sured"), LINES_MISSING},

    /* Arithmetic that ptxas delays can get the line of some store. */
    {WORDS("FADD", "FMUL", "FFMA", "HMUL2", "DADD", "DMUL", "DFMA"),
     WORDS("ld", "st", "bra", "ret"), LINES_COMMON},
};

static bool begins_with_one(const char *text, const char *const *names)
{
    for (; *names; names++) {
        const char *rest = **names == *text ? after_prefix(text, *names) : NULL;
        if (rest && !g_ascii_isalnum(*rest))
            return true;
    }
    return false;
}

/* It discards the accumulator, which a real one says with RZ or, unoptimised, with a predicate. */
static bool is_empty_commit(const char *sass)
{
    if (strstr(sass, " RZ, gdesc[URZ]"))
        return true;
    return strstr(sass, ".64x8x16.F16 ") && strstr(sass, ", !UPT") && !strstr(sass, " RZ, !UPT");
}

const Makers *makers_of(const char *sass)
{
    const char *opcode = scan_opcode(sass).start;
    for (const Makers *makers = table; makers < table + G_N_ELEMENTS(table); makers++) {
        if (!begins_with_one(opcode, makers->sass))
            continue;
        bool is_empty = makers->quality == LINES_ORDERED && is_empty_commit(opcode);
        return is_empty ? &empty_commit : makers;
    }
    return NULL;
}

static bool is_maker(const Makers *makers, const char *opcode)
{
    if (makers->quality == LINES_COMMON)
        return !begins_with_one(opcode, makers->ptx);
    if (!begins_with_one(opcode, makers->ptx))
        return false;
    g_autofree char *name = g_strndup(opcode, strcspn(opcode, " \t;"));
    return !makers->ptx_suffix || g_str_has_suffix(name, makers->ptx_suffix);
}

unsigned makers_count(const Makers *makers, const Ptx *ptx, uint32_t number)
{
    Scanner scanner = ptx_scanner(ptx, number);
    unsigned count = 0;
    for (Token token; scan_token(&scanner, &token);)
        count += token.kind == TOKEN_OPCODE && is_maker(makers, token.start);
    return count;
}

bool makers_include(const Makers *makers, const Ptx *ptx, uint32_t line)
{
    for (uint32_t number = ptx_line(ptx, line)->statement; number <= line; number++)
        if (makers_count(makers, ptx, number))
            return true;
    return false;
}
