#include "diff/rows.h"

/* How far ahead to look for a line's replacement within a stretch of changes. */
enum { PAIRING_DISTANCE = 6 };

static const Line *line_of(const Sheet *sheet, int side, int32_t index)
{
    return side_line(sheet->sides[side], index);
}

static int32_t line_count(const Sheet *sheet, int side)
{
    return (int32_t)sheet->sides[side]->lines->len;
}

static Encoding encoding_of(const Sheet *sheet, const DiffRow *row, int side)
{
    return kernel_encoding(sheet->sides[side]->kernel, (uint32_t)row->lines[side]);
}

bool row_has_same_control(const Sheet *sheet, const DiffRow *row)
{
    return encoding_control(encoding_of(sheet, row, OLD)) ==
           encoding_control(encoding_of(sheet, row, NEW));
}

/* Wherever the bits do not hold an address. */
static bool row_has_same_encoding(const Sheet *sheet, const DiffRow *row)
{
    if (line_of(sheet, OLD, row->lines[OLD])->holds_address)
        return row_has_same_control(sheet, row);
    Encoding before = encoding_of(sheet, row, OLD), after = encoding_of(sheet, row, NEW);
    return before.low == after.low && before.high == after.high;
}

static void add_row(Sheet *sheet, int32_t old_line, int32_t new_line, RowKind kind)
{
    DiffRow row = {{old_line, new_line}, kind};
    if (kind == ROW_SAME &&
        line_of(sheet, OLD, old_line)->exact != line_of(sheet, NEW, new_line)->exact)
        row.kind = ROW_REGISTERS;
    else if (kind == ROW_SAME && sheet->sides[OLD]->form == FORM_SASS &&
             !row_has_same_encoding(sheet, &row))
        row.kind = ROW_ENCODING;
    for (int side = OLD; side <= NEW; side++)
        if (row.lines[side] != UNMATCHED)
            sheet->row_of[side][row.lines[side]] = sheet->rows->len;
    g_array_append_val(sheet->rows, row);
}

/* Of the lines that did not line up, as many of each shape as both sides have were moved. */
static void find_moved(const Sheet *sheet, const int32_t *matches, bool *moved[SIDE_COUNT])
{
    g_autofree bool *is_matched = g_new0(bool, line_count(sheet, NEW) + 1);
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_queue_free);
    for (int32_t i = 0; i < line_count(sheet, OLD); i++) {
        const uint64_t *shape = &line_of(sheet, OLD, i)->shape;
        if (matches[i] != UNMATCHED) {
            is_matched[matches[i]] = true;
            continue;
        }
        if (!g_hash_table_contains(waiting, shape))
            g_hash_table_insert(waiting, (void *)shape, g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(waiting, shape), GINT_TO_POINTER(i));
    }
    for (int32_t i = 0; i < line_count(sheet, NEW); i++) {
        GQueue *twins =
            is_matched[i] ? NULL : g_hash_table_lookup(waiting, &line_of(sheet, NEW, i)->shape);
        if (twins && twins->length)
            moved[NEW][i] = moved[OLD][GPOINTER_TO_INT(g_queue_pop_head(twins))] = true;
    }
}

static void add_lone(Sheet *sheet, int side, int32_t line, bool *moved[SIDE_COUNT])
{
    if (side == OLD)
        add_row(sheet, line, UNMATCHED, moved[OLD][line] ? ROW_MOVED : ROW_REMOVED);
    else
        add_row(sheet, UNMATCHED, line, moved[NEW][line] ? ROW_MOVED : ROW_ADDED);
}

/* Lines that did not line up: one that has a counterpart with its opcode was changed. */
static void add_stretch(Sheet *sheet, int32_t next[SIDE_COUNT], const int32_t end[SIDE_COUNT],
                        bool *moved[SIDE_COUNT])
{
    for (; next[OLD] < end[OLD]; next[OLD]++) {
        int32_t partner = next[NEW], limit = MIN(end[NEW], next[NEW] + PAIRING_DISTANCE);
        uint32_t opcode = line_of(sheet, OLD, next[OLD])->opcode;
        while (partner < limit &&
               (moved[NEW][partner] || line_of(sheet, NEW, partner)->opcode != opcode))
            partner++;
        if (moved[OLD][next[OLD]] || partner == limit) {
            add_lone(sheet, OLD, next[OLD], moved);
            continue;
        }
        while (next[NEW] < partner)
            add_lone(sheet, NEW, next[NEW]++, moved);
        add_row(sheet, next[OLD], next[NEW]++, ROW_CHANGED);
    }
    while (next[NEW] < end[NEW])
        add_lone(sheet, NEW, next[NEW]++, moved);
}

/* A branch still goes to the same place if no row that lined up lies between its two targets. */
static void check_branches(Sheet *sheet)
{
    g_autofree unsigned *pairs_before = g_new0(unsigned, sheet->rows->len + 2);
    for (unsigned i = 0; i < sheet->rows->len; i++)
        pairs_before[i + 1] = pairs_before[i] + (sheet_row(sheet, i)->kind < ROW_MOVED);
    FOR_EACH_VALUE(DiffRow, row, sheet->rows) {
        unsigned ranks[SIDE_COUNT] = {0};
        for (int side = OLD; side <= NEW && row->kind < ROW_MOVED; side++) {
            int32_t target = line_of(sheet, side, row->lines[side])->target;
            if (target != NO_INSTRUCTION)
                ranks[side] =
                    pairs_before[target < line_count(sheet, side) ? sheet->row_of[side][target]
                                                                  : sheet->rows->len];
        }
        if (ranks[OLD] != ranks[NEW])
            row->kind = ROW_CHANGED;
    }
}

static int32_t *match_shapes(const Sheet *sheet)
{
    g_autofree uint64_t *keys =
        g_new(uint64_t, line_count(sheet, OLD) + line_count(sheet, NEW) + 1);
    uint64_t *key = keys;
    for (int side = OLD; side <= NEW; side++)
        for (int32_t i = 0; i < line_count(sheet, side); i++)
            *key++ = line_of(sheet, side, i)->shape;
    return align_keys(keys, line_count(sheet, OLD), keys + line_count(sheet, OLD),
                      line_count(sheet, NEW));
}

Sheet *sheet_new(Side *old_side, Side *new_side)
{
    Sheet *sheet = g_new(Sheet, 1);
    *sheet = (Sheet){.sides = {old_side, new_side},
                     .rows = g_array_new(FALSE, FALSE, sizeof(DiffRow)),
                     .row_of = {g_new0(uint32_t, old_side->lines->len + 1),
                                g_new0(uint32_t, new_side->lines->len + 1)},
                     .least_change = ROW_REGISTERS};
    g_autofree int32_t *matches = match_shapes(sheet);
    g_autofree bool *flags = g_new0(bool, old_side->lines->len + new_side->lines->len + 1);
    bool *moved[SIDE_COUNT] = {flags, flags + old_side->lines->len};
    if (old_side->form != FORM_SOURCE)
        find_moved(sheet, matches, moved);

    int32_t next[SIDE_COUNT] = {0};
    for (int32_t i = 0; i < line_count(sheet, OLD); i++) {
        if (matches[i] == UNMATCHED)
            continue;
        add_stretch(sheet, next, (int32_t[]){i, matches[i]}, moved);
        add_row(sheet, next[OLD]++, next[NEW]++, ROW_SAME);
    }
    add_stretch(sheet, next, (int32_t[]){line_count(sheet, OLD), line_count(sheet, NEW)}, moved);
    check_branches(sheet);
    FOR_EACH_VALUE(const DiffRow, row, sheet->rows)
        if (row->kind >= ROW_MOVED)
            sheet->least_change = ROW_MOVED;
    return sheet;
}

void sheet_free(Sheet *sheet)
{
    if (!sheet)
        return;
    for (int side = OLD; side <= NEW; side++) {
        side_free(sheet->sides[side]);
        g_free(sheet->row_of[side]);
    }
    g_array_unref(sheet->rows);
    g_free(sheet);
}

bool *sheet_unfolded(const Sheet *sheet, unsigned context)
{
    unsigned count = sheet->rows->len, file_row = count;
    bool *shown = g_new0(bool, count + 1);
    bool is_source = sheet->sides[NEW]->form == FORM_SOURCE;
    for (unsigned i = 0; i < count; i++) {
        int32_t line = sheet_row(sheet, i)->lines[NEW];
        if (is_source && line != UNMATCHED && line_of(sheet, NEW, line)->number == 0)
            file_row = i;
        if (!sheet_row_is_change(sheet, i))
            continue;
        shown[file_row] = true;
        for (unsigned near = i - MIN(i, context); near < count && near <= i + context; near++)
            shown[near] = true;
    }
    return shown;
}

char row_sign(const DiffRow *row, int side)
{
    static const char *const signs[] = {
        [ROW_SAME] = "  ",    [ROW_REGISTERS] = "~~", [ROW_ENCODING] = "##", [ROW_MOVED] = "<>",
        [ROW_CHANGED] = "-+", [ROW_REMOVED] = "- ",   [ROW_ADDED] = " +"};
    return row->lines[side] == UNMATCHED ? ' ' : signs[row->kind][side];
}
