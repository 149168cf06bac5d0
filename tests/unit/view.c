#include "base/words.h"
#include "tests/unit/unit.h"
#include "ui/model/links.h"
#include "ui/model/navigate.h"
#include "ui/model/rows.h"

#include <string.h>

static View *view_of(Listing *listing, const char *label, int height)
{
    View *view = view_new();
    view_set_height(view, height);
    view_set_listing(view, listing, NULL);
    view_open_kernel(view, kernel_labelled(listing, label));
    return view;
}

static void assert_cursor_on(View *view, const char *part)
{
    g_autoptr(GString) buffer = g_string_new("");
    const char *text = row_text(view, view->focus, view_scroll(view)->cursor, buffer);
    if (!strstr(text, part))
        fail_msg("'%s' is not in '%s'", part, text);
}

/* Whatever a row of code links to must link back to it, from every frame of its chain. */
static void check_links_back(View *view, Form form, int row)
{
    Form other = form == FORM_SASS ? FORM_PTX : FORM_SASS;
    view_go_to_row(view, form, row);
    FrameId chain = view->chain;
    if (view->panes[other].linked->len) {
        view_go_to_row(view, other, g_array_index(view->panes[other].linked, int, 0));
        assert_true(pane_links(&view->panes[form], row));
        assert_int_equal(view->chain, chain);
    }
    for (FrameId id = chain; id; id = sources_frame(view->listing->sources, id)->caller) {
        const Frame *frame = sources_frame(view->listing->sources, id);
        view_set_file(view, frame->file);
        view_go_to_row(view, FORM_SOURCE, (int)frame->line - 1);
        assert_true(pane_links(&view->panes[form], row));
        assert_int_equal(view->panes[FORM_SASS].linked->len,
                         kernel_line_cost(view->kernel, frame->file, frame->line)->instructions);
    }
}

TOOLKIT_TEST(links_agree_in_all_six_directions)
{
    const char *cases[][2] = {{"inline.cu", "twice"},
                              {"noinline.cu", "divides"},
                              {"asm.cu", "bits"},
                              {"loop.cu", "total"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Listing) listing = compile_data(cases[i][0], "");
        g_autoptr(View) view = view_of(listing, cases[i][1], 10);
        for (Form form = FORM_PTX; form <= FORM_SASS; form++) {
            assert_true(view->panes[form].scroll.count > 10);
            for (int row = 0; row < view->panes[form].scroll.count; row++)
                check_links_back(view, form, row);
        }
    }
}

TOOLKIT_TEST(a_pane_scrolls_only_when_nothing_linked_shows)
{
    g_autoptr(Listing) listing = compile_data("loop.cu", "");
    g_autoptr(View) view = view_of(listing, "total", 30);
    const Scroll *sass = &view->panes[FORM_SASS].scroll;
    view_go_to_row(view, FORM_SOURCE, 2);
    assert_int_equal(sass->top, 0);
    view_go_to_row(view, FORM_SOURCE, 4);
    assert_true(sass->top > 0 && pane_links(&view->panes[FORM_SASS], sass->cursor));
}

TOOLKIT_TEST(calls_are_followed_and_returned_from)
{
    g_autoptr(Listing) listing = compile_data("noinline.cu", "");
    g_autoptr(View) view = view_of(listing, "calls", 30);
    view_focus(view, FORM_SASS);
    assert_null(view_search(view, "CALL", 1));
    assert_null(view_follow(view));
    assert_int_equal(sources_frame(listing->sources, view->frame)->line, 2);
    assert_true(jumps_go_back(view));
    assert_cursor_on(view, "CALL.REL.NOINC `(square_plus_one)");

    view_focus(view, FORM_PTX);
    assert_cursor_on(view, "call.uni");
    assert_null(view_follow(view));
    assert_cursor_on(view, ".func");
}

TOOLKIT_TEST(an_indirect_branch_goes_to_its_first_target)
{
    g_autoptr(Listing) listing = compile_data("switch.cu", "");
    g_autoptr(View) view = view_of(listing, "dispatch", 30);
    view_focus(view, FORM_SASS);
    assert_null(view_search(view, "BRX", 1));
    const char *targets = strstr(row_instruction(view, view_scroll(view)->cursor)->text, ".L_x_");
    assert_null(view_follow(view));
    assert_int_equal(row_index(view, FORM_SASS, view_scroll(view)->cursor),
                     kernel_find_label(view->kernel, targets, strcspn(targets, ",\"")));
}

TOOLKIT_TEST(the_cursor_survives_an_edit_and_a_rename)
{
    g_autoptr(Listing) before =
        compile_text("__global__ void other(int *p) { *p = 1; }\n"
                     "__global__ void k(int *p) {\np[0] = 7;\np[9] = 8;\n}\n",
                     "");
    g_autoptr(Listing) after =
        compile_text("// new\n__global__ void other(int *p) { *p = 1; }\n"
                     "__global__ void k(int *p, int n) {\np[n] = n;\np[0] = 7;\np[9] = 9;\n}\n",
                     "");
    for (Form form = 0; form < FORM_COUNT; form++) {
        const char *needle = WORDS("p[9]", "+36]", "+0x24]")[form];
        g_autoptr(View) view = view_of(before, "k", 30);
        view_focus(view, form);
        assert_null(view_search(view, needle, 1));
        view_set_listing(view, after, diff_new(before, after));
        assert_string_equal(view->kernel->name, "k(int*, int)");
        assert_cursor_on(view, needle);
    }
}

static void do_something(View *view, GRand *random, Listing *const listings[2])
{
    const char *(*const steps[])(View *, int) = {view_step_kernel, view_step_match,
                                                 view_step_change};
    const char *(*const moves[])(View *) = {view_to_caller, view_to_callee, view_follow};
    int choice = g_rand_int_range(random, 0, 3);
    switch (g_rand_int_range(random, 0, 10)) {
    case 0:
        steps[choice](view, g_rand_boolean(random) ? 1 : -1);
        break;
    case 1:
        moves[choice](view);
        break;
    case 2:
        view_focus(view, (Form)choice);
        break;
    case 3:
        view_set_shown(view, g_rand_int(random) & 0x7f);
        break;
    case 4:
        view_set_height(view, g_rand_int_range(random, 0, 40));
        break;
    case 5:
        jumps_go_back(view);
        break;
    case 6:
        view_set_listing(view, listings[choice % 2], diff_new(view->listing, listings[choice % 2]));
        break;
    case 7:
        view->anchor = choice ? NO_ROW : view_scroll(view)->cursor;
        break;
    default:
        scroll_act(view_scroll(view), (Action)g_rand_int_range(random, 1, ACTION_GO_TO), choice);
        view_sync(view);
    }
}

TOOLKIT_TEST(random_use_keeps_every_cursor_on_a_row)
{
    g_autoptr(Listing) first = compile_data("inline.cu", "");
    g_autoptr(Listing) second = compile_data("inline.cu", "-G");
    g_autoptr(View) view = view_of(first, "twice", 10);
    GRand *random = g_rand_new_with_seed(3);
    for (int round = 0; round < 5000; round++) {
        do_something(view, random, (Listing *[]){first, second});
        for (int form = 0; form < FORM_COUNT; form++) {
            const Scroll *scroll = &view->panes[form].scroll;
            assert_in_range(scroll->cursor, 0, MAX(scroll->count - 1, 0));
            assert_true(scroll_shows(scroll, scroll->cursor));
        }
    }
    g_rand_free(random);
}
