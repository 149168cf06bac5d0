#include "base/file.h"
#include "base/words.h"
#include "tests/unit/unit.h"
#include "ui/model/layout.h"
#include "ui/model/search.h"
#include "ui/term/keymap.h"
#include "ui/term/syntax.h"
#include "ui/term/theme.h"

#include <string.h>

static void check_layout(int width, int height, const Arrangement *arrangement)
{
    Layout layout = layout_compute((Rect){.width = width, .height = height}, arrangement);
    int x = 0, count = 0;
    for (int form = 0; form < PANE_COUNT; form++) {
        Rect pane = layout.panes[form];
        if (!pane.width)
            continue;
        assert_int_equal(pane.x, x);
        assert_int_equal(pane.height + layout.header.height + layout.status.height +
                             layout.panel.height,
                         height);
        x += pane.width + 1;
        count++;
    }
    assert_int_equal(x, width + 1);
    assert_true(layout.panes[arrangement->focus].width > 0);
    assert_int_equal(count, 1 + (width >= 80) + (width >= 120));
}

TEST(panes_fill_every_size_exactly)
{
    for (int width = 1; width <= 260; width++)
        for (int height = 1; height <= 24; height++)
            for (int focus = 0; focus < PANE_COUNT; focus++)
                check_layout(
                    width, height,
                    &(Arrangement){.focus = focus, .companion = 2, .panel_rows = height % 10});
}

TEST(no_default_key_is_bound_twice)
{
    g_autoptr(Keymap) keymap = keymap_new(NULL, NULL);
#define AS_CHECK(id, name, keys, help)                                                             \
    assert_non_null(after_prefix(*(keys) ? (keys) : ":" name, keymap_hint(keymap, ACTION_##id)));
    ACTIONS(AS_NOTHING, AS_CHECK)
    assert_int_equal(keymap_action(keymap, PRESS_CONTROL('D')), ACTION_HALF_DOWN);
}

static double luminance(int32_t rgb)
{
    double sum = 0;
    const double weights[] = {0.0722, 0.7152, 0.2126};
    for (int i = 0; i < 3; i++) {
        double channel = (rgb >> 8 * i & 0xff) / 255.0;
        sum += weights[i] * channel * channel;
    }
    return sum + 0.05;
}

TEST(every_theme_is_readable_at_every_depth)
{
    g_autoptr(GPtrArray) names = theme_names();
    assert_int_equal(names->len, 4);
    for (unsigned i = 0; i < names->len; i++) {
        Theme theme;
        const int depths[] = {8, 16, 256, COLOUR_RGB};
        for (size_t depth = 0; depth < G_N_ELEMENTS(depths); depth++) {
            assert_true(theme_load(&theme, names->pdata[i], depths[depth], NULL));
            for (int style = 0; style < STYLE_COUNT; style++)
                assert_true(MAX(theme.looks[style].foreground, theme.looks[style].background) <
                            depths[depth]);
            assert_true(theme.looks[STYLE_CURSOR].background >= 0 ||
                        theme.looks[STYLE_CURSOR].attributes);
        }
        int32_t ground = theme.looks[STYLE_TEXT].background;
        for (int style = STYLE_KEYWORD; ground >= 0 && style < STYLE_COUNT; style++) {
            double ratio = luminance(theme.looks[style].foreground) / luminance(ground);
            assert_true(ratio > 3 || ratio < 1.0 / 3);
        }
    }
}

TEST(colours_go_to_the_nearest)
{
    int32_t colour;
    assert_true(colour_parse("#5f87ae", &colour));
    assert_int_equal(colour_for_terminal(colour, 256), 67);
    assert_true(colour_parse("bright-red", &colour));
    assert_int_equal(colour_for_terminal(colour, 8), 1);
    assert_false(colour_parse("#12345", &colour));
}

TEST(fuzzy_search_prefers_runs_and_word_starts)
{
    assert_true(fuzzy_score("gemm_tile", "gt") > fuzzy_score("weights", "gt"));
    assert_true(fuzzy_score("gemm<128,8>", "128") > fuzzy_score("gemm<12,8>", "128"));
    assert_true(fuzzy_score("sm_90", "90") > fuzzy_score("sm_90a", "90"));
    assert_int_equal(fuzzy_score("saxpy", "ys"), FUZZY_NO_MATCH);
}

TEST(syntax_colours)
{
    bool in_comment = true;
    const char *line = "a */ return \"//\" + 1; /* b";
    g_autofree uint8_t *source = syntax_of_source("k.cu", line, &in_comment);
    assert_true(source[0] == STYLE_COMMENT && source[5] == STYLE_KEYWORD &&
                source[13] == STYLE_STRING && source[19] == STYLE_NUMBER && in_comment);
    g_autofree uint8_t *fortran =
        syntax_of_source("k.CUF", "ATTRIBUTES(global) real // 'a!' ! b", &in_comment);
    assert_true(fortran[0] == STYLE_KEYWORD && fortran[19] == STYLE_TYPE &&
                fortran[24] == STYLE_TEXT && fortran[29] == STYLE_STRING &&
                fortran[34] == STYLE_COMMENT);
    g_autofree uint8_t *sass = syntax_of_assembly("@!P0 LDG.E R2, [R4.64+0x8]", false);
    assert_true(sass[2] == STYLE_PREDICATE && sass[5] == STYLE_OPCODE &&
                sass[9] == STYLE_MODIFIER && sass[11] == STYLE_REGISTER &&
                sass[22] == STYLE_NUMBER);
}

#define GROUP_ENTRY(title) ".El\n.Ss " title "\n.Bl -tag -width \"Space Ctrl-F PgDn\" -compact\n",
#define KEY_ENTRY(id, name, keys, help) ".It Ic \"\\&" keys "\"\n" help " [" name "]\n",

TEST(the_manual_has_just_the_keys_of_the_table)
{
    g_autofree char *path = g_build_filename(g_getenv("TESTS_DIR"), "..", "man", "cupane.1", NULL);
    g_autoptr(GBytes) manual = file_read(path, MIB, NULL);
    const char *at = strstr(strstr(bytes_text(manual), ".Sh KEYS"), ".Ss ");
    const char *const entries[] = {ACTIONS(GROUP_ENTRY, KEY_ENTRY) ".El\n.Sh "};
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
        const char *entry = entries[i] + (i ? 0 : strlen(".El\n"));
        if (!g_str_has_prefix(at, entry))
            fail_msg("man/cupane.1 should go on with:\n%s", entry);
        at += strlen(entry);
    }
}
