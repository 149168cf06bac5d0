#include "pipeline/shortcut/forecast.h"
#include "base/file.h"
#include "base/scratch.h"
#include "pipeline/preprocess/preprocess.h"
#include "tests/unit/unit.h"

static void write_in(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = file_write_text_in(folder, name, text, NULL);
    assert_non_null(path);
}

static GBytes *preprocessed(const Compilation *compilation)
{
    g_auto(Preprocessed) run = {0};
    assert_true(preprocess(compilation->recipe, compilation->plan, NULL, NULL, &run, NULL));
    return g_steal_pointer(&run.text);
}

#define UNIT "k \"1\".cu"

static void check_file(const char *name, const char *before, const char *after, bool is_foreseen)
{
    g_autoptr(Scratch) folder = scratch_new(NULL);
    write_in(folder, "h.cuh", "#pragma once\n#define TWICE(x) (2 * (x))\nint h;\n");
    write_in(folder, "sub/near.cuh", "#pragma once\nint near;\n");
    write_in(folder, UNIT, "#include \"sub/edited.cuh\"\n#include <cstdio>\nint last;\n");
    write_in(folder, name, before);
    g_autoptr(Request) request = g_new(Request, 1);
    *request = (Request){.file = g_build_filename(folder, UNIT, NULL), .arch = g_strdup("sm_80")};
    g_autoptr(Recipe) recipe = recipe_new(request, NULL, NULL, NULL);
    g_autoptr(Plan) plan = plan_new(recipe, false, NULL, NULL);
    Compilation compilation = {.recipe = recipe, .plan = plan};
    g_autoptr(GBytes) last = compilation.text = preprocessed(&compilation);
    g_autoptr(Forecast) forecast = forecast_start(&compilation);
    assert_non_null(forecast);
    while (!forecast_is_ready(forecast)) {
        assert_true(forecast_waits_on(forecast, &compilation));
        g_usleep(G_TIME_SPAN_MILLISECOND);
    }

    write_in(folder, name, after);
    g_autoptr(GBytes) guess = forecast_finish(forecast, NULL);
    assert_int_equal(guess != NULL, is_foreseen);
    g_autoptr(GBytes) truth = guess ? preprocessed(&compilation) : NULL;
    assert_true(!guess || g_bytes_equal(guess, truth));
}

static void check(const char *before, const char *after, bool is_foreseen)
{
    check_file(UNIT, before, after, is_foreseen);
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
    check("#include <vector>\n\nint a;\n", "#include <vector>\n\nint b;\n", true);
    check("#include <vector>\n#include <vector>\nint a;\n",
          "#include <vector>\n#include <vector>\n#pragma once\nint b;\n", true);
    check("#ifndef G\n#if 0\n#else\n" TOP "#endif\nint a;\n#else\nint c;\n#endif\n",
          "#ifndef G\n#if 0\n#else\n" TOP "#endif\nint b;\n#else\nint c;\n#endif\n", true);
    check("#if 1\n" TOP "#endif\nint a;\n", "#if 1\n" TOP "#endif\nint b;\n", true);
}

#define GUARD "#ifndef EDITED\n#define EDITED\n"
#define NEAR "#pragma once\n#include \"near.cuh\"\n"

TOOLKIT_TEST(so_has_a_forecast_for_a_header)
{
    check_file("sub/edited.cuh", GUARD "int a;\n#endif\n", GUARD "\nint b;\n#endif\n", true);
    check_file("sub/edited.cuh", NEAR NEAR "int a;\n", NEAR NEAR "int b = __LINE__;\n", true);
}

TOOLKIT_TEST(there_is_none_where_it_would_not_help)
{
    check(TOP "int a;\n", TOP "int a; // remark\n", false);
    check(TOP "int a;\n", "#define a b\n" TOP "int a;\n", false);
    check(TOP "int a;\n", TOP "#error\n", false);
}
