#include "base/file.h"
#include "tests/unit/unit.h"

static const char module_text[] = ".version 8.0\n"
                                  ".extern .func (.param .b32 r) outside\n(\n)\n;\n"
                                  ".global .b8 table[2] = {1, 2};\n"
                                  ".visible .entry k(\n" /* 7 */
                                  ")\n"
                                  "{\n"
                                  ".loc 1 5 0\n"
                                  "mov.u32 %r1, 1;\n" /* 11 */
                                  ".loc 1 6 3\n"
                                  ".loc 2 9 1, function_name f, inlined_at 1 6 3\n"
                                  ".loc 2 2 1, function_name g, inlined_at 2 9 1\n"
                                  "call.uni\n" /* 15 */
                                  "outside;\n"
                                  ".loc 1 7 3\n"
                                  ".loc 2 9 1, function_name f, inlined_at 1 7 3\n"
                                  ".loc 2 2 1, function_name g, inlined_at 2 9 1\n"
                                  "$L__BB0_1: { add.u32 %r1, %r1, 1; } // }\n" /* 20 */
                                  ".loc 2 0 1, function_name f, inlined_at 1 7 3\n"
                                  "neg.s32 %r1, %r1;\n" /* 22 */
                                  ".loc 1 0 1\n"
                                  "ret;\n" /* 24 */
                                  "}\n"
                                  ".file 1 \"/src/caf\\303\\251.cu\"\n"
                                  ".file 2 \"/src/../h.h\", 17, 42\n";

TEST(ptx_lines_get_their_whole_chain)
{
    g_autoptr(Sources) sources = sources_new("/");
    g_autoptr(GBytes) text = bytes_from_text(module_text);
    g_autoptr(Ptx) ptx = ptx_new(text, sources);
    const struct {
        uint32_t line;
        const char *chain;
    } expected[] = {{9, "café.cu:5"},
                    {11, "café.cu:5"},
                    {15, "h.h:2 h.h:9 café.cu:6"},
                    {16, "h.h:2 h.h:9 café.cu:6"},
                    {20, "h.h:2 h.h:9 café.cu:7"},
                    {22, "café.cu:7"},
                    {24, ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_owned_string(sources_describe(sources, ptx_line(ptx, expected[i].line)->frame, " "),
                            expected[i].chain);
    assert_int_equal(ptx->functions->len, 1);
    assert_int_equal(ptx_function(ptx, "k")->first, 7);
    assert_int_equal(ptx_function(ptx, "k")->last, 25);
    assert_int_equal(ptx_line(ptx, 16)->statement, 15);
    assert_int_equal(ptx_line(ptx, 6)->kind, PTX_DIRECTIVE);
    assert_string_equal(sources_file(sources, 1)->path, "/h.h");
}

TOOLKIT_TEST(a_line_costs_what_is_inlined_there)
{
    g_autoptr(Listing) listing = compile_data("inline.cu", "");
    const Kernel *kernel = kernel_labelled(listing, "twice");
    uint32_t header = !listing->main_file, total = 0;
    assert_int_equal(kernel_line_cost(kernel, header, 2)->instructions, 6);
    assert_null(kernel_line_cost(kernel, header, 7));
    for (uint32_t line = 5; line <= 9; line++)
        total += kernel_line_cost(kernel, listing->main_file, line)->instructions;
    assert_int_equal(total, kernel->length);
}

static GBytes *damage(GBytes *original, GRand *random)
{
    g_autoptr(GString) copy =
        g_string_new_len(bytes_text(original), (gssize)g_bytes_get_size(original));
    for (int i = 0; i < 20; i++)
        copy->str[g_rand_int_range(random, 0, (int)copy->len)] = (char)g_rand_int(random);
    return bytes_from_data(copy->str, g_rand_boolean(random)
                                          ? copy->len
                                          : (size_t)g_rand_int_range(random, 0, (int)copy->len));
}

TOOLKIT_TEST(damaged_products_are_refused_or_read_safely)
{
    g_autoptr(Listing) good = compile_data("noinline.cu", "");
    const Module *module = good->modules->pdata[0];
    GRand *random = g_rand_new_with_seed(2);
    int refused = 0;
    for (int round = 0; round < 400; round++) {
        g_auto(Products) products = {damage(module->ptx->original, random),
                                     damage(module->cubin->bytes, random)};
        g_autoptr(Listing) listing = listing_from(&products);
        refused += !listing;
    }
    assert_in_range(refused, 100, 300);
    g_rand_free(random);
}

TEST(diagnostics_of_every_shape)
{
    g_autoptr(GPtrArray) list = diagnostics_new();
    g_autoptr(GBytes) ptx = bytes_from_text(module_text);
    diagnostics_read(
        list,
        "/a (1)/k.cu(3): error: no instance of overloaded function \"f\" matches\n"
        "            argument types are: (int)\n"
        "  x = y ? a:1: error: b;\n"
        "          detected during instantiation of \"void g<T>()\" at line 8 of /m.cu\n"
        "<command-line>: fatal error: pre.h: No such file or directory\n"
        "ptxas /tmp/x.ptx, line 22; warning : Double is not supported\n"
        "ptxas info    : (C7510) Potential Performance Loss: wgmma in the function 'k'\n"
        "ptxas info    : Used 8 registers\n",
        ptx, "/");
    const char *expected[] = {
        ("/a (1)/k.cu:3: error: no instance of overloaded function \"f\" matches; argument types "
         "are: (int)"),
        "/m.cu:8: note: instantiation of \"void g<T>()\"",
        "error: pre.h: No such file or directory",
        "/src/café.cu:7: warning: Double is not supported",
        "/src/café.cu:5: warning: (C7510) Potential Performance Loss: wgmma in the function 'k'"};
    assert_int_equal(list->len, G_N_ELEMENTS(expected));
    for (unsigned i = 0; i < list->len; i++)
        assert_owned_string(diagnostic_format(list->pdata[i]), expected[i]);
}
