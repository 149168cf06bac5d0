#include "diff/immediates.h"

#include "analysis/operands.h"
#include "base/words.h"
#include "diff/identity.h"

#include <string.h>

/* How far the scheduler is taken to move a MOV from its use. */
enum { REACH = 96 };

const char *last_immediate(const char *text)
{
    const char *note = strstr(text, " (*\"");
    const char *number = g_strrstr_len(text, note ? note - text : -1, "0x");
    const char *end = number ? number + 2 + strspn(number + 2, "0123456789abcdef") : NULL;
    return number && (!*end || end == note) ? number : NULL;
}

static bool moves_constant(const Kernel *kernel, uint32_t index, uint64_t *value)
{
    const char *text = kernel_instruction(kernel, index)->text;
    Token opcode = scan_opcode(text);
    const char *number =
        token_is(opcode, "MOV") || token_is(opcode, "UMOV") ? last_immediate(text) : NULL;
    *value = number ? g_ascii_strtoull(number, NULL, 16) : 0;
    return number != NULL;
}

/* Marks the MOV of an address that is nearest to `index`, looking one way. */
static bool mark_address(const Kernel *kernel, uint8_t *kinds, uint32_t index, int step,
                         uint64_t address)
{
    for (int64_t at = (int64_t)index + step, left = REACH; at >= 0 && at < kernel->length && left--;
         at += step) {
        uint64_t value;
        if (moves_constant(kernel, (uint32_t)at, &value) && value == address) {
            kinds[at] = IMMEDIATE_CODE_ADDRESS;
            return true;
        }
    }
    return false;
}

static bool writes(const char *text, const RegisterUse *wanted)
{
    Operands operands;
    operands_read(text, &operands);
    for (unsigned i = 0; i < operands.count; i++) {
        const RegisterUse *use = &operands.uses[i];
        if ((use->is_written || !operands.is_understood) && use->bank == wanted->bank &&
            wanted->number - use->number < use->width)
            return true;
    }
    return false;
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
    for (uint32_t at = index; at-- > 0 && index - at <= REACH;) {
        uint64_t value;
        if (!writes(kernel_instruction(kernel, at)->text, offset))
            continue;
        if (moves_constant(kernel, at, &value) && address_slot(kernel->module->cubin, value)) {
            kinds[at] = IMMEDIATE_SLOT;
            kinds[index] = IMMEDIATE_SLOT_USE;
        }
        return;
    }
}

uint8_t *immediates_classify(const Kernel *kernel)
{
    uint8_t *kinds = g_new0(uint8_t, kernel->length + 1);
    for (uint32_t i = 0; i < kernel->length; i++) {
        const Instruction *instruction = kernel_instruction(kernel, i);
        Token opcode = scan_opcode(instruction->text);
        if (token_is(opcode, "CALL") && i + 1 < kernel->instructions->len) {
            mark_address(kernel, kinds, i, -1, kernel_instruction(kernel, i + 1)->address);
        } else if (token_is(opcode, "LEPC")) {
            if (!mark_address(kernel, kinds, i, 1, instruction->address))
                mark_address(kernel, kinds, i, -1, instruction->address);
        } else if (token_is(opcode, "BRX") || token_is(opcode, "BRXU")) {
            kinds[i] = last_immediate(instruction->text) ? IMMEDIATE_CODE_ADDRESS : IMMEDIATE_PLAIN;
        } else if (strstr(instruction->text, "c[0x4][")) {
            mark_slot(kernel, kinds, i);
        }
    }
    return kinds;
}
