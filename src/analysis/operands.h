/* Which registers a SASS instruction reads and writes. Most wide operands are spelt like narrow
 * ones: in `LDG.E.128 R4, [R2.64]`, R4 stands for R4 to R7. */
#pragma once

#include "listing/token.h"

typedef enum { BANK_R, BANK_UR, BANK_P, BANK_UP, BANK_B, BANK_COUNT } Bank;
enum { BANK_SIZE = 256, OPERAND_LIMIT = 16 };

typedef struct {
    Token token;
    Bank bank;
    unsigned number;
    unsigned width; /* how many registers from `number` on */
    bool is_written;
} RegisterUse;

typedef struct {
    RegisterUse uses[OPERAND_LIMIT]; /* in the order of the text, without RZ and PT */
    unsigned count;
    bool is_understood; /* else the opcode is unknown, and widths and directions are guesses */
} Operands;

/* "R", "UR" and so on. */
const char *bank_name(Bank bank);
bool registers_overlap(const RegisterUse *a, const RegisterUse *b);
void operands_read(const char *text, Operands *operands);
