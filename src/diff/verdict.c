#include "diff/verdict.h"

#include "analysis/analysis.h"
#include "analysis/metric_table.h"
#include "base/words.h"
#include "diff/changes.h"
#include "diff/renaming.h"

static void count_rows(KernelDiff *diff, const Sheet *sheet)
{
    FOR_EACH_VALUE(const DiffRow, row, sheet->rows) {
        diff->added += row->kind == ROW_ADDED || row->kind == ROW_CHANGED;
        diff->removed += row->kind == ROW_REMOVED || row->kind == ROW_CHANGED;
        diff->moved += row->kind == ROW_MOVED && row->lines[NEW] != UNMATCHED;
    }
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

    const Footprint *old_print = &diff->footprints[OLD], *new_print = &diff->footprints[NEW];
    for (FootprintPart part = 0; part < FOOTPRINT_PART_COUNT; part++)
        if (footprints_differ(old_print, new_print, part))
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
    count_rows(diff, sheet);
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
