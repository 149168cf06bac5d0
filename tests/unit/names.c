#include "listing/names/names.h"
#include "base/words.h"
#include "tests/unit/unit.h"

static void assert_labels(const char *const *symbols, const char *expected)
{
    g_auto(GStrv) labels = names_tell_apart(symbols, g_strv_length((char **)symbols));
    assert_owned_string(g_strjoinv(" | ", labels), expected);
}

TEST(labels_are_as_short_as_tells_them_apart)
{
    assert_labels(WORDS("_ZN2ns4gemmILi128ELi8EEEvPf", "plain_c", "_ZN1a1kEv", "_ZN1b1kEv", "_Z1fi",
                        "_Z1ff", "_ZN39_GLOBAL__N__2e6a4a6e_7_anon_cu_18f5cf2a4anonEPf",
                        "__nv_static_28__2e6a4a6e_7_anon_cu_18f5cf2a__Z2stPf"),
                  "gemm<128,8> | plain_c | a::k | b::k | f(int) | f(float) | anon | st");
}

TEST(a_copy_of_a_function_keeps_its_number)
{
    assert_labels(WORDS("_Z5heavyPKfi", "_Z5heavyPKfi$2", "plain$1"), "heavy | heavy$2 | plain$1");
}

TEST(long_instantiations_keep_only_what_differs)
{
#define LONG(first, second)                                                                        \
    "_Z1kI30a_very_long_name_for_some_type" first "30another_long_name_for_one_type" second "Evv"
    assert_labels(WORDS(LONG("Li1E", "f"), LONG("Li1E", "d"), LONG("Li2E", "f")),
                  "k<..1..float> | k<..1..double> | k<..2..>");
}

TEST(symbols_of_four_thousand_characters_demangle)
{
    g_autoptr(GString) symbol = g_string_new("_Z1kI");
    while (symbol->len < 4000)
        g_string_append(symbol, "Li12345E");
    g_autofree char *name = name_full(g_string_append(symbol, "Evv")->str);
    assert_non_null(after_prefix(name, "void k<12345, 12345"));
}

TEST(assembly_is_made_readable)
{
    const char *cases[][2] = {
        {"ld.param.u64 %rd1, [_Z5saxpyiPf_param_12];", "ld.param.u64 %rd1, [saxpy_param_12];"},
        {"mov.u32 %r1, _ZZ4smemPfiE4tile;", "mov.u32 %r1, tile;"},
        {"CALL.REL.NOINC `($_Z1bPf$_Z6helperf)", "CALL.REL.NOINC `(helper)"},
        {"add.f32 %f1, 0f3F800000, 0f3DCCCCCD, 0fFF800000;", "add.f32 %f1, 1.0f, 0.1f, -inf;"},
        {"add.f64 %fd1, 0d3FB999999999999A, 0f7FC00001;", "add.f64 %fd1, 0.1, 0f7FC00001;"},
        {"mov.f32 %f1, 0f3F800001, 0f80000000, 0x3F800000;",
         "mov.f32 %f1, 1.0000001f, -0.0f, 0x3F800000;"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = g_string_new("");
        append_readable(text, cases[i][0], (Readability){true, true});
        assert_string_equal(text->str, cases[i][1]);
    }
}
