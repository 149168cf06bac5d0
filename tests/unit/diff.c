#include "analysis/operands.h"
#include "base/file.h"
#include "base/words.h"
#include "diff/shown.h"
#include "diff/verdict.h"
#include "pipeline/disassemble.h"
#include "tests/unit/unit.h"

#include <string.h>

/* A kernel from lines of SASS, separated by "|". */
static Listing *listing_of(const char *lines)
{
    g_auto(GStrv) each = g_strsplit(lines, "|", -1);
    GString *sass = g_string_new(".section .text.k,\n");
    for (unsigned i = 0, address = 0; each[i]; i++) {
        if (g_str_has_suffix(each[i], ":"))
            g_string_append_printf(sass, "%s\n", each[i]);
        else
            g_string_append_printf(sass, " /*%04x*/ %s ;\n", 16 * address++, each[i]);
    }
    g_auto(Products) products = {.ptx = bytes_from_text(".entry k()\n{\n}\n"),
                                 .sass = g_string_free_to_bytes(sass)};
    return listing_from(&products);
}

/* The verdict, then each row's sign. */
static char *compare(const char *old_lines, const char *new_lines)
{
    g_autoptr(Listing) before = listing_of(old_lines);
    g_autoptr(Listing) after = listing_of(new_lines);
    g_autoptr(Diff) diff = diff_new(before, after);
    KernelDiff *pair = diff->kernels->pdata[0];
    kernel_diff_judge(pair);
    const Sheet *sheet = kernel_diff_sheet(pair, FORM_SASS);
    GString *result = g_string_append_c(g_string_new(verdict_name(pair->verdict)), ' ');
    for (unsigned i = 0; i < sheet->rows->len; i++) {
        const DiffRow *row = sheet_row(sheet, i);
        int side = row->lines[NEW] == UNMATCHED ? OLD : NEW;
        char sign = row->kind == ROW_CHANGED ? '*' : row_sign(row, side);
        g_string_append_c(result, sign == ' ' ? '.' : sign);
    }
    return g_string_free(result, FALSE);
}

TEST(only_a_consistent_renaming_counts_as_one)
{
    const char *cases[][3] = {
        {"S2R R0, SR_TID.X|IADD3 R1, R0, R0, RZ|STS [R1], R0",
         "S2R R1, SR_TID.X|IADD3 R0, R1, R1, RZ|STS [R0], R1", "renamed-registers ~~~"},
        {"LDS.64 R2, [RZ]|FADD R0, R2, R3", "LDS.64 R4, [RZ]|FADD R0, R4, R5",
         "renamed-registers ~~"},
        /* Two become one. */
        {"S2R R0, SR_TID.X|S2R R1, SR_TID.Y|STS [R0], R1",
         "S2R R0, SR_TID.X|S2R R0, SR_TID.Y|STS [R0], R0", "changed .~~"},
        /* R3 and R5 are written without being named. */
        {"LDS.64 R2, [RZ]|LDS.64 R4, [R0]|STS [RZ], R3",
         "LDS.64 R2, [RZ]|LDS.64 R4, [R0]|STS [RZ], R5", "changed ..~"},
        {"HMMA.16816.F32 R4, R8, R12, RZ|STS [RZ], R6",
         "HMMA.16816.F32 R4, R8, R12, RZ|STS [RZ], R7", "changed .~"},
        {"FUTURE R4|STS [RZ], R40", "FUTURE R4|STS [RZ], R41", "changed .~"},
        /* The callee takes its argument in R4. */
        {"MOV R4, 0x1|CALL.ABS.NOINC `(f)", "MOV R5, 0x1|CALL.ABS.NOINC `(f)", "changed ~."},
        {"FSETP.GT.AND P0, PT, R0, RZ, PT|P2R R1, PR, RZ, 0x3",
         "FSETP.GT.AND P1, PT, R0, RZ, PT|P2R R1, PR, RZ, 0x3", "changed ~."},
        {"MOV R0, R1", "MOV R0, RZ", "changed *"},
        {"S2R R0, SR_TID.X", "S2R R0, SR_TID.Y", "changed *"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_owned_string(compare(cases[i][0], cases[i][1]), cases[i][2]);
}

TEST(addresses_and_label_numbers_are_not_changes_but_targets_are)
{
    const char *cases[][3] = {
        {".L_x_1:|NOP|@P0 BRA `(.L_x_1)|EXIT", ".L_x_7:|NOP|@P0 BRA `(.L_x_7)|EXIT",
         "identical ..."},
        {".L_x_1:|YIELD|MEMBAR|@P0 BRA `(.L_x_1)|EXIT",
         "YIELD|.L_x_1:|MEMBAR|@P0 BRA `(.L_x_1)|EXIT", "changed ..*."},
        {"MOV R4, 0x20|CALL.REL `(f)|EXIT|f:|RET", "YIELD|MOV R4, 0x30|CALL.REL `(f)|EXIT|f:|RET",
         "changed +...."},
        {"YIELD|MEMBAR|ERRBAR|DEPBAR|EXIT", "MEMBAR|ERRBAR|DEPBAR|YIELD|EXIT", "changed <...>."},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_owned_string(compare(cases[i][0], cases[i][1]), cases[i][2]);
}

TEST(a_change_that_keeps_the_opcodes_has_a_reason)
{
    const char *cases[][3] = {
        {"YIELD|MEMBAR|ERRBAR|EXIT", "MEMBAR|ERRBAR|YIELD|EXIT", "instruction order"},
        {"S2R R0, SR_TID.X", "S2R R0, SR_TID.Y", "operands"},
        {"@P0 EXIT", "@!P0 EXIT", "operands"},
        {"LDS.U8 R0, [R1]", "LDS.S8 R0, [R1]", "modifiers (LDS.U8 -> LDS.S8)"},
        {"LDS.U8 R0, [R1]", "LDS.64 R0, [R1]", "access width (LDS 8 -> 64 bits)"},
        {".L_x_1:|YIELD|MEMBAR|@P0 BRA `(.L_x_1)|EXIT",
         "YIELD|.L_x_1:|MEMBAR|@P0 BRA `(.L_x_1)|EXIT", "branch targets"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Listing) before = listing_of(cases[i][0]);
        g_autoptr(Listing) after = listing_of(cases[i][1]);
        g_autoptr(Diff) diff = diff_new(before, after);
        KernelDiff *pair = diff->kernels->pdata[0];
        kernel_diff_judge(pair);
        assert_owned_string(words_join(pair->reasons, ", "), cases[i][2]);
    }
}

TEST(the_changed_operand_is_picked_out)
{
    g_autoptr(Listing) before = listing_of("IMAD R1, R2.reuse, 0x40, R3");
    g_autoptr(Listing) after = listing_of("IMAD R5, R6, 0x44, R7");
    g_autoptr(Diff) diff = diff_new(before, after);
    const Sheet *sheet = kernel_diff_sheet(diff->kernels->pdata[0], FORM_SASS);
    g_auto(ShownLine) line = sheet_show(sheet, sheet_row(sheet, 0), NEW);
    for (char *at = line.text; *at; at++)
        *at = line.marks[at - line.text] ? *at : '.';
    assert_string_equal(line.text, ".............0x44....");
}

TEST(wide_operands)
{
    const char *cases[][2] = {
        {"@P0 LDG.E.128 R4, desc[UR4][R2.64+0x10]", "1 =4 2 2"},
        {"STG.E.64.SYS [R2], R6", "2 2"},
        {"IMAD.WIDE.U32 R2, P0, R5, R7, R8", "=2 =1 1 1 2"},
        {"IADD3 R0, P0, P1, R1, R2, R3", "=1 =1 =1 1 1 1"},
        {"IADD3.X R0, R1, R2, RZ, P0, !PT", "=1 1 1 1"},
        {"DSETP.GT.AND P0, PT, R2, R4, P1", "=1 2 2 1"},
        {"F2F.F32.F64 R0, R2", "=1 2"},
        {"SHFL.BFLY PT, R0, R1, 0x10, 0x1f", "=1 1"},
        {"HMMA.1688.F32.TF32 R0, R4, R8, R0", "=4 4 2 4"},
        {"HGMMA.64x128x16.F32 R24, gdesc[UR4], R24, UP0", "=64 4 64 1"},
        {"LDGSTS.E.128 [R1], [R2.64]", "1 2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Operands operands;
        operands_read(cases[i][0], &operands);
        g_autoptr(GPtrArray) widths = words_new();
        for (unsigned j = 0; j < operands.count; j++)
            words_add_printf(widths, "%s%u", operands.uses[j].is_written ? "=" : "",
                             operands.uses[j].width);
        assert_owned_string(words_join(widths, " "), cases[i][1]);
    }
}

/* Changes a digit of an operand other than a label's, leaving the bits alone. */
static bool mutate_text(Products *products, const Kernel *kernel, GRand *random)
{
    const Instruction *victim =
        kernel_instruction(kernel, (uint32_t)g_rand_int_range(random, 0, (int)kernel->length));
    g_autofree char *section = g_strconcat(".text.", kernel->symbol, ":", NULL);
    g_autofree char *address = g_strdup_printf("/*%04x*/", victim->address);
    char *line = strstr(strstr(bytes_text(products->sass), section), address) + strlen(address);
    char *digit = line + g_rand_int_range(random, 0, (int)strcspn(line, "`(;"));
    if (!g_ascii_isdigit(*digit) || digit[1] == 'x')
        return false;
    *digit = (char)('0' + (*digit - '0' + g_rand_int_range(random, 1, 10)) % 10);
    return true;
}

/* Flips a bit, leaving the text alone. Where an instruction holds an address, only the text can
 * tell what its other bits mean. */
static bool mutate_bit(Products *products, const Listing *listing, const Kernel *kernel,
                       GRand *random)
{
    g_autoptr(Side) side = side_new(FORM_SASS, listing, kernel);
    int index = g_rand_int_range(random, 0, (int)kernel->length);
    int bit = g_rand_int_range(random, side_line(side, index)->holds_address ? 105 : 0, 128);
    size_t start = kernel->code->data - (const uint8_t *)bytes_text(kernel->module->cubin->bytes);
    ((char *)bytes_text(products->cubin))[start + side_line(side, index)->number + bit / 8] ^=
        (char)(1 << bit % 8);
    return true;
}

static GBytes *copy_of(GBytes *bytes)
{
    return bytes_from_data(bytes_text(bytes), g_bytes_get_size(bytes));
}

/* A register that is named only once, like an unused stack pointer, can truly be renamed alone. */
static bool renames_a_lone_register(KernelDiff *pair)
{
    const Sheet *sheet = kernel_diff_sheet(pair, FORM_SASS);
    unsigned index = 0, mentions = 0;
    while (sheet_row(sheet, index)->kind == ROW_SAME)
        index++;
    g_auto(ShownLine) line = sheet_show(sheet, sheet_row(sheet, index), OLD);
    const char *name =
        line.text + ((bool *)memchr(line.marks, true, strlen(line.text)) - line.marks);
    g_autofree char *pattern =
        g_strdup_printf("\\b%.*s\\b", (int)strspn(name, "URPB0123456789"), name);
    for (uint32_t i = 0; i < pair->kernels[OLD]->length; i++)
        mentions +=
            g_regex_match_simple(pattern, kernel_instruction(pair->kernels[OLD], i)->text, 0, 0);
    return mentions == 1;
}

static void check_mutations(const char *file, const char *flags, GRand *random)
{
    g_autoptr(Listing) compiled = compile_data(file, flags);
    const Module *module = compiled->modules->pdata[0];
    g_auto(Products) original = {g_bytes_ref(module->ptx->original),
                                 g_bytes_ref(module->cubin->bytes)};
    assert_true(
        disassemble(toolkit_find(NULL, true, NULL)->disassemblers, &original, NULL, NULL, NULL));
    g_autoptr(Listing) before = listing_from(&original);
    for (int tried = 0; tried < 150;) {
        const Kernel *victim = listing_kernel(
            before, (unsigned)g_rand_int_range(random, 0, (int)before->kernels->len));
        g_auto(Products) mutant = {g_bytes_ref(original.ptx), copy_of(original.cubin),
                                   copy_of(original.sass)};
        if (!(tried % 3 ? mutate_text(&mutant, victim, random)
                        : mutate_bit(&mutant, before, victim, random)))
            continue;
        tried++;
        g_autoptr(Listing) after = listing_from(&mutant);
        g_autoptr(Diff) diff = diff_new(before, after);
        for (unsigned i = 0; i < diff->kernels->len; i++) {
            KernelDiff *pair = diff->kernels->pdata[i];
            kernel_diff_judge(pair);
            if (pair->verdict != VERDICT_RENAMED_REGISTERS || !renames_a_lone_register(pair))
                assert_int_equal(pair->verdict, pair->kernels[OLD] == victim ? VERDICT_CHANGED
                                                                             : VERDICT_IDENTICAL);
        }
    }
}

TOOLKIT_TEST(every_mutation_is_noticed_in_its_kernel_alone)
{
    GRand *random = g_rand_new_with_seed(4);
    check_mutations("hidden.cu", "-DV=0", random);
    check_mutations("noinline.cu", "-arch=sm_90", random);
    check_mutations("switch.cu", "-arch=sm_75", random);
    g_rand_free(random);
}

TEST(alignment_matches_equal_keys_in_order)
{
    GRand *random = g_rand_new_with_seed(5);
    for (int round = 0; round < 300; round++) {
        uint64_t before[24], after[48];
        unsigned counts[SIDE_COUNT] = {(unsigned)g_rand_int_range(random, 0, 24), 0}, kept = 0,
                 matched = 0;
        for (unsigned i = 0; i < counts[OLD]; i++) {
            before[i] = i;
            if (g_rand_int_range(random, 0, 4) == 0)
                after[counts[NEW]++] = 100 + i;
            if (g_rand_int_range(random, 0, 4) != 0) {
                after[counts[NEW]++] = i;
                kept++;
            }
        }
        g_autofree int32_t *matches = align_keys(before, counts[OLD], after, counts[NEW]);
        for (unsigned i = 0; i < counts[OLD]; i++)
            matched += matches[i] != UNMATCHED && after[matches[i]] == before[i];
        assert_int_equal(matched, kept);
    }
    g_rand_free(random);
}
