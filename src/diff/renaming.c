#include "diff/renaming.h"

#include "analysis/operands.h"

#include <string.h>

typedef struct {
    /* 1 + the other side's number, or 0 */
    uint16_t partner[SIDE_COUNT][BANK_COUNT][BANK_SIZE];
} Renaming;

static bool bind(Renaming *renaming, Bank bank, unsigned from, unsigned to, unsigned width)
{
    for (unsigned i = 0; i < width && MAX(from, to) + i < BANK_SIZE; i++) {
        uint16_t *forth = &renaming->partner[OLD][bank][from + i];
        uint16_t *back = &renaming->partner[NEW][bank][to + i];
        if ((*forth && *forth != to + i + 1) || (*back && *back != from + i + 1))
            return false;
        *forth = (uint16_t)(to + i + 1);
        *back = (uint16_t)(from + i + 1);
    }
    return true;
}

static bool pin(Renaming *renaming, Bank bank, unsigned from)
{
    return bind(renaming, bank, from, from, BANK_SIZE);
}

/* Some instructions use registers without naming them. */
static bool pin_unnamed(Renaming *renaming, const char *text)
{
    bool follows_convention = opcode_in(text, "CALL RET") && has_modifier(text, ".ABS");
    if (follows_convention &&
        !(pin(renaming, BANK_R, 0) && pin(renaming, BANK_UR, 0) && pin(renaming, BANK_B, 0)))
        return false;
    bool uses_all_predicates = follows_convention || strstr(text, "PR,");
    return !uses_all_predicates || (pin(renaming, BANK_P, 0) && pin(renaming, BANK_UP, 0));
}

static bool bind_instruction(Renaming *renaming, const char *old_text, const char *new_text)
{
    Operands before, after;
    operands_read(old_text, &before);
    operands_read(new_text, &after);
    if (before.count != after.count || before.count == OPERAND_LIMIT)
        return false;
    for (unsigned i = 0; i < before.count; i++) {
        const RegisterUse *from = &before.uses[i], *to = &after.uses[i];
        if (from->bank != to->bank ||
            !bind(renaming, from->bank, from->number, to->number, from->width))
            return false;
        /* An operand of unknown width may reach any register above it. */
        if (!before.is_understood && from->bank <= BANK_UR &&
            !pin(renaming, from->bank, from->number))
            return false;
    }
    return pin_unnamed(renaming, old_text);
}

bool is_consistent_renaming(const Sheet *sheet, unsigned *row)
{
    Renaming renaming = {0};
    for (*row = 0; *row < sheet->rows->len; ++*row) {
        const DiffRow *pair = sheet_row(sheet, *row);
        if (!bind_instruction(&renaming, side_line(sheet->sides[OLD], pair->lines[OLD])->text,
                              side_line(sheet->sides[NEW], pair->lines[NEW])->text))
            return false;
    }
    return true;
}
