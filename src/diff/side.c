#include "diff/side.h"

#include "base/digest.h"
#include "base/path.h"
#include "base/words.h"
#include "diff/identity.h"
#include "diff/immediates.h"

#include <string.h>

enum { ANY_PLACE = 1 };

static void mask(Piece *piece, uint64_t stand_in)
{
    piece->shape = piece->exact = stand_in;
    piece->is_address = true;
}

static void mask_register(Piece *piece)
{
    size_t length = piece->token.length;
    while (length && g_ascii_isdigit(piece->token.start[length - 1]))
        length--;
    if (!after_prefix(piece->token.start, "SR_"))
        piece->shape = XXH3_64bits(piece->token.start, length);
}

static void mask_name(const Side *side, Piece *piece)
{
    Token token = piece->token;
    if (side->form == FORM_SASS)
        piece->target = kernel_find_label(side->kernel, token.start, token.length);
    if (piece->target != NO_INSTRUCTION || token.kind == TOKEN_LABEL) {
        mask(piece, ANY_PLACE);
        return;
    }
    g_autofree char *name = g_strndup(token.start, token.length);
    mask(piece, symbol_identity(side->listing, side->kernel, name));
}

static void mask_number(const Side *side, int32_t index, Piece *piece)
{
    const char *text = side_line(side, index)->text;
    ImmediateKind kind = side->immediates[index];
    if (kind != IMMEDIATE_PLAIN && piece->token.start != last_immediate(text))
        kind = IMMEDIATE_PLAIN;
    Token token = piece->token;
    bool is_slot_offset = text_follows(text, token.start, "c[0x4][") &&
                          token.start[token.length] == ']' &&
                          (token.kind == TOKEN_NUMBER || token.start[token.length - 1] == 'Z');
    if (kind == IMMEDIATE_PLAIN && !is_slot_offset)
        return;

    uint64_t value = g_ascii_strtoull(piece->token.start, NULL, 16);
    if (kind == IMMEDIATE_CODE_ADDRESS)
        piece->target = kernel_find_address(side->kernel, value);
    if (kind == IMMEDIATE_ASSERT_LINE || piece->target != NO_INSTRUCTION)
        mask(piece, ANY_PLACE);
    if (kind == IMMEDIATE_ASSERT_LINE || kind == IMMEDIATE_CODE_ADDRESS)
        return;
    uint64_t identity = slot_identity(side->listing, side->kernel, value);
    if (identity && strstr(text, ".128"))
        identity = hash_combine(identity, slot_identity(side->listing, side->kernel, value + 8));
    if (identity)
        mask(piece, identity);
}

static void mask_noise(const Side *side, int32_t index, Piece *piece, bool names_a_symbol)
{
    TokenKind kind = piece->token.kind;
    if (kind == TOKEN_REGISTER || kind == TOKEN_PREDICATE)
        mask_register(piece);
    if (side->form == FORM_SASS && (kind == TOKEN_NUMBER || kind == TOKEN_REGISTER))
        mask_number(side, index, piece);
    if (kind == TOKEN_LABEL || (kind == TOKEN_NAME && names_a_symbol))
        mask_name(side, piece);
}

static void side_split(const Side *side, int32_t index, GArray *pieces)
{
    g_array_set_size(pieces, 0);
    const Line *line = side_line(side, index);
    Scanner scanner = {.at = line->text, .in_operands = line->continues};
    bool has_noise = side->form == FORM_PTX || side->form == FORM_SASS;
    bool in_parentheses = false; /* where SASS has its symbols */
    for (Token token; scan_token(&scanner, &token);) {
        in_parentheses |= *token.start == '(';
        if (has_noise && (g_ascii_isspace(*token.start) || token.kind == TOKEN_COMMENT))
            continue;
        uint64_t hash =
            token.length == 1 ? (uint8_t)*token.start : XXH3_64bits(token.start, token.length);
        Piece piece = {.token = token, .shape = hash, .exact = hash, .target = NO_INSTRUCTION};
        if (side->form == FORM_SASS && token_is(token, ".reuse"))
            piece.shape = 0;
        else if (has_noise && token.kind != TOKEN_PLAIN)
            mask_noise(side, index, &piece, side->form == FORM_PTX || in_parentheses);
        g_array_append_val(pieces, piece);
    }
}

GArray *side_pieces(const Side *side, int32_t index)
{
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    side_split(side, index, pieces);
    for (unsigned i = pieces->len; i-- > 0;)
        if (!g_array_index(pieces, Piece, i).shape)
            g_array_remove_index(pieces, i);
    return pieces;
}

static void add_line(Side *side, Line added, GArray *pieces)
{
    added.target = NO_INSTRUCTION;
    g_array_append_val(side->lines, added);
    Line *line = &g_array_index(side->lines, Line, side->lines->len - 1);
    side_split(side, (int32_t)side->lines->len - 1, pieces);
    FOR_EACH_VALUE(const Piece, piece, pieces) {
        if (piece->shape)
            line->shape = hash_combine(line->shape, piece->shape);
        line->exact = hash_combine(line->exact, piece->exact);
        line->holds_address |= piece->is_address;
        if (piece->token.kind == TOKEN_OPCODE && !line->opcode)
            line->opcode = (uint32_t)piece->exact;
        if (piece->target == NO_INSTRUCTION)
            continue;
        line->places = hash_combine(line->places, (uint64_t)piece->target);
        if (line->target == NO_INSTRUCTION)
            line->target = piece->target;
    }
}

Side *side_new(Form form, const Listing *listing, const Kernel *kernel)
{
    Side *side = g_new(Side, 1);
    *side = (Side){.form = form,
                   .listing = listing,
                   .kernel = kernel,
                   .lines = g_array_new(FALSE, FALSE, sizeof(Line))};
    if (!kernel || form == FORM_SOURCE)
        return side;
    if (form == FORM_SASS)
        side->immediates = immediates_classify(kernel, listing->sources);
    const FormType *type = listing_form(listing, form);
    g_autoptr(GArray) indices = type->indices(kernel, form);
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    for (unsigned i = 0; i < indices->len; i++) {
        FormLine own = type->line(kernel, form, g_array_index(indices, uint32_t, i));
        Line line = {.text = own.text + strspn(own.text, " \t"),
                     .number = own.number,
                     .frame = own.frame,
                     .continues = own.continues};
        add_line(side, line, pieces);
    }
    return side;
}

void side_add_file(Side *side, const SourceFile *file)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    add_line(side, (Line){.text = path_name(file->path)}, pieces);
    for (unsigned number = 1; number <= text_line_count(file->text); number++)
        add_line(side, (Line){.text = text_line(file->text, number), .number = number}, pieces);
}

void side_free(Side *side)
{
    if (!side)
        return;
    g_array_unref(side->lines);
    g_free(side->immediates);
    g_free(side);
}

uint64_t side_hash(const Side *side, bool is_strict)
{
    uint64_t hash = 0;
    FOR_EACH_VALUE(const Line, line, side->lines)
        hash =
            hash_combine(hash, is_strict ? hash_combine(line->exact, line->places) : line->shape);
    return hash;
}
