#include "analysis/cycles/rates.h"

#include "analysis/glossary/glossary.h"
#include "analysis/glossary/mma.h"
#include "base/words.h"
#include "listing/token.h"

#include <stdlib.h>
#include <string.h>

typedef enum {
    RATE_NONE,
    RATE_FP32,
    RATE_FP16,
    RATE_ALU,
    RATE_IMAD,
    RATE_FP64,
    RATE_MUFU,
    RATE_CONVERT,
    RATE_CONVERT_64,
    RATE_SHUFFLE,
    RATE_HMMA, /* for m16 n8 k16 of halves, or the same number of bytes of another type */
    RATE_DMMA, /* for m8 n8 k4 */
    RATE_COUNT,
} Rate;

struct Rates {
    unsigned first_sm, last_sm;
    bool is_measured;
    float cycles[RATE_COUNT]; /* for one instruction of a warp; 0 if it has none such */
};

/* The row of sm_90 is measured by tests/data/h100/loops.cu. In the others, each figure is 128
 * divided by the results per clock and multiprocessor in the table "Throughput of Native Arithmetic
 * Instructions" of NVIDIA's CUDA C++ Programming Guide; HMMA and DMMA follow from the dense peak
 * rates in each architecture's white paper. Where a chip's GeForce cards accumulate floats at half
 * the rate, the full rate is taken. sm_100 has no such source for HMMA and DMMA. */
/* clang-format off */
static const Rates all_rates[] = {
    /*                     FP32 FP16 ALU IMAD FP64 MUFU CVT CVT64 SHFL HMMA DMMA */
    { 70,  72, false, {0,  2,   2,   2,  2,   4,   8,   8,  8,    4,   16,  0}},
    { 75,  75, false, {0,  2,   2,   2,  2,   64,  8,   8,  64,   4,   16,  0}},
    { 80,  80, false, {0,  2,   1,   2,  2,   4,   8,   8,  8,    4,   8,   16}},
    { 86,  89, false, {0,  1,   2,   2,  2,   64,  8,   8,  64,   4,   16,  0}},
    { 90,  90, true,  {0,  1,   1,   2,  2,   2,   8,   8,  8.5F, 4,   6.2F, 16}},
    {100, 101, false, {0,  1,   2,   2,  2,   2,   8,   8,  8,    4,   0,   0}},
    {120, 121, false, {0,  1,   2,   2,  2,   64,  8,   8,  64,   4,   16,  0}},
};
/* clang-format on */

typedef struct {
    const char *names;
    Pipe pipe;
    Rate rate;
    unsigned
        latency;    /* as measured on sm_90, or a floor; where it is fixed, the stall counts rule */
    unsigned flops; /* for each thread */
} OpcodeRow;

/* clang-format off */
static const OpcodeRow opcode_rows[] = {
    {"FFMA FFMA32I", PIPE_FP32, RATE_FP32, 4, 2},
    {"FADD FADD32I FMUL FMUL32I FSWZADD", PIPE_FP32, RATE_FP32, 4, 1},
    {"HFMA2 HFMA2_32I", PIPE_FP32, RATE_FP16, 6, 4},
    {"HADD2 HADD2_32I HMUL2 HMUL2_32I", PIPE_FP32, RATE_FP16, 6, 2},
    {"HSET2 HSETP2", PIPE_FP32, RATE_ALU, 6},
    {"IMAD IMUL IMUL32I IDP IDP4A", PIPE_MULTIPLIER, RATE_IMAD, 4},
    {"VIADD", PIPE_MULTIPLIER, RATE_IMAD, 4},
    {"IADD IADD3 IADD32I IABS IMNMX VIMNMX VIMNMX3 VIADDMNMX VABSDIFF VABSDIFF4 ISETP LEA LOP3 SHF SGXT "
     "BMSK PLOP3 MOV MOV32I SEL PRMT P2R R2P CS2R VOTE VOTEU FMNMX FMNMX3 FSEL FSET FSETP HMNMX2 VHMNMX "
     "F2FP I2FP F2IP I2IP I2I QSPC LEPC", PIPE_INTEGER, RATE_ALU, 4},
    {"DFMA", PIPE_FP64, RATE_FP64, 8, 2},
    {"DADD DMUL", PIPE_FP64, RATE_FP64, 8, 1},
    {"DSETP", PIPE_FP64, RATE_FP64, 12},
    {"MUFU POPC FLO BREV", PIPE_SPECIAL, RATE_MUFU, 17},
    {"FCHK", PIPE_SPECIAL, RATE_MUFU, 17},
    {"F2F F2I I2F FRND", PIPE_CONVERSION, RATE_CONVERT, 17},
    {"SHFL MOVM MATCH", PIPE_SHARED, RATE_SHUFFLE, 24},
    {"REDUX CREDUX", PIPE_SPECIAL, RATE_MUFU, 32},
    {"HMMA IMMA QMMA", PIPE_TENSOR, RATE_HMMA, 24},
    {"DMMA", PIPE_TENSOR, RATE_DMMA, 26},
    {"HGMMA IGMMA QGMMA", PIPE_TENSOR, RATE_NONE, 32},
    {"LDS LDSM STS STSM ATOMS SYNCS ARRIVES STAS REDAS", PIPE_ISSUE, RATE_NONE, 23},
    /* As if each were found in the nearest cache. */
    {"LDG STG LD ST LDL STL LDGSTS ATOM ATOMG RED REDG TEX TLD TLD4 TXD SULD SUST", PIPE_ISSUE, RATE_NONE, 32},
    {"LDC LDCU S2R S2UR R2UR BMOV B2R ELECT", PIPE_ISSUE, RATE_NONE, 12},
    {"ULDC UMOV USEL UPRMT UIADD3 UVIADD UIMAD UIABS UIMNMX UVIMNMX UISETP ULEA ULOP3 UPLOP3 USHF USGXT "
     "UBMSK UBREV UFLO UPOPC UP2UR UR2UP", PIPE_UNIFORM, RATE_ALU, 4},
    {"BRA JMP BRX BRXU EXIT BSSY BSYNC BREAK YIELD NOP BAR WARPSYNC WARPGROUP DEPBAR LDGDEPBAR FENCE "
     "ENDCOLLECTIVE UTMALDG UTMASTG UTMAPF UBLKCP UTMACMDFLUSH CCTL", PIPE_ISSUE, RATE_NONE, 4},
    {0},
};
/* clang-format on */

const char *pipe_name(Pipe pipe)
{
    return WORDS("issue", "FP32", "integer", "FP64", "special function", "conversion", "tensor",
                 "shared memory")[pipe];
}

const Rates *rates_of(unsigned sm)
{
    for (size_t i = 0; i < G_N_ELEMENTS(all_rates); i++)
        if (all_rates[i].first_sm <= sm && sm <= all_rates[i].last_sm)
            return &all_rates[i];
    return NULL;
}

bool rates_are_measured(const Rates *rates)
{
    return rates->is_measured;
}

/* On sm_90, no MMA takes less than this. */
enum { LEAST_MMA_CYCLES = 4 };

static bool cost_mma(const char *text, InstructionCost *cost)
{
    enum { PRODUCTS_OF_HMMA = 16 * 8 * 16, PRODUCTS_OF_DMMA = 8 * 8 * 4 };
    MmaShape shape;
    if (!mma_shape_of(text, &shape))
        return false;
    unsigned products = shape.m * shape.n * shape.k;
    float *cycles = &cost->cycles[PIPE_TENSOR];
    if (opcode_in(text, "DMMA")) {
        *cycles *= (float)products / PRODUCTS_OF_DMMA;
    } else if (opcode_in(text, "HGMMA IGMMA QGMMA")) {
        /* Four warps share it, and read B, and perhaps A, from shared memory. This follows from
         * the peak rate in NVIDIA's white paper. */
        enum { WAVEFRONTS_OF_A = 16 };
        products /= SCHEDULERS;
        *cycles = (float)shape.n / 2;
        bool reads_a = after_prefix(strchr(text, ',') ? strchr(text, ',') : "", ", gdesc");
        cost->cycles[PIPE_SHARED] = (float)shape.n / 4 + (reads_a ? WAVEFRONTS_OF_A : 0);
        cost->latency += shape.n / 2;
    } else {
        float size = (float)products / PRODUCTS_OF_HMMA;
        size *= has_modifier(text, ".TF32") ? 2 : 1;
        size /= opcode_in(text, "IMMA QMMA") ? 2 : 1;
        size /= has_modifier(text, ".SP .S4 .U4") ? 2 : 1;
        *cycles = *cycles ? MAX(*cycles * size, LEAST_MMA_CYCLES) : 0;
    }
    cost->flops = opcode_in(text, "IMMA IGMMA") ? 0 : 2 * products;
    return *cycles > 0;
}

bool instruction_cost(const Rates *rates, const char *text, InstructionCost *cost)
{
    static GHashTable *index;
    const OpcodeRow *row = row_named(&index, opcode_rows, sizeof *row, scan_opcode(text));
    if (!row)
        return false;
    *cost = (InstructionCost){.latency = row->latency, .flops = row->flops * WARP_SIZE};
    Rate rate = row->rate;
    if (rate == RATE_CONVERT && has_modifier(text, ".F64 .S64 .U64"))
        rate = RATE_CONVERT_64;
    cost->cycles[row->pipe] = rates->cycles[rate];
    if (rate == RATE_IMAD && has_modifier(text, ".WIDE .HI"))
        cost->cycles[row->pipe] *= 2;
    if (rate == RATE_FP16 && strstr(text, ", -RZ, "))
        cost->flops = 0;
    return row->pipe != PIPE_TENSOR || cost_mma(text, cost);
}
