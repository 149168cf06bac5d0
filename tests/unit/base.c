#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "base/words.h"
#include "tests/unit/unit.h"
#include "toolchain/project/includes.h"

#include <string.h>

TEST(lines_end_as_the_compiler_ends_them)
{
    g_autoptr(GBytes) content = bytes_from_text("\xEF\xBB\xBFone\r\ntwo\rcaf\xE9\n\nlast");
    g_autoptr(Text) text = text_new(content);
    const char *expected[] = {"", "one", "two", "caf\uFFFD", "", "last", ""};
    assert_int_equal(text_line_count(text), 5);
    for (unsigned i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_string_equal(text_line(text, i), expected[i]);
}

TEST(control_characters_are_spelt_out)
{
    assert_owned_string(printable("a\033[2J\x7f\xC2\x9B\tb\n"), "a^[[2J^?<U+009B>\tb\n");
}

TEST(quoted_words_parse_back)
{
    GRand *random = g_rand_new_with_seed(1);
    static const char alphabet[] = "a -'\"\\$`#;\n*";
    for (int round = 0; round < 500; round++) {
        char letters[3][6] = {{0}};
        for (int word = 0; word < 3; word++)
            for (int i = g_rand_int_range(random, 0, 6); i-- > 0;)
                letters[word][i] = alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
        g_autofree char *quoted = words_quote((char *[]){letters[0], letters[1], letters[2], NULL});
        g_auto(GStrv) parsed = words_parse(quoted, NULL);
        assert_int_equal(g_strv_length(parsed), 3);
        for (int word = 0; word < 3; word++)
            assert_string_equal(parsed[word], letters[word]);
    }
    g_rand_free(random);
}

TEST(paths)
{
    assert_owned_string(path_normalise("./b//c/../d.h", "/nowhere/a"), "/nowhere/a/b/d.h");
    assert_owned_string(path_tidy("/../../x"), "/x");
    assert_string_equal(path_below("/a/b/c", "/a"), "b/c");
    assert_string_equal(path_below("/a", "/"), "a");
    assert_null(path_below("/ab/c", "/a"));
    assert_owned_string(path_stem("/a.b/k.sm.cu"), "k.sm");
}

TEST(includes_are_found_without_preprocessing)
{
    g_autoptr(GBytes) content =
        bytes_from_text("# include <a/b.h>\n#if __has_include(\"c.h\")\n#include_next <d.h>\n// we "
                        "include \"no\"\n");
    g_autoptr(GArray) includes = includes_scan(content);
    const Include *found = (const Include *)includes->data;
    assert_int_equal(includes->len, 3);
    assert_string_equal(found[0].name, "a/b.h");
    assert_true(found[1].is_quoted && !found[0].is_quoted && found[2].is_next);
}

TEST(a_child_that_hangs_crashes_or_floods_is_an_error)
{
    const struct {
        const char *script, *message;
        int time_limit_ms;
    } cases[] = {{"sleep 60 & wait", "did not finish", 50},
                 {"kill -SEGV $$", "sh crashed", 0},
                 {"yes >&2", "printed more than", 0},
                 {"echo why >&2; false", "why", 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        Command command = {WORDS("sh", "-c", cases[i].script),
                           .time_limit_ms = cases[i].time_limit_ms};
        assert_null(process_capture(&command, NULL, &error));
        assert_non_null(strstr(error->message, cases[i].message));
    }
}
