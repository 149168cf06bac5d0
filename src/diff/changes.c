#include "diff/changes.h"

#include "analysis/attributes.h"
#include "analysis/mix.h"
#include "base/words.h"
#include "listing/names/names.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_REPLACEMENTS = 3 };

/* What to count an instruction as, beginning with its opcode; NULL to leave it out. */
typedef char *(*KeyMaker)(const char *text);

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

static OpcodeChange *find_count(const GArray *counts, Token key)
{
    FOR_EACH_VALUE(OpcodeChange, count, counts)
        if (token_is(key, count->opcode))
            return count;
    return NULL;
}

static OpcodeChange *count_of(GArray *counts, const char *key)
{
    Token token = {.start = key, .length = strlen(key)};
    if (!find_count(counts, token))
        g_array_append_vals(counts, &(OpcodeChange){.opcode = g_strdup(key)}, 1);
    return find_count(counts, token);
}

static GArray *count_changes(const Sheet *sheet, KeyMaker make_key)
{
    GArray *counts = g_array_new(FALSE, FALSE, sizeof(OpcodeChange));
    g_array_set_clear_func(counts, opcode_change_clear);
    FOR_EACH_VALUE(const DiffRow, row, sheet->rows) {
        for (int side = OLD; side <= NEW && row->kind >= ROW_CHANGED; side++) {
            if (row->lines[side] == UNMATCHED)
                continue;
            g_autofree char *key = make_key(side_line(sheet->sides[side], row->lines[side])->text);
            if (key)
                count_of(counts, key)->change += side == NEW ? 1 : -1;
        }
    }
    g_array_sort(counts, largest_first);
    while (counts->len && g_array_index(counts, OpcodeChange, counts->len - 1).change == 0)
        g_array_set_size(counts, counts->len - 1);
    return counts;
}

static char *opcode_key(const char *text)
{
    Token opcode = scan_opcode(text);
    return g_strndup(opcode.start, opcode.length);
}

static bool accesses_data(const char *text)
{
    OpcodeClass class = class_of(text);
    return class >= CLASS_GLOBAL && class != CLASS_CONSTANT;
}

/* "LDG 128" */
static char *width_key(const char *text)
{
    Token opcode = scan_opcode(text);
    if (!accesses_data(text))
        return NULL;
    return g_strdup_printf("%.*s %u", (int)opcode.length, opcode.start, access_bytes(text) * 8);
}

/* "LDG.E.CONSTANT" */
static char *mnemonic_key(const char *text)
{
    const char *opcode = scan_opcode(text).start;
    return g_strndup(opcode, strcspn(opcode, " "));
}

/* The same without the width of an access. */
static char *modifier_key(const char *text)
{
    if (!accesses_data(text))
        return mnemonic_key(text);
    Token opcode = scan_opcode(text);
    GString *key = g_string_new_len(opcode.start, (gssize)opcode.length);
    Scanner scanner = scan_after(opcode);
    for (Token token; scan_token(&scanner, &token) && token.kind == TOKEN_MODIFIER;) {
        g_autofree char *alone = g_strdup_printf("LD%.*s", (int)token.length, token.start);
        if (access_bytes(alone) == access_bytes("LD"))
            g_string_append_len(key, token.start, (gssize)token.length);
    }
    return g_string_free(key, FALSE);
}

GArray *changes_count_opcodes(const Sheet *sheet)
{
    return count_changes(sheet, opcode_key);
}

/* The key with the same opcode as `lost` that gained most, or NULL. */
static const char *find_replacement(const GArray *counts, const OpcodeChange *lost)
{
    g_autofree char *opcode = opcode_key(lost->opcode);
    FOR_EACH_VALUE(const OpcodeChange, other, counts)
        if (lost->change < 0 && other->change > 0 && opcode_in(other->opcode, opcode))
            return other->opcode;
    return NULL;
}

/* Where arithmetic was added or removed, its forms come and go without replacing each other. */
static void describe_replacements(KernelDiff *diff, const Sheet *sheet, const char *subject,
                                  KeyMaker make_key)
{
    g_autoptr(GArray) counts = count_changes(sheet, make_key);
    g_autoptr(GPtrArray) items = words_new();
    FOR_EACH_VALUE(const OpcodeChange, lost, counts) {
        const char *gained = find_replacement(counts, lost);
        if (gained && make_key == width_key)
            words_add_printf(items, "%s ->%s bits", lost->opcode, strchr(gained, ' '));
        else if (gained &&
                 (accesses_data(gained) || !find_count(diff->opcodes, scan_opcode(lost->opcode))))
            words_add_printf(items, "%s -> %s", lost->opcode, gained);
    }
    g_autofree char *list = names_join(items, MOST_REPLACEMENTS);
    if (items->len)
        words_add_printf(diff->reasons, "%s (%s)", subject, list);
}

static const char *name_operand(const Side *side, const char *text, const Piece *piece)
{
    Token token = piece->token;
    unsigned ordinal, within;
    if (piece->target != NO_INSTRUCTION)
        return "branch targets";
    if (piece->is_address)
        return "the variables or functions that it names";
    if (text_follows(text, token.start, "c[0x0]["))
        return kernel_parameter_at(side->kernel, (uint32_t)strtoul(token.start, NULL, 16), &ordinal,
                                   &within)
                   ? "parameter offsets"
                   : "the launch values that it reads";
    if (token.kind != TOKEN_NUMBER)
        return "operands";
    return token.start[token.length] == ']' ? "address offsets" : "immediates";
}

/* The pieces of an instruction that follow its opcode and modifiers, without .reuse. */
static GArray *operands_of(const Side *side, int32_t index)
{
    g_autoptr(GArray) pieces = side_pieces(side, index);
    GArray *operands = g_array_new(FALSE, FALSE, sizeof(Piece));
    const char *opcode = scan_opcode(side_line(side, index)->text).start;
    const char *end = strchrnul(opcode, ' ');
    FOR_EACH_VALUE(const Piece, piece, pieces)
        if (piece->token.start < opcode || piece->token.start >= end)
            g_array_append_vals(operands, piece, 1);
    return operands;
}

static void describe_operands(KernelDiff *diff, const Sheet *sheet, int32_t old_index,
                              int32_t new_index)
{
    const Line *old_line = side_line(sheet->sides[OLD], old_index);
    const Line *new_line = side_line(sheet->sides[NEW], new_index);
    if (old_line->shape == new_line->shape)
        return;
    g_autoptr(GArray) before = operands_of(sheet->sides[OLD], old_index);
    g_autoptr(GArray) after = operands_of(sheet->sides[NEW], new_index);
    if (before->len != after->len) {
        words_add_once(diff->reasons, "operands");
        return;
    }
    for (unsigned i = 0; i < after->len; i++) {
        const Piece *piece = &g_array_index(after, Piece, i);
        if (piece->shape != g_array_index(before, Piece, i).shape)
            words_add_once(diff->reasons, name_operand(sheet->sides[NEW], new_line->text, piece));
    }
}

/* Two operands that trade places look like two instructions that moved, so where the opcodes are
 * in the same order, instructions are compared by position. */
static void describe_same_opcodes(KernelDiff *diff, const Sheet *sheet)
{
    const Side *before = sheet->sides[OLD], *after = sheet->sides[NEW];
    bool is_in_order = before->lines->len == after->lines->len;
    for (int32_t i = 0; is_in_order && i < (int32_t)after->lines->len; i++)
        is_in_order = side_line(before, i)->opcode == side_line(after, i)->opcode;
    if (is_in_order) {
        for (int32_t i = 0; i < (int32_t)after->lines->len; i++)
            describe_operands(diff, sheet, i, i);
        if (!diff->reasons->len)
            words_add(diff->reasons, diff->moved ? "instruction order" : "branch targets");
        return;
    }
    FOR_EACH_VALUE(const DiffRow, row, sheet->rows) {
        if (row->kind == ROW_CHANGED)
            describe_operands(diff, sheet, row->lines[OLD], row->lines[NEW]);
        else if (row->kind == ROW_ADDED && !diff->reasons->len)
            words_add(diff->reasons, "operands");
    }
    words_add(diff->reasons, "instruction order");
}

void changes_describe(KernelDiff *diff, const Sheet *sheet)
{
    describe_replacements(diff, sheet, "access width", width_key);
    /* A width that has been named is not named again as a modifier. */
    describe_replacements(diff, sheet, "modifiers",
                          diff->reasons->len ? modifier_key : mnemonic_key);
    if (!diff->opcodes->len)
        describe_same_opcodes(diff, sheet);
}
