#include "analysis/memory/decode.h"

#include "analysis/glossary/glossary.h"
#include "analysis/operands.h"
#include "base/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *names;
    OpKind kind;
} KindRow;

static const KindRow kinds[] = {
    {"MOV UMOV MOV32I", OP_MOVE},
    {"IADD3 UIADD3 IADD VIADD UVIADD", OP_ADD},
    {"IMAD UIMAD IMUL", OP_MULTIPLY},
    {"LEA ULEA", OP_SHIFT_ADD},
    {"LOP3 ULOP3", OP_LOGIC},
    {"SHF USHF", OP_SHIFT},
    {"SEL USEL", OP_SELECT},
    {"IMNMX VIMNMX UIMNMX UVIMNMX", OP_EXTREME},
    {"VIADDMNMX", OP_ADD_EXTREME},
    {"IABS UIABS", OP_ABSOLUTE},
    {"PRMT UPRMT", OP_PERMUTE},
    {"SGXT USGXT", OP_EXTEND},
    {"BMSK UBMSK", OP_MASK},
    {"POPC UPOPC", OP_COUNT_BITS},
    {"I2F UI2F", OP_TO_FLOAT},
    {"MUFU", OP_RECIPROCAL},
    {"F2I UF2I", OP_TO_INTEGER},
    {"ISETP UISETP", OP_COMPARE},
    {"PLOP3 UPLOP3", OP_PREDICATE_LOGIC},
    {"S2R S2UR CS2R CS2UR", OP_SPECIAL},
    {"LDC ULDC LDCU", OP_CONSTANT},
    {"SHFL", OP_SHUFFLE},
    {"R2UR", OP_TO_UNIFORM},
    {"ELECT", OP_ELECT},
    {"LDG LDS", OP_LOAD},
    {"LD LDL LDSM ATOM ATOMG ATOMS MATCH MOVM LDTM B2R BMOV SYNCS FSWZADD", OP_PER_THREAD},
    {"CALL", OP_CALL},
    {"BRA JMP", OP_BRANCH},
    {"BRX BRXU JMX JMXU", OP_BRANCH_BY_TABLE},
    {"EXIT RET KILL", OP_EXIT},
    {0},
};

typedef struct {
    const char *names;
    unsigned modifiers;
} ModifierRow;

/* Any other makes an arithmetic operation one that is not worked out. */
static const ModifierRow modifier_rows[] = {
    {".U32", MOD_UNSIGNED},
    {".U64", MOD_UNSIGNED | MOD_64},
    {".64 .S64", MOD_64},
    {".HI", MOD_HIGH},
    {".WIDE", MOD_WIDE},
    {".X .EX", MOD_CARRY},
    {".L", MOD_LEFT},
    {".W", MOD_WRAP},
    {".SX32", MOD_SIGN_EXTENDED},
    {".LT", MOD_LESS},
    {".LE", MOD_LESS | MOD_EQUAL},
    {".EQ", MOD_EQUAL},
    {".NE", MOD_LESS | MOD_GREATER},
    {".GE", MOD_GREATER | MOD_EQUAL},
    {".GT", MOD_GREATER},
    {".OR", MOD_OR},
    {".XOR", MOD_XOR},
    {".DIV", MOD_DIVERGED},
    {".S32 .32 .R .MOV .SHL .IADD .LUT .AND .RP .RCP .FTZ .TRUNC .NTZ .IDX", 0},
    {0},
};

/* "R4", "UR4", "P0" and so on. Returns what follows it, or NULL. */
static const char *read_slot(const char *text, uint16_t *slot)
{
    bool is_uniform = *text == 'U';
    const char *name = text + is_uniform;
    if (*name != 'R' && *name != 'P')
        return NULL;
    if (name[1] == 'Z' || name[1] == 'T') {
        *slot = *name == 'R' ? SLOT_ZERO : SLOT_TRUE;
        return name + 2;
    }
    if (!g_ascii_isdigit(name[1]))
        return NULL;
    static const unsigned firsts[2][2] = {{0, FIRST_UNIFORM_SLOT},
                                          {FIRST_PREDICATE_SLOT, FIRST_UNIFORM_PREDICATE_SLOT}};
    char *end;
    unsigned long number = firsts[*name == 'P'][is_uniform] + strtoul(name + 1, &end, 10);
    *slot = (uint16_t)MIN(number, SLOT_TRUE - 1);
    return end;
}

/* From after an opening bracket, like "R2.X4+UR4+0x10]". */
static Address read_address(const char *text)
{
    Address address = {.slot = SLOT_ZERO, .uniform_slot = SLOT_ZERO, .scale = 1};
    for (const char *at = text; *at && *at != ']'; at += *at == '+') {
        uint16_t slot;
        const char *rest = read_slot(at, &slot);
        if (!rest)
            address.offset += (uint32_t)strtoll(at, NULL, 0);
        else if (*at == 'U')
            address.uniform_slot = slot;
        else
            address.slot = slot;
        if (rest && after_prefix(rest, ".X"))
            address.scale = (uint32_t)strtoul(rest + 2, NULL, 10);
        at += strcspn(at, "+]");
    }
    return address;
}

static Argument read_argument(const char *text)
{
    Argument argument = {.kind = FROM_NOWHERE, .slot = SLOT_ZERO};
    if (after_prefix(text + (*text == '-'), "0x"))
        return (Argument){.kind = FROM_NUMBER, .number = (uint32_t)strtoll(text, NULL, 0)};
    argument.is_negated = *text == '-';
    argument.is_inverted = *text == '~' || *text == '!';
    text += argument.is_negated || argument.is_inverted;
    const char *offset = after_prefix(text, "c[0x") ? strstr(text, "][") : NULL;
    if (offset) {
        Address address = read_address(offset + 2);
        argument.kind = FROM_CONSTANT;
        argument.bank = (uint8_t)strtoul(text + 2, NULL, 16);
        argument.slot = address.slot == SLOT_ZERO ? address.uniform_slot : address.slot;
        argument.number = address.offset;
    } else if (read_slot(text, &argument.slot)) {
        argument.kind = FROM_SLOT;
    }
    return argument;
}

static bool is_predicate(const Argument *argument)
{
    return argument->kind == FROM_SLOT && argument->slot >= FIRST_PREDICATE_SLOT;
}

/* Results come first: predicates, and one register unless it makes only predicates. */
static void read_operands(Operation *operation, const char *text)
{
    bool has_results = !operation_jumps(operation);
    bool awaits_result =
        has_results && operation->kind != OP_COMPARE && operation->kind != OP_PREDICATE_LOGIC;
    unsigned result_predicates = 0;
    for (const char *at = text; at; at = strchr(at, ',')) {
        at += strspn(at, ", ");
        const char *bracket = memrchr(at, '[', strcspn(at, ","));
        Argument argument = read_argument(at);
        if (bracket && argument.kind != FROM_CONSTANT) {
            if (operation->address_count < MOST_ADDRESSES)
                operation->addresses[operation->address_count++] = read_address(bracket + 1);
        } else if (is_predicate(&argument)) {
            if (has_results && !operation->argument_count && result_predicates < 2)
                operation->result_predicates[result_predicates++] = argument.slot;
            else if (operation->predicate_count < MOST_PREDICATES)
                operation->predicates[operation->predicate_count++] = argument;
        } else if (awaits_result) {
            operation->result = argument.slot;
            awaits_result = false;
        } else if (operation->argument_count < MOST_ARGUMENTS) {
            operation->arguments[operation->argument_count++] = argument;
        }
    }
}

static bool read_ranges(Operation *operation)
{
    static const uint16_t firsts[] = {[BANK_R] = 0,
                                      [BANK_UR] = FIRST_UNIFORM_SLOT,
                                      [BANK_P] = FIRST_PREDICATE_SLOT,
                                      [BANK_UP] = FIRST_UNIFORM_PREDICATE_SLOT};
    Operands operands;
    operands_read(operation->text, &operands);
    for (const RegisterUse *use = operands.uses; use < operands.uses + operands.count; use++) {
        if (use->bank == BANK_B || firsts[use->bank] + use->number + use->width > SLOT_TRUE)
            continue;
        SlotRange range = {firsts[use->bank] + use->number, use->width};
        bool may_be_written = use->is_written || !operands.is_understood;
        if (may_be_written && operation->write_count < MOST_RANGES)
            operation->writes[operation->write_count++] = range;
        if (!use->is_written && operation->read_count < MOST_RANGES)
            operation->reads[operation->read_count++] = range;
    }
    return operands.is_understood;
}

static uint32_t half_bits(double value)
{
    enum { FRACTION_BITS = 10, LEAST_EXPONENT = -14, SIGN = 0x8000 };
    int exponent = value != 0 ? MAX(ilogb(value), LEAST_EXPONENT) : LEAST_EXPONENT;
    uint32_t bits = (uint32_t)lround(ldexp(fabs(value), FRACTION_BITS - exponent));
    return (signbit(value) ? SIGN : 0) + ((exponent - LEAST_EXPONENT) << FRACTION_BITS) + bits;
}

/* ptxas loads some integers as a pair of halves: HFMA2 R2, -RZ, RZ, 0, 2.38e-07. */
static void read_half_constant(Operation *operation)
{
    const char *halves = strstr(operation->text, ", -RZ, RZ, ");
    if (!halves || strstr(operation->text, "BF16"))
        return;
    char *end;
    double high = g_ascii_strtod(halves + strlen(", -RZ, RZ, "), &end);
    const char *second = strchr(end, ',');
    double low = second ? g_ascii_strtod(second + 1, NULL) : NAN;
    if (!isfinite(high) || !isfinite(low) || !operation->write_count)
        return;
    operation->kind = OP_MOVE;
    operation->modifiers = 0;
    operation->result = operation->writes[0].first;
    operation->argument_count = 1;
    operation->arguments[0] =
        (Argument){.kind = FROM_NUMBER, .number = half_bits(high) << 16 | half_bits(low)};
}

static const char *read_modifiers(Operation *operation, Token opcode)
{
    static GHashTable *index;
    const char *at = opcode.start + opcode.length;
    while (*at == '.') {
        Token modifier = {.start = at, .length = 1 + strcspn(at + 1, ". ")};
        const ModifierRow *row = row_named(&index, modifier_rows, sizeof *row, modifier);
        operation->modifiers |= row ? row->modifiers : MOD_UNKNOWN;
        at += modifier.length;
    }
    return at;
}

static bool is_worked_out(const Operation *operation)
{
    if (operation->modifiers & MOD_UNKNOWN)
        return false;
    for (unsigned i = 0; i < operation->argument_count; i++)
        if (operation->arguments[i].kind == FROM_NOWHERE)
            return false;
    bool has_64_bit_form =
        operation->kind == OP_SHIFT || operation->kind == OP_ADD || operation->kind == OP_MOVE;
    return has_64_bit_form || !(operation->modifiers & MOD_64);
}

static void decode(Operation *operation, const char *text)
{
    static GHashTable *index;
    *operation = (Operation){.text = text,
                             .guard = {.slot = SLOT_TRUE},
                             .result = SLOT_ZERO,
                             .result_predicates = {SLOT_TRUE, SLOT_TRUE}};
    if (*text == '@')
        operation->guard = read_argument(text + 1);
    Token opcode = scan_opcode(text);
    const KindRow *row = row_named(&index, kinds, sizeof *row, opcode);
    const Term *term = glossary_find(&sass_opcodes, NULL, opcode);
    bool is_understood = read_ranges(operation);
    if (row)
        operation->kind = row->kind;
    else if (!term || !is_understood || term->class == CLASS_TENSOR || term->class == CLASS_TEXTURE)
        operation->kind = OP_PER_THREAD;
    if (row || (term && term->class >= CLASS_GLOBAL))
        read_operands(operation, read_modifiers(operation, opcode));
    if (token_is(opcode, "HFMA2"))
        read_half_constant(operation);
    if (operation->kind >= OP_COMPARE && !is_worked_out(operation))
        operation->kind = OP_OTHER;
}

Operation *decode_kernel(const Kernel *kernel)
{
    Operation *operations = g_new(Operation, kernel->length + 1);
    for (uint32_t i = 0; i < kernel->length; i++)
        decode(&operations[i], kernel_instruction(kernel, i)->text);
    return operations;
}
