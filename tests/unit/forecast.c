#include "pipeline/shortcut/forecast.h"
#include "base/file.h"
#include "base/scratch.h"
#include "pipeline/preprocess/preprocess.h"
#include "tests/unit/unit.h"

static void write_in(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GBytes) content = bytes_from_text(text);
    assert_true(file_write(path, content, NULL));
}

static GBytes *preprocessed(const Compilation *compilation)
{
    g_auto(Preprocessed) run = {0};
    assert_true(preprocess(compilation->recipe, compilation->plan, NULL, NULL, &run, NULL));
    return g_steal_pointer(&run.text);
}

static void check(const char *before, const char *after, bool is_foreseen)
{
    g_autoptr(Scratch) folder = scratch_new(NULL);
    write_in(folder, "h.cuh", "#pragma once\n#define TWICE(x) (2 * (x))\nint h;\n");
    write_in(folder, "k \"1\".cu", before);
    g_autoptr(Request) request = g_new(Request, 1);
    *request = (Request){g_build_filename(folder, "k \"1\".cu", NULL), .arch = g_strdup("sm_80")};
    g_autoptr(Recipe) recipe = recipe_new(request, NULL, NULL, NULL);
    g_autoptr(Plan) plan = plan_new(recipe, false, NULL, NULL);
    Compilation compilation = {.recipe = recipe, .plan = plan};
    g_autoptr(GBytes) last = compilation.text = preprocessed(&compilation);
    g_autoptr(Forecast) forecast = forecast_start(&compilation, g_bytes_get_size(last));
    assert_non_null(forecast);

    write_in(folder, "k \"1\".cu", after);
    g_autoptr(GBytes) guess = forecast_finish(forecast, NULL);
    assert_int_equal(guess != NULL, is_foreseen);
    g_autoptr(GBytes) truth = guess ? preprocessed(&compilation) : NULL;
    assert_true(!guess || g_bytes_equal(guess, truth));
}

#define TOP "#include <cassert>\n#include \"h.cuh\"\n"

TOOLKIT_TEST(a_forecast_has_the_bytes_of_the_real_text)
{
    check("int a;\n", "int b;", true);
    check("\xef\xbb\xbfint a;\r\n", "\xef\xbb\xbfint b;\r\n", true);
    check(TOP "int a;\n", TOP "\n\n\n\n\n\n\n\n\n\nvoid f() { assert(TWICE(__LINE__)); }\n\n",
          true);
    check(TOP "int a;\n", TOP "// remark\n\nint a;\n", true);
    check("int a;\n", "int a;\n" TOP TOP, true);
    check("#ifndef G\n#if 0\n#else\n" TOP "#endif\nint a;\n#else\nint c;\n#endif\n",
          "#ifndef G\n#if 0\n#else\n" TOP "#endif\nint b;\n#else\nint c;\n#endif\n", true);
    check("#if 1\n" TOP "#endif\nint a;\n", "#if 1\n" TOP "#endif\nint b;\n", true);
}

TOOLKIT_TEST(there_is_none_where_it_would_not_help)
{
    check(TOP "int a;\n", TOP "int a; // remark\n", false);
    check(TOP "int a;\n", "#define a b\n" TOP "int a;\n", false);
    check(TOP "int a;\n", TOP "#error\n", false);
}
