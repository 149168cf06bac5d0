#include "report/analysis.h"
#include "analysis/dataflow.h"
#include "analysis/glossary/explain.h"
#include "base/file.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/words.h"
#include "tests/unit/unit.h"

#include <string.h>

static void compare_with_oracle(const char *oracle, const Multiprocessor *machine)
{
    g_autofree char *line =
        g_strdup_printf("%u %u %u", machine->sm, machine->warps, machine->shared_kib);
    g_auto(GStrv) numbers = g_strsplit(line, " ", -1);
    g_autoptr(GBytes) answers = process_capture(
        &(Command){.argv = WORDS(oracle, numbers[0], numbers[1], numbers[2])}, NULL, NULL);
    assert_true(strlen(bytes_text(answers)) > 0);
    for (char *at = (char *)bytes_text(answers); *at; at++) {
        BlockNeeds needs = {machine};
        unsigned *const fields[] = {&needs.registers, &needs.shared, &needs.barriers,
                                    &needs.block_size};
        for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
            *fields[i] = (unsigned)strtoul(at, &at, 10);
        assert_int_equal(occupancy_of(&needs).blocks, strtoul(at, &at, 10));
    }
}

TOOLKIT_TEST(occupancy_is_the_toolkits)
{
    g_autoptr(Request) request = g_new0(Request, 1);
    request->file = g_build_filename(g_getenv("TESTS_DIR"), "data", "occupancy.cu", NULL);
    request->arch = g_strdup("sm_80");
    g_autoptr(Recipe) recipe = recipe_new(request, NULL, NULL, NULL);
    g_autoptr(Scratch) folder = scratch_new(NULL);
    g_autofree char *oracle = g_build_filename(folder, "oracle", NULL);
    g_autoptr(GBytes) said =
        process_capture(&(Command){.argv = WORDS(recipe->toolkit->compiler, "-x", "c++", "-cudart",
                                                 "none", request->file, "-o", oracle)},
                        NULL, NULL);
    assert_non_null(said);
    g_auto(GStrv) names = toolkit_architectures(recipe->toolkit);
    assert_non_null(*names);
    for (char **name = names; *name; name++) {
        const Multiprocessor *machine =
            multiprocessor_of((unsigned)strtoul(*name + strlen("sm_"), NULL, 10));
        if (strverscmp(*name, "sm_70") < 0)
            continue;
        assert_non_null(machine);
        compare_with_oracle(oracle, machine);
    }
    assert_null(multiprocessor_of(990));
}

TEST(launches_are_read)
{
    Launch launch;
    assert_true(launch_parse("16x8, 48K", &launch, NULL));
    assert_int_equal(launch.block_size, 128);
    assert_int_equal(launch.dynamic_shared, 48 * 1024);
    for (const char *const *bad = WORDS("", "0", "1025", "64x64", "-1", "32,", "a"); *bad; bad++)
        assert_false(launch_parse(*bad, &launch, NULL));
}

static Listing *listing_of_sass(const char *const *lines)
{
    GString *sass = g_string_new(" .section .text.k,\n");
    for (unsigned address = 0; *lines; lines++) {
        if (g_str_has_suffix(*lines, ":")) {
            g_string_append_printf(sass, "%s\n", *lines);
            continue;
        }
        g_string_append_printf(sass, " /*%x*/ %s ;\n", address, *lines);
        address += 16;
    }
    g_auto(Products) products = {.ptx = bytes_from_text(".entry k()\n{\n}\n"),
                                 .sass = g_string_free_to_bytes(sass)};
    return listing_from(&products);
}

/* Takes the array. */
static char *spell(GArray *indices)
{
    GString *text = g_string_new("");
    for (unsigned i = 0; i < indices->len; i++)
        g_string_append_printf(text, "%s%u", i ? " " : "", g_array_index(indices, uint32_t, i));
    g_array_unref(indices);
    return g_string_free(text, FALSE);
}

static char *follow(const Flow *flow, uint32_t index, unsigned operand, Direction direction)
{
    Operands operands;
    operands_read(kernel_instruction(flow->kernel, index)->text, &operands);
    return spell(dataflow_follow(flow, index, &operands.uses[operand], direction));
}

TEST(values_are_followed_through_branches_guards_and_wide_operands)
{
    g_autoptr(Listing) listing =
        listing_of_sass(WORDS("MOV R6, 0x1", "LDG.E.128 R4, [R2.64]", ".L_x_0:", "@P0 MOV R6, RZ",
                              "FADD R0, R6, R0", "MOV R6, 0x2", "@P1 BRA `(.L_x_0)",
                              "HMMA.16816.F32 R8, R4, R12, R8", "STG.E [R2.64], R11", "EXIT"));
    g_autoptr(Flow) flow = flow_new(listing_kernel(listing, 0));
    assert_owned_string(follow(flow, 3, 1, BACKWARD), "1 2 4");
    assert_owned_string(follow(flow, 0, 0, FORWARD), "");
    assert_owned_string(follow(flow, 1, 0, FORWARD), "3 6");
    assert_owned_string(follow(flow, 7, 1, BACKWARD), "6");
}

TEST(operands_of_the_newest_architectures_have_their_widths)
{
    const char *const lines[][2] = {
        {"FFMA2 R4, R6.F32, R8.reuse.F32x2.HI_LO, R2.F32x2.HI_LO", "w2 r1 r2 r2 "},
        {"LDTM.16dp256bit.x4 R4, tmem[UR4]", "w16 r1 "},
        {"IMNMX.S64 PT, PT, R4, R6, R8, PT, !PT", "w2 r2 r2 "},
        {"IMNMX R4, R6, R8, P0", "w1 r1 r1 r1 "}};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        Operands operands;
        operands_read(lines[i][0], &operands);
        g_autoptr(GString) text = g_string_new("");
        for (unsigned j = 0; j < operands.count; j++)
            g_string_append_printf(text, "%c%u ", operands.uses[j].is_written ? 'w' : 'r',
                                   operands.uses[j].width);
        assert_string_equal(text->str, lines[i][1]);
    }
}

TEST(a_branch_back_from_a_rare_path_is_no_loop)
{
    g_autoptr(Listing) listing = listing_of_sass(
        WORDS("BRA.DIV `(.L_x_9)", ".L_x_0:", "MOV R0, RZ", ".L_x_1:", "MOV R1, RZ",
              ".L_x_2:", "@P0 BRA `(.L_x_2)", "BRA.U !UP0, `(.L_x_1)", "EXIT",
              ".L_x_9:", "FUTURE R0, R1", "BRA `(.L_x_0)", ".L_x_8:", "BRA `(.L_x_8)"));
    g_autoptr(Analysis) analysis = analysis_new(listing, listing_kernel(listing, 0));
    for (uint32_t i = 0; i < analysis->kernel->length; i++)
        assert_int_equal(loop_depth(analysis_loops(analysis), i), "001210000"[i] - '0');
    assert_owned_string(loop_describe(loop_at(analysis_loops(analysis), 2)),
                        "loop of 3 instructions, depth 1");
    assert_owned_string(explain_sass(listing, analysis->kernel, 6), "");
    assert_owned_string(mix_kind_name(mix_kind_of("FUTURE R0, R1")), "unknown");
}

TEST(ptx_results_are_told_from_inputs)
{
    const char *const lines[][2] = {{"add.s32 %r1, %r2, %r1;", "100"},
                                    {"st.global.f32 [%rd1], %f1;", "00"},
                                    {"@%p1 ld.v2.f32 {%f1, %f2}, [%rd1];", "0110"},
                                    {"shfl.sync.idx.b32 %r1|%p1, %r2, 0, 31, -1;", "110"},
                                    {"bar.sync %r1;", "0"}};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        const char *expected = lines[i][1];
        for (const char *at = lines[i][0]; (at = strchr(at, '%')); at++)
            assert_int_equal(ptx_is_result(lines[i][0], at), *expected++ == '1');
    }
}

static char *explain_all(const Listing *listing, const Kernel *kernel)
{
    GString *all = g_string_new("");
    for (uint32_t i = 0; i < kernel->length; i++) {
        g_autofree char *line = explain_sass(listing, kernel, i);
        assert_true(*line);
        g_string_append_printf(all, "%s\n", line);
    }
    return g_string_free(all, FALSE);
}

TOOLKIT_TEST(constants_are_named_and_waits_lead_to_the_load)
{
    for (const char *const *flags = WORDS("-arch=sm_75", "-arch=sm_90"); *flags; flags++) {
        g_autoptr(Listing) listing = compile_data("waste.cu", *flags);
        g_autofree char *all = explain_all(listing, kernel_labelled(listing, "nested"));
        for (const char *const *part = WORDS("parameter 1 (float *p)", "parameter 2 (int n)",
                                             "parameter 3 (char tag)", "blockDim.y", "gridDim.z");
             *part; part++)
            assert_non_null(strstr(all, *part));

        const Kernel *kernel = kernel_labelled(listing, "wide");
        g_autoptr(Flow) flow = flow_new(kernel);
        uint32_t product = 0;
        while (!after_prefix(kernel_instruction(kernel, product)->text, "FMUL"))
            product++;
        g_autoptr(GArray) awaited = dataflow_awaited(flow, product);
        assert_int_equal(awaited->len, 1);
        assert_non_null(after_prefix(
            kernel_instruction(kernel, g_array_index(awaited, uint32_t, 0))->text, "LDG.E.128"));
    }
}
