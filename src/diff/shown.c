#include "diff/shown.h"

#include "base/words.h"
#include "listing/control.h"
#include "listing/names/names.h"

#include <string.h>

static bool pieces_differ(const Piece *a, const Piece *b, bool by_shape)
{
    return by_shape ? a->shape != b->shape : a->exact != b->exact;
}

/* Marks piece by piece where both have as many, else all between the common ends. */
static bool pick_out(const GArray *ours, const GArray *theirs, bool by_shape, const char *text,
                     bool *marks)
{
    const Piece *a = (const Piece *)ours->data, *b = (const Piece *)theirs->data;
    unsigned head = 0, tail = 0, shorter = MIN(ours->len, theirs->len);
    while (head < shorter && !pieces_differ(&a[head], &b[head], by_shape))
        head++;
    while (head + tail < shorter &&
           !pieces_differ(&a[ours->len - 1 - tail], &b[theirs->len - 1 - tail], by_shape))
        tail++;
    for (unsigned i = head; i < ours->len - tail; i++)
        if (ours->len != theirs->len || pieces_differ(&a[i], &b[i], by_shape))
            marks[a[i].token.start - text] = true;
    return head < MAX(ours->len, theirs->len);
}

/* Marks the first byte of each token that differs: the registers only if nothing else does. */
static bool *differing_tokens(const Sheet *sheet, const DiffRow *row, int side)
{
    const char *text = side_line(sheet->sides[side], row->lines[side])->text;
    bool *marks = g_new0(bool, strlen(text) + 1);
    if (row->kind != ROW_CHANGED && row->kind != ROW_REGISTERS)
        return marks;
    g_autoptr(GArray) ours = side_pieces(sheet->sides[side], row->lines[side]);
    g_autoptr(GArray) theirs = side_pieces(sheet->sides[!side], row->lines[!side]);
    if (pick_out(ours, theirs, true, text, marks))
        return marks;
    for (unsigned i = 0; row->kind == ROW_CHANGED && i < ours->len; i++) {
        const Piece *piece = &g_array_index(ours, Piece, i);
        marks[piece->token.start - text] = piece->target != NO_INSTRUCTION;
    }
    pick_out(ours, theirs, false, text, marks);
    return marks;
}

static void append(GString *text, GByteArray *marks, const char *more, bool is_marked)
{
    g_autofree char *spaced = replace_all(more, "\t", "    ");
    g_autofree char *safe = printable(spaced);
    size_t start = text->len;
    g_byte_array_set_size(marks, (unsigned)g_string_append(text, safe)->len + 1);
    memset(marks->data + start, is_marked, marks->len - start);
}

ShownLine sheet_show(const Sheet *sheet, const DiffRow *row, int side)
{
    const Side *own = sheet->sides[side];
    const Line *line = side_line(own, row->lines[side]);
    g_autofree bool *differs = differing_tokens(sheet, row, side);
    GString *text = g_string_new("");
    GByteArray *marks = g_byte_array_new();
    append(text, marks, "", false);
    Scanner scanner = {.at = line->text};
    for (Token token; scan_token(&scanner, &token);) {
        g_autofree char *word = g_strndup(token.start, token.length);
        g_autoptr(GString) readable = g_string_new("");
        bool is_code = own->form != FORM_SOURCE;
        append_readable(readable, word, (Readability){is_code, is_code});
        if (!is_code || !g_ascii_isspace(*word))
            append(text, marks, readable->str, differs[token.start - line->text]);
        else if (!g_str_has_suffix(text->str, " "))
            append(text, marks, " ", false);
    }
    /* Where nothing else changed, the text alone would show two equal lines. */
    if (own->form == FORM_SASS && row->kind < ROW_MOVED && row->kind >= sheet->least_change &&
        !row_has_same_control(sheet, row)) {
        g_autofree char *control = control_describe(
            control_decode(kernel_encoding(own->kernel, (uint32_t)row->lines[side])));
        append(text, marks, "  // ", false);
        append(text, marks, control, true);
    }

    ShownLine shown = {"", g_string_free(text, FALSE), (bool *)g_byte_array_free(marks, FALSE)};
    if (own->form == FORM_SASS || line->number)
        g_snprintf(shown.number, sizeof shown.number, own->form == FORM_SASS ? "%04x" : "%u",
                   line->number);
    return shown;
}

void shown_line_clear(ShownLine *line)
{
    g_free(line->text);
    g_free(line->marks);
}
