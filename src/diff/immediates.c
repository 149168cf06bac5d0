#include "diff/immediates.h"

#include "analysis/operands.h"
#include "base/words.h"
#include "diff/identity.h"

#include <string.h>

/* How far the scheduler is taken to move a MOV from its use. */
enum { MOV_DISTANCE = 96 };

const char *last_immediate(const char *text)
{
    const char *note = strstr(text, " (*\"");
    const char *space = memrchr(text, ' ', note ? (size_t)(note - text) : strlen(text));
    const char *number = space ? space + 1 + (space[1] == '-') : NULL;
    return number && g_ascii_isdigit(*number) ? number : NULL;
}

static bool moves_constant(const Kernel *kernel, uint32_t index, uint64_t *value)
{
    const char *text = kernel_instruction(kernel, index)->text;
    const char *number = opcode_in(text, "MOV UMOV") ? last_immediate(text) : NULL;
    *value = number ? g_ascii_strtoull(number, NULL, 16) : 0;
    return number != NULL;
}

/* Marks the MOV of an address that is nearest to `index`, looking one way. */
static bool mark_address(const Kernel *kernel, uint8_t *kinds, uint32_t index, int step,
                         uint64_t address)
{
    for (int64_t at = (int64_t)index + step, left = MOV_DISTANCE;
         at >= 0 && at < kernel->length && left--; at += step) {
        uint64_t value;
        if (moves_constant(kernel, (uint32_t)at, &value) && value == address) {
            kinds[at] = IMMEDIATE_CODE_ADDRESS;
            return true;
        }
    }
    return false;
}

static int find_writer(const Kernel *kernel, uint32_t reader, const RegisterUse *wanted)
{
    for (uint32_t at = reader; at-- > 0 && reader - at <= MOV_DISTANCE;) {
        Operands operands;
        operands_read(kernel_instruction(kernel, at)->text, &operands);
        for (const RegisterUse *use = operands.uses; use < operands.uses + operands.count; use++)
            if ((use->is_written || !operands.is_understood) && use->bank == wanted->bank &&
                wanted->number - use->number < use->width)
                return (int)at;
    }
    return NO_INSTRUCTION;
}

/* A call of printf or the like goes through a register too, but one from the address table. */
bool is_indirect_call(const Kernel *kernel, uint32_t index)
{
    Token opcode = scan_opcode(kernel_instruction(kernel, index)->text);
    if (!token_is(opcode, "CALL"))
        return token_is(opcode, "PRET");
    Operands operands;
    operands_read(opcode.start, &operands);
    if (!operands.count)
        return false;
    int at = find_writer(kernel, index, &operands.uses[0]);
    return at == NO_INSTRUCTION || !has_modifier(opcode.start, ".ABS") ||
           !strstr(kernel_instruction(kernel, (uint32_t)at)->text, "c[0x4][");
}

static void mark_slot(const Kernel *kernel, uint8_t *kinds, uint32_t index)
{
    const char *text = kernel_instruction(kernel, index)->text;
    Operands operands;
    operands_read(text, &operands);
    const RegisterUse *offset = operands.count ? &operands.uses[operands.count - 1] : NULL;
    if (!offset || offset->token.start[-1] != '[' ||
        offset->token.start[offset->token.length] != ']')
        return;
    int at = find_writer(kernel, index, offset);
    uint64_t value;
    if (at != NO_INSTRUCTION && moves_constant(kernel, (uint32_t)at, &value) &&
        address_slot(kernel->module->cubin, value)) {
        kinds[at] = IMMEDIATE_SLOT;
        kinds[index] = IMMEDIATE_SLOT_USE;
    }
}

static bool calls_assert(const Kernel *kernel, const Instruction *call)
{
    const Ptx *ptx = kernel->module->ptx;
    uint32_t statement = ptx_line(ptx, call->ptx_line)->statement;
    for (uint32_t line = statement; line && ptx_line(ptx, line)->statement == statement; line++)
        if (ptx_line_mentions(ptx, line, "__assertfail"))
            return true;
    return false;
}

/* ptxas also loads small integers as the half-precision numbers that have the same bits. */
static bool loads_integer(const char *text, uint32_t value)
{
    const char *number = last_immediate(text);
    if (number &&
        (after_prefix(text, "MOV R8, 0x") || after_prefix(text, "IMAD.MOV.U32 R8, RZ, RZ, 0x")))
        return g_ascii_strtoull(number, NULL, 16) == value;
    uint64_t exponent = value >> 10 & 31, fraction = value & 1023;
    double half = (double)(exponent ? (fraction + 1024) << (exponent - 1) : fraction) / (1 << 24);
    return number && after_prefix(text, "HFMA2") && strstr(text, " R8, -RZ, RZ, 0, ") &&
           g_ascii_strtod(number, NULL) == half;
}

/* The line is the third argument, which is passed in R8. */
static void mark_assert_line(const Kernel *kernel, const Sources *sources, uint8_t *kinds,
                             uint32_t call)
{
    int at = find_writer(kernel, call, &(RegisterUse){.bank = BANK_R, .number = 8});
    for (FrameId id = kernel_instruction(kernel, call)->frame; id && at != NO_INSTRUCTION;
         id = sources_frame(sources, id)->caller)
        if (loads_integer(kernel_instruction(kernel, (uint32_t)at)->text,
                          sources_frame(sources, id)->line))
            kinds[at] = IMMEDIATE_ASSERT_LINE;
}

uint8_t *immediates_classify(const Kernel *kernel, const Sources *sources)
{
    uint8_t *kinds = g_new0(uint8_t, kernel->length + 1);
    for (uint32_t i = 0; i < kernel->length; i++) {
        const Instruction *instruction = kernel_instruction(kernel, i);
        Token opcode = scan_opcode(instruction->text);
        if (token_is(opcode, "CALL") && i + 1 < kernel->instructions->len) {
            mark_address(kernel, kinds, i, -1, kernel_instruction(kernel, i + 1)->address);
            if (calls_assert(kernel, instruction))
                mark_assert_line(kernel, sources, kinds, i);
        } else if (token_is(opcode, "LEPC")) {
            if (!mark_address(kernel, kinds, i, 1, instruction->address))
                mark_address(kernel, kinds, i, -1, instruction->address);
        } else if (token_in(opcode, "BRX BRXU")) {
            kinds[i] = last_immediate(instruction->text) ? IMMEDIATE_CODE_ADDRESS : IMMEDIATE_PLAIN;
        } else if (strstr(instruction->text, "c[0x4][")) {
            mark_slot(kernel, kinds, i);
        }
    }
    return kinds;
}
