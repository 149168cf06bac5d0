/* Cutting a unit down to one kernel, and building that. */
#include "base/file.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/words.h"
#include "diff/verdict.h"
#include "pipeline/alone/isolate.h"
#include "pipeline/alone/stubs.h"
#include "tests/unit/unit.h"

#include <string.h>

#define START "# 1 \"k.cu\"\n"
#define GLOBAL "__attribute__((global)) "
#define DEVICE "__attribute__((device)) "
#define KERNEL_USING(names) "template <int N> " GLOBAL "void k(int *p) { *p = N; " names "}\n"
#define KERNEL KERNEL_USING("")
#define SYMBOL "_Z1kILi3EEvPi"

static Outline *outline_of(const char *source)
{
    g_autoptr(GBytes) text = bytes_from_text(source);
    return outline_new(text);
}

static void assert_kept(const char *source, bool is_kept)
{
    g_autoptr(Outline) outline = outline_of(source);
    g_auto(Isolated) isolated = isolate_kernel(outline, SYMBOL, 0, "");
    assert_non_null(strstr(bytes_text(isolated.text), "&::k<3>;"));
    if ((strstr(bytes_text(isolated.text), "MARK") != NULL) != is_kept)
        fail_msg("%s\nbecame\n%s", source, bytes_text(isolated.text));
}

TEST(what_only_the_host_runs_is_cut_out)
{
    const char *const cut[] = {
        "void f() { MARK; }",
        "struct s *f(int a = int{}) noexcept { const char *t = \"}\", c = '}'; MARK; }",
        "template <class T = X<1>> T f() { R\"x()\"})x\"; 1'0; MARK; }",
        "namespace a::b { extern \"C\" { int f() { MARK; } } }",
        "struct S : B<1> { public: S() : a{1}, b(2) { MARK; } };",
        GLOBAL "void other() { MARK; }",
        "# 1 \"s.h\" 1 3\nvoid f() { MARK; }\n# 2 \"k.cu\" 2",
        KERNEL "template " GLOBAL "void k<MARK>(int *);",
        KERNEL "void (*table[])(int *) = {k<MARK>, k<2>};",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cut); i++) {
        g_autofree char *source = g_strconcat(START, cut[i], "\n" KERNEL_USING("f S table"), NULL);
        assert_kept(source, false);
    }
}

TEST(what_the_device_may_run_is_kept)
{
    const char *const kept[] = {
        DEVICE "void f() { MARK; }",
        "constexpr int f() { return MARK; }",
        "auto f() { return MARK; }",
        DEVICE "void f(); void f() { MARK; }",
        "struct S { " DEVICE "void f(); }; void S::f() { MARK; }",
        "struct S : decltype(f()) { int MARK; };",
        "struct alignas(16) { int MARK; } s;",
        "template <> struct S<f(1)> { int MARK; };",
        "enum E : int { MARK };",
        "int a = f(1) + T{MARK};",

    };
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++) {
        g_autofree char *source = g_strconcat(START, kept[i], "\n" KERNEL_USING("f S a"), NULL);
        assert_kept(source, true);
    }
}

TEST(only_what_the_kernel_leads_to_by_name_is_kept)
{
    const struct {
        const char *source;
        bool is_kept;
    } cases[] = {
        {DEVICE "void g() { MARK; }", false},
        {DEVICE "void g() { MARK; }" DEVICE "void f() { g(); }", true},
        {DEVICE "void g() { MARK; }" DEVICE "void f() { s.g(); }", false},
        {DEVICE "void g() { MARK; } void f() { g(); }", false},
        {"struct R { int MARK; }; auto f() -> R;", true},
        {"template <class T> X<sizeof(T) >= 1 << 2>::t g() {} struct R { int MARK; };", false},
        {"struct P; " DEVICE "int P::f() { MARK; }", false},
        {"struct P; " DEVICE "int operator+(const P &, int) { MARK; }", false},
        {"struct S; " DEVICE "int operator+(const S &, int) { MARK; }", true},
        {"template <class> struct P; " DEVICE "int f(P<int> &) { MARK; }", false},
        {"template <class> struct P; " DEVICE "int f(P<int> = {}) { MARK; }", true},
        {"template <class> struct P; " DEVICE "int f(P<int>::type) { MARK; }", true},
        {"struct P; " DEVICE "int f(P converted) { MARK; }", true},
        {"struct P; template <> struct S<P> { int MARK; };", false},
        {"enum class E { MARK };", false},
        {"typedef int MARK, other;", true},
        {"typedef R (*MARK)(int);", true},
        {"typedef struct P { int MARK; } f;", true},
        {DEVICE "int MARK;", true},
        {"static_assert(MARK);", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source = g_strconcat(START, cases[i].source, KERNEL_USING("f S"), NULL);
        assert_kept(source, cases[i].is_kept);
    }
}

TEST(the_text_ends_after_the_last_thing_that_the_kernel_can_need)
{
    assert_kept(START DEVICE "void f();" KERNEL_USING("f") DEVICE "void f() { MARK; }", true);
    assert_kept(
        START "template <int> struct S;" KERNEL_USING("S") "template <> struct S<3> { int MARK; };",
        true);
    assert_kept(START KERNEL DEVICE "void f() { MARK; }", false);
    assert_kept(START DEVICE "void f() {}" KERNEL_USING("f") "namespace n { " DEVICE
                                                             "void f() { MARK; } }",
                false);
}

static uint64_t host_hash(const char *source)
{
    g_autoptr(Outline) outline = outline_of(source);
    return outline->host_hash;
}

TEST(only_an_edit_that_the_host_sees_can_change_template_arguments)
{
    uint64_t before =
        host_hash(START DEVICE "int f() { return 1; }\nvoid g() { c(k<20>, \"k.cu\", 2); }");
    assert_true(before == host_hash(START DEVICE
                                    "int f() {\nreturn 2; }\nvoid g() { c(k<20>, \"k.cu\", 3); }"));
    assert_true(before != host_hash(START DEVICE
                                    "int f() { return 1; }\nvoid g() { c(k<21>, \"k.cu\", 2); }"));
}

TEST(damaged_text_has_an_outline_too)
{
    const char *const pieces[] = {
        "{",          "}",   "(",      ")",    "<",        ">",     ";",        "=",
        ":",          "\"",  "'",      "R\"(", "\n# 1 \"", "\n",    " struct ", " namespace ",
        " template ", " k ", " void ", GLOBAL, DEVICE,     (KERNEL)};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) source = g_string_new(START KERNEL);
        for (int i = 0; i < 30; i++)
            g_string_append(source, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autoptr(Outline) outline = outline_of(source->str);
        g_auto(Isolated) isolated = isolate_kernel(outline, SYMBOL, source->len / 2, "");
        assert_non_null(strstr(bytes_text(isolated.text), "*p = N;"));
        assert_true(isolated.followed <= g_bytes_get_size(isolated.text));
    }
}

TEST(stubs_name_every_kernel_before_their_file_is_whole)
{
    g_autoptr(Scratch) folder = scratch_new(NULL);
    g_autofree char *path = file_write_text_in(
        folder, "k.stub.c",
        "extern void __device_stub__Z1av(void);\nextern void __device_stub__Z1bv(void);\n"
        "void __device_stub__Z1av(void){}\nvoid __device_stub__Z1bv(void){}\n"
        "__cudaRegisterEntry(__T0, ((void ( *)(void))b), b, (-1)); __cudaRegisterEntry(__T0, ((vo",
        NULL);
    g_autoptr(GPtrArray) symbols = stubs_read(path);
    assert_owned_string(words_join(symbols, " "), "_Z1av b");
}

static char *places_of(const Listing *listing, const Kernel *kernel)
{
    GString *places = g_string_new("");
    FOR_EACH_VALUE(const Instruction, instruction, kernel->instructions) {
        g_autofree char *chain = sources_describe(listing->sources, instruction->frame, " ");
        g_string_append_printf(places, "%s\n", chain);
    }
    return g_string_free(places, FALSE);
}

static void compare_with_whole_unit(const char *cuda)
{
    g_autofree char *path = g_build_filename(g_getenv("TESTS_DIR"), "data", "alone.cu", NULL);
    g_autofree char *file = path_resolve(path, NULL);
    Request request = {.file = file,
                       .flags = (char *[]){"--extended-lambda", "-Werror=all-warnings", NULL},
                       .cuda = (char *)cuda,
                       .arch = "sm_86",
                       .no_cache = true};
    g_autoptr(Build) whole = build_run(&(Job){.request = &request});
    assert_int_equal(whole->listing->kernels->len, 10);
    FOR_EACH(const Kernel, kernel, whole->listing->kernels) {
        g_autoptr(Build) alone =
            build_run(&(Job){.request = &request, .only_kernel = kernel->symbol});
        assert_int_equal(alone->is_provisional, !strstr(kernel->name, "lambda"));
        assert_int_equal(alone->listing->kernels->len, alone->is_provisional ? 1 : 10);
        g_autoptr(Diff) diff = diff_new(whole->listing, alone->listing);
        KernelDiff *pair = diff_find(diff, kernel);
        kernel_diff_judge(pair);
        if (pair->verdict != VERDICT_IDENTICAL)
            fail_msg("%s is %s", kernel->name, verdict_name(pair->verdict));
        g_autofree char *expected = places_of(whole->listing, kernel);
        assert_owned_string(places_of(alone->listing, pair->kernels[NEW]), expected);
    }
}

TOOLKIT_TEST(a_kernel_alone_has_the_code_and_the_lines_of_its_whole_unit)
{
    compare_with_whole_unit(NULL);
    if (g_strcmp0(g_getenv("CI"), "true") == 0) {
        compare_with_whole_unit(g_getenv("CUPANE_TEST_CUDA_12"));
        compare_with_whole_unit(g_getenv("CUPANE_TEST_CUDA_NEWEST"));
    }
}
