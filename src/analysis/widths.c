#include "analysis/widths.h"

#include "analysis/glossary/glossary.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>

static void fill(OpcodeShape *shape, unsigned width)
{
    for (int i = 0; i < SHAPE_VALUES; i++)
        shape->widths[i] = width;
}

/* 256 bits are two operands. */
static void sized(OpcodeShape *shape)
{
    fill(shape, CLAMP(access_bytes(shape->text) / REGISTER_BYTES, 1, 4));
}

static void global_memory(OpcodeShape *shape)
{
    sized(shape);
    shape->addresses[0] = shape->addresses[1] = has_modifier(shape->text, ".E") ? 2 : 1;
    shape->has_two_register_results = has_modifier(shape->text, ".256");
}

/* An arrival returns the barrier's state. */
static void barrier_object(OpcodeShape *shape)
{
    shape->widths[0] = has_modifier(shape->text, ".PHASECHK") ? 1 : 2;
    shape->widths[2] = has_modifier(shape->text, ".EXCH") ? 2 : 1;
}

/* The n of ".nD" or ", nD", or 0. */
static unsigned dimensions(const char *text)
{
    for (const char *at = text; (at = strchr(at + 1, 'D'));)
        if (at - text > 2 && g_ascii_isdigit(at[-1]) && strchr("._ ", at[-2]))
            return (unsigned)(at[-1] - '0');
    return 0;
}

/* Ahead of the coordinates come the shared address and, for a load, the barrier. */
static void tensor_copy(OpcodeShape *shape)
{
    unsigned ahead = opcode_in(shape->text, "UTMALDG") ? 2 : !opcode_in(shape->text, "UTMAPF");
    shape->addresses[0] = opcode_in(shape->text, "UTMACCTL") ? 2 : ahead + dimensions(shape->text);
    shape->addresses[1] = 2;
    shape->is_known = !strstr(shape->text, "IM2COL") && !strstr(shape->text, "GATHER") &&
                      !strstr(shape->text, "SCATTER");
}

static void bulk_copy(OpcodeShape *shape)
{
    shape->addresses[0] = 2;
    shape->addresses[1] = strstr(shape->text, ".S.G") ? 2 : 1;
}

static void surface(OpcodeShape *shape)
{
    shape->widths[shape->results ? 0 : 1] = MAX(access_bytes(shape->text) / REGISTER_BYTES, 1);
    shape->addresses[0] = dimensions(shape->text);
    shape->is_known = has_modifier(shape->text, ".D") && !strstr(shape->text, "ARRAY");
}

/* The first two channels go to the second operand. The inputs are packed in ways that differ
 * between architectures, so each is taken to be as wide as it can be. */
static void texture(OpcodeShape *shape)
{
    fill(shape, 4);
    shape->widths[0] = shape->widths[1] = 2;
    shape->is_known = false;
}

static void matrices(OpcodeShape *shape)
{
    sized(shape);
    shape->is_known = has_modifier(shape->text, ".M88 .MT88");
}

/* .xN repeats a shape that has one register for each thread, unless it says otherwise. */
static void tensor_memory(OpcodeShape *shape)
{
    const char *times = strstr(shape->text, ".x");
    unsigned each = has_modifier(shape->text, ".16dp128bit") ? 2 : 1;
    if (has_modifier(shape->text, ".16dp256bit"))
        each = 4;
    fill(shape, each * (times ? (unsigned)strtoul(times + 2, NULL, 10) : 1));
}

static void clock_pair(OpcodeShape *shape)
{
    fill(shape, has_modifier(shape->text, ".32") ? 1 : 2);
}

static void float_to_float(OpcodeShape *shape)
{
    const char *wide = strstr(shape->text, ".F64");
    bool is_first = wide && (after_prefix(wide + 4, ".F") || after_prefix(wide + 4, ".BF"));
    if (wide)
        shape->widths[is_first ? 0 : 1] = 2;
    if (strstr(shape->text, ".F64.F64"))
        fill(shape, 2);
}

/* Reads ".16816", ".884" or ".64x128x16". */
static bool read_dimensions(const char *text, unsigned *m, unsigned *n, unsigned *k)
{
    const char *at = strchr(scan_opcode(text).start, '.');
    while (at && !g_ascii_isdigit(at[1]))
        at = strchr(at + 1, '.');
    if (!at++)
        return false;
    char *end;
    *m = (unsigned)strtoul(at, &end, 10);
    if (*end == 'x') {
        *n = (unsigned)strtoul(end + 1, &end, 10);
        *k = *end == 'x' ? (unsigned)strtoul(end + 1, NULL, 10) : 0;
        return *k > 0;
    }
    const char *rest = after_prefix(at, "168") ? after_prefix(at, "168") : after_prefix(at, "88");
    *m = *at == '1' ? 16 : 8;
    *n = 8;
    *k = rest ? (unsigned)strtoul(rest, NULL, 10) : 0;
    return *k > 0;
}

static unsigned element_bits(const OpcodeShape *shape)
{
    static const unsigned by_initial[] = {
        ['B'] = 1, ['O'] = 4, ['I'] = 8, ['Q'] = 8, ['H'] = 16, ['D'] = 64};
    if (has_modifier(shape->text, ".S4 .U4"))
        return 4;
    return has_modifier(shape->text, ".TF32") ? 32
                                              : by_initial[(int)*scan_opcode(shape->text).start];
}

static unsigned accumulator_bits(const OpcodeShape *shape)
{
    bool is_half = has_modifier(shape->text, ".F16") && !has_modifier(shape->text, ".F32");
    if (element_bits(shape) == 64)
        return 64;
    return is_half ? 16 : 32;
}

/* A matrix is spread evenly over the 32-bit registers of a warp's threads. */
static void warp_matrix_multiply(OpcodeShape *shape)
{
    unsigned m, n, k, bits = element_bits(shape), warp_bits = 32 * 32;
    shape->is_known = read_dimensions(shape->text, &m, &n, &k) && !strstr(shape->text, ".STEP");
    if (!shape->is_known)
        return;
    shape->widths[0] = shape->widths[3] = m * n * accumulator_bits(shape) / warp_bits;
    shape->widths[1] = m * k * bits / warp_bits / (has_modifier(shape->text, ".SP") ? 2 : 1);
    shape->widths[2] = n * k * bits / warp_bits;
}

static void warpgroup_matrix_multiply(OpcodeShape *shape)
{
    unsigned m, n, k, warpgroup_bits = 128 * 32;
    shape->is_known = read_dimensions(shape->text, &m, &n, &k);
    if (!shape->is_known)
        return;
    const char *second = strchr(shape->text, ',');
    bool a_is_in_registers = second && after_prefix(second, ", R");
    shape->widths[0] = shape->widths[a_is_in_registers ? 3 : 2] =
        m * n * accumulator_bits(shape) / warpgroup_bits;
    shape->widths[1] = 4;
}

typedef struct {
    const char *opcodes;
    unsigned results;
    void (*refine)(OpcodeShape *shape);
    const char *pair_if[SHAPE_VALUES]; /* by operand: the modifiers that make it a pair */
    OpcodeShape preset;
} Family;

static const Family families[] = {
    {"FADD FADD32I FMUL FMUL32I FFMA FFMA32I FMNMX FMNMX3 FSEL FSET FSWZADD MUFU HADD2 HMUL2 HFMA2 "
     "HSET2 HMNMX2 VHMNMX F2FP I2FP F2IP I2I I2IP IABS IDP VIADD VIADDMNMX VIMNMX3 VABSDIFF "
     "VABSDIFF4 SHF SHL SHR PRMT SGXT BMSK BREV POPC FLO S2R S2UR P2R MOVM REDUX CREDUX "
     "USHF UPRMT USGXT UBMSK UBREV UPOPC UFLO UP2UR FCHK UFADD UFMUL UFFMA UFSEL UI2FP UIABS "
     "UFMNMX UF2FP UF2IP UI2I UI2IP UVIADD FHADD FHFMA MOV32I USETMAXREG R2P",
     1, NULL},
    {"FSETP HSETP2 PLOP3 UPLOP3 UFSETP LOP3 ULOP3 LEA ULEA SHFL R2UR ELECT B2R QSPC", 2, NULL},
    {"VOTE VOTEU", 2, .preset.last_is_input = true},
    {"NOP EXIT BRA BREAK BSSY BSYNC BAR WARPSYNC DEPBAR LDGDEPBAR MEMBAR ERRBAR CGAERRBAR YIELD "
     "NANOSLEEP BPT KILL FENCE WARPGROUP ENDCOLLECTIVE ACQBULK UCGABAR_ARV UCGABAR_WAIT "
     "UTMACMDFLUSH PREEXIT ARRIVES UTCBAR UGETNEXTWORKID UVIRTCOUNT",
     0, NULL},
    {"BMOV MOV UMOV SEL USEL LDC ULDC LDCU LDS LDL ATOMS FRND", 1, sized},
    {"ISETP UISETP IADD", 2, sized},
    {"IADD3 UIADD3 IMNMX UIMNMX VIMNMX UVIMNMX", 3, sized},
    {"STS STL STAS REDAS", 0, sized},
    {"SYNCS", 1, barrier_object},
    {"UTMALDG UTMASTG UTMAREDG UTMAPF UTMACCTL", 0, tensor_copy},
    {"UBLKCP", 0, bulk_copy},
    {"UTCATOMSWS", 2, NULL},
    {"UTCHMMA UTCIMMA UTCQMMA UTCOMMA", 0, .preset.descriptor = 2},
    {"SULD", 1, surface},
    {"SUST", 0, surface},
    {"TEX TLD TLD4 TXD", 2, texture},
    {"LD LDG ATOM ATOMG", 2, global_memory},
    {"ST STG RED REDG CCTL", 0, global_memory},
    {"LDGSTS", 0, .preset.addresses = {1, 2, 2}},
    {"FADD2 FMUL2 FFMA2", 1, .preset.widths = {2}},
    {"LDTM", 1, tensor_memory},
    {"STTM", 0, tensor_memory},
    {"LDSM", 1, matrices},
    {"STSM", 0, matrices},
    {"IMAD UIMAD", 2, .pair_if = {[0] = ".WIDE", [3] = ".WIDE .HI"}},
    {"DADD DMUL DFMA DMNMX LEPC", 1, .preset.widths = {2, 2, 2, 2, 2, 2}},
    {"DSETP", 2, .preset.widths = {2, 2, 2, 2, 2, 2}},
    {"CALL RET BRX BRXU JMX JMXU", 0, .preset.widths = {2, 2, 2, 2, 2, 2}},
    {"CS2R CS2UR", 1, clock_pair},
    {"MATCH", 2, .pair_if[1] = ".U64"},
    {"F2F", 1, float_to_float},
    {"I2F UI2F", 1, .pair_if = {".F64", ".S64 .U64"}},
    {"F2I UF2I", 1, .pair_if = {".S64 .U64", ".F64"}},
    {"HMMA IMMA DMMA BMMA QMMA OMMA", 1, warp_matrix_multiply},
    {"HGMMA IGMMA QGMMA BGMMA", 1, warpgroup_matrix_multiply},
    {0},
};

OpcodeShape shape_of(const char *text)
{
    static GHashTable *index;
    const Family *family = row_named(&index, families, sizeof *family, scan_opcode(text));
    if (!family)
        return (OpcodeShape){.text = text};
    OpcodeShape shape = family->preset;
    shape.text = text;
    shape.is_known = true;
    shape.results = family->results;
    for (int i = 0; i < SHAPE_VALUES; i++)
        if (family->pair_if[i] && has_modifier(text, family->pair_if[i]))
            shape.widths[i] = 2;
    if (family->refine)
        family->refine(&shape);
    return shape;
}

unsigned shape_width(const OpcodeShape *shape, const OperandPosition *position, Token token)
{
    const char *suffix = token.start + token.length;
    suffix = after_prefix(suffix, ".reuse") ? after_prefix(suffix, ".reuse") : suffix;
    if (after_prefix(suffix, ".64") || after_prefix(suffix, ".F32x2"))
        return 2;
    if (!position->bracket)
        return position->value < SHAPE_VALUES ? MAX(shape->widths[position->value], 1) : 1;
    if (text_follows(shape->text, position->bracket, "gdesc"))
        return shape->descriptor ? shape->descriptor : 4;
    if (text_follows(shape->text, position->bracket, "idesc"))
        return 1;
    if (text_follows(shape->text, position->bracket, "desc") ||
        text_follows(shape->text, position->bracket, "cx"))
        return 2;
    bool is_plain = position->brackets_before >= SHAPE_ADDRESSES || after_prefix(suffix, ".U32");
    return is_plain ? 1 : MAX(shape->addresses[position->brackets_before], 1);
}
