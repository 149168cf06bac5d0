#include "diff/verdict.h"

#include "base/words.h"
#include "diff/renaming.h"

#include <stdlib.h>
#include <string.h>

static void count_rows(KernelDiff *diff, const Sheet *sheet)
{
    for (unsigned i = 0; i < sheet->rows->len; i++) {
        const DiffRow *row = sheet_row(sheet, i);
        diff->added += row->kind == ROW_ADDED || row->kind == ROW_CHANGED;
        diff->removed += row->kind == ROW_REMOVED || row->kind == ROW_CHANGED;
        diff->moved += row->kind == ROW_MOVED && row->lines[NEW] != UNMATCHED;
    }
}

static void opcode_change_clear(void *change)
{
    g_free(((OpcodeChange *)change)->opcode);
}

static int largest_first(const void *left, const void *right)
{
    const OpcodeChange *a = left, *b = right;
    return abs(a->change) != abs(b->change) ? abs(b->change) - abs(a->change)
                                            : strcmp(a->opcode, b->opcode);
}

static void add_opcode(GArray *opcodes, const char *text, int amount)
{
    Token opcode = scan_opcode(text);
    for (unsigned i = 0; i < opcodes->len; i++) {
        OpcodeChange *known = &g_array_index(opcodes, OpcodeChange, i);
        if (token_is(opcode, known->opcode)) {
            known->change += amount;
            return;
        }
    }
    OpcodeChange change = {g_strndup(opcode.start, opcode.length), amount};
    g_array_append_val(opcodes, change);
}

static void count_opcodes(KernelDiff *diff, const Sheet *sheet)
{
    GArray *opcodes = diff->opcodes = g_array_new(FALSE, FALSE, sizeof(OpcodeChange));
    g_array_set_clear_func(opcodes, opcode_change_clear);
    for (unsigned i = 0; i < sheet->rows->len; i++) {
        const DiffRow *row = sheet_row(sheet, i);
        int side = row->kind == ROW_ADDED ? NEW : OLD;
        if (row->kind >= ROW_REMOVED)
            add_opcode(opcodes, side_line(sheet->sides[side], row->lines[side])->text,
                       side == NEW ? 1 : -1);
    }
    g_array_sort(opcodes, largest_first);
    while (opcodes->len && g_array_index(opcodes, OpcodeChange, opcodes->len - 1).change == 0)
        g_array_set_size(opcodes, opcodes->len - 1);
}

static void compare_surroundings(KernelDiff *diff)
{
    static const char *const names[RESOURCE_COUNT] = {"register count", "shared memory size",
                                                      "stack size", "spills", "spills"};
    const int *before = diff->kernels[OLD]->resources, *after = diff->kernels[NEW]->resources;
    /* Built code does not record its spills; its instructions show them all the same. */
    for (int i = 0; i < RESOURCE_COUNT; i++)
        if (before[i] != after[i] && before[i] != UNKNOWN_AMOUNT && after[i] != UNKNOWN_AMOUNT)
            words_add_once(diff->reasons, names[i]);

    const Footprint *old_print = &diff->footprints[OLD], *new_print = &diff->footprints[NEW];
    if (old_print->data != new_print->data)
        words_add(diff->reasons, "constant data");
    if (old_print->callees != new_print->callees)
        words_add(diff->reasons, "a function that it calls");
    if (old_print->launch != new_print->launch)
        words_add(diff->reasons, "launch bounds");
}

/* For code whose every row lines up. Returns whether any register differs. */
static bool compare_bits(KernelDiff *diff, const Sheet *sheet)
{
    bool renames = false;
    for (unsigned i = 0; i < sheet->rows->len; i++) {
        const DiffRow *row = sheet_row(sheet, i);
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
    if (renames && !is_consistent_renaming(sheet, &culprit)) {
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
    count_rows(diff, sheet);
    count_opcodes(diff, sheet);
    for (int side = OLD; side <= NEW; side++)
        diff->footprints[side] = footprint_of(sheet->sides[side]);
    if (!diff->kernels[OLD] || !diff->kernels[NEW]) {
        diff->verdict = diff->kernels[NEW] ? VERDICT_ADDED : VERDICT_REMOVED;
        return;
    }

    bool lines_up = diff->added + diff->removed + diff->moved == 0;
    bool renames = lines_up && compare_bits(diff, sheet);
    compare_surroundings(diff);
    if (!diff->kernels[OLD]->length || !diff->kernels[NEW]->length)
        words_add(diff->reasons, "there is no SASS to compare");
    else if (diff->listings[OLD]->lacks_cubin || diff->listings[NEW]->lacks_cubin)
        words_add(diff->reasons, "what cannot be known without the cubin");
    diff->verdict = !lines_up || diff->reasons->len ? VERDICT_CHANGED
                    : renames                       ? VERDICT_RENAMED_REGISTERS
                                                    : VERDICT_IDENTICAL;
}

const char *verdict_name(Verdict verdict)
{
    return WORDS("identical", "renamed-registers", "changed", "added", "removed")[verdict];
}
