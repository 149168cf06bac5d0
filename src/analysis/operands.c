#include "analysis/operands.h"

#include "analysis/widths.h"
#include "base/words.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

const char *bank_name(Bank bank)
{
    return WORDS("R", "UR", "P", "UP", "B")[bank];
}

static bool read_register(Token token, RegisterUse *use)
{
    if (token.kind != TOKEN_REGISTER && token.kind != TOKEN_PREDICATE)
        return false;
    bool is_uniform = *token.start == 'U';
    const char *name = token.start + is_uniform;
    if (!strchr("RPB", *name) || !g_ascii_isdigit(name[1]))
        return false;
    Bank bank = (*name == 'R' ? BANK_R : BANK_P) + is_uniform;
    unsigned number = (unsigned)strtoul(name + 1, NULL, 10) % BANK_SIZE;
    *use = (RegisterUse){
        .token = token, .bank = *name == 'B' ? BANK_B : bank, .number = number, .width = 1};
    return true;
}

/* Results come first: at most one register, with predicates before or after it. */
static bool is_result(const OpcodeShape *shape, const OperandPosition *position, bool is_predicate,
                      bool saw_register)
{
    if (position->bracket || position->operand >= shape->results)
        return false;
    return is_predicate || !saw_register || shape->has_two_register_results;
}

/* PR stands for the predicates that the instruction's last number picks out. */
static void add_masked_predicates(Operands *operands, const char *text, Token token,
                                  bool are_written)
{
    enum { PREDICATE_COUNT = 7 };
    const char *space = strrchr(text, ' '), *number = space ? space + 1 : "";
    unsigned long mask = g_ascii_isdigit(*number) ? strtoul(number, NULL, 16) : ~0UL;
    Bank bank = *token.start == 'U' ? BANK_UP : BANK_P;
    for (unsigned i = 0; i < PREDICATE_COUNT && operands->count < OPERAND_LIMIT; i++)
        if (mask >> i & 1)
            operands->uses[operands->count++] = (RegisterUse){
                .token = token, .bank = bank, .number = i, .width = 1, .is_written = are_written};
}

void operands_read(const char *text, Operands *operands)
{
    OpcodeShape shape = shape_of(text);
    operands->count = 0;
    operands->is_understood = shape.is_known;

    Scanner scanner = {.at = text};
    OperandPosition position = {0};
    unsigned brackets = 0;
    bool in_results = true, saw_register = false, is_value = false;
    for (Token token; scan_token(&scanner, &token);) {
        if (token_is(token, ",")) {
            position.operand++;
            position.value += is_value;
            saw_register |= is_value;
            is_value = false;
        } else if (token_is(token, "[")) {
            position.bracket = token.start;
            position.brackets_before = brackets++;
            in_results = false;
        } else if (token_is(token, "]")) {
            position.bracket = NULL;
        } else if (token.kind != TOKEN_PLAIN && token.kind != TOKEN_MODIFIER &&
                   token.kind != TOKEN_OPCODE && scanner.in_operands) {
            is_value |= token.kind != TOKEN_PREDICATE;
            in_results &= is_result(&shape, &position, token.kind == TOKEN_PREDICATE, saw_register);
        }
        in_results &= !shape.last_is_input || strchr(token.start, ',');
        if (token_in(token, "PR UPR"))
            add_masked_predicates(operands, text, token, in_results);
        RegisterUse use;
        if (operands->count == OPERAND_LIMIT || !read_register(token, &use))
            continue;
        use.is_written = in_results && scanner.in_operands;
        if (use.bank <= BANK_UR)
            use.width = MIN(shape_width(&shape, &position, token), BANK_SIZE - use.number);
        operands->uses[operands->count++] = use;
    }
}

bool registers_overlap(const RegisterUse *a, const RegisterUse *b)
{
    return a->bank == b->bank && a->number < b->number + b->width &&
           b->number < a->number + a->width;
}
