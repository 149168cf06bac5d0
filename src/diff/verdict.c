#include "diff/verdict.h"

#include "analysis/analysis.h"
#include "analysis/metric_table.h"
#include "base/words.h"
#include "diff/changes.h"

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

/* For SASS whose rows all line up: whether one renaming of registers, the same throughout and
 * one-to-one, turns the old side into the new. If not, `row` is the first that contradicts it. */
static bool is_consistent_renaming(const Sheet *sheet, unsigned *row)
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

static void compare_surroundings(KernelDiff *diff)
{
    const Kernel *before = diff->kernels[OLD], *after = diff->kernels[NEW];
    /* Built code records less than a compiler reports; its instructions show the rest. */
    for (Metric metric = 0; metric < ALL_METRICS; metric++) {
        const MetricInfo *info = metric_info(metric);
        if (!info->reason)
            continue;
        Resource i = info->resource;
        bool are_alike = before->bounds[i] == after->bounds[i] &&
                         MIN(before->resources[i], after->resources[i]) != UNKNOWN_AMOUNT;
        if (are_alike && before->resources[i] != after->resources[i])
            words_add_once(diff->reasons, info->reason);
    }

    for (FootprintPart part = 0; part < FOOTPRINT_PART_COUNT; part++)
        if (footprints_differ(&diff->footprints[OLD], &diff->footprints[NEW], part))
            words_add_once(diff->reasons, footprint_part_name(part));
}

/* For code whose every row lines up. Returns whether any register differs. */
static bool compare_bits(KernelDiff *diff, const Sheet *sheet)
{
    bool renames = false;
    FOR_EACH_VALUE(const DiffRow, row, sheet->rows) {
        renames |= row->kind == ROW_REGISTERS;
        if (side_line(sheet->sides[OLD], row->lines[OLD])->places !=
            side_line(sheet->sides[NEW], row->lines[NEW])->places)
            words_add_once(diff->reasons, "branch targets");
        if (!row_has_same_control(sheet, row))
            words_add_once(diff->reasons, "control bits (stalls, barriers or reuse)");
        else if (row->kind == ROW_ENCODING)
            words_add_once(diff->reasons, "bits that nvdisasm does not print");
    }
    unsigned culprit;
    if (renames && !operands_are_known(diff->kernels[NEW])) {
        words_add(diff->reasons, "registers");
    } else if (renames && !is_consistent_renaming(sheet, &culprit)) {
        const Line *line = side_line(sheet->sides[NEW], sheet_row(sheet, culprit)->lines[NEW]);
        words_add_printf(diff->reasons, "registers, by no one renaming (see %04x)", line->number);
    }
    return renames;
}

void kernel_diff_judge(KernelDiff *diff)
{
    if (diff->reasons)
        return;
    diff->reasons = words_new();
    const Sheet *sheet = kernel_diff_sheet(diff, FORM_SASS);
    FOR_EACH_VALUE(const DiffRow, row, sheet->rows) {
        diff->added += row->kind == ROW_ADDED || row->kind == ROW_CHANGED;
        diff->removed += row->kind == ROW_REMOVED || row->kind == ROW_CHANGED;
        diff->moved += row->kind == ROW_MOVED && row->lines[NEW] != UNMATCHED;
    }
    diff->opcodes = changes_count_opcodes(sheet);
    for (int side = OLD; side <= NEW; side++)
        diff->footprints[side] = footprint_of(sheet->sides[side]);
    if (!diff->kernels[OLD] || !diff->kernels[NEW]) {
        diff->verdict = diff->kernels[NEW] ? VERDICT_ADDED : VERDICT_REMOVED;
        return;
    }

    bool lines_up = diff->added + diff->removed + diff->moved == 0;
    bool renames = lines_up && compare_bits(diff, sheet);
    if (!lines_up)
        changes_describe(diff, sheet);
    compare_surroundings(diff);
    if (!diff->kernels[OLD]->length || !diff->kernels[NEW]->length)
        words_add(diff->reasons, "there is no SASS to compare");
    else if (diff->listings[OLD]->lacks_cubin || diff->listings[NEW]->lacks_cubin)
        words_add(diff->reasons, "what cannot be known without the cubin");
    if (!lines_up || diff->reasons->len)
        diff->verdict = VERDICT_CHANGED;
    else
        diff->verdict = renames ? VERDICT_RENAMED_REGISTERS : VERDICT_IDENTICAL;
}

const char *verdict_name(Verdict verdict)
{
    return WORDS("identical", "renamed-registers", "changed", "added", "removed")[verdict];
}
