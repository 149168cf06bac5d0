/* A form beyond source, PTX and SASS needs no code of its own. */
#include "base/file.h"
#include "tests/unit/unit.h"
#include "ui/model/links.h"
#include "ui/model/navigate.h"
#include "ui/model/rows.h"

static void load_source(SourceFile *file, void *data G_GNUC_UNUSED)
{
    g_autoptr(GBytes) bytes = bytes_from_text("def k():\n    x = load()\n    store(x)\n");
    file->text = text_new(bytes);
}

/* `forms` are added in order; the last has a load from line 2 and `store` from line 3. */
static Listing *listing_with(const char *const *forms, const char *store)
{
    g_auto(Products) products = {
        .ptx = bytes_from_text(".entry k()\n{\n.loc 1 2 0\nld.u32 %r1, [%rd1];\n"
                               ".loc 1 3 0\nst.u32 [%rd1], %r1;\n}\n.file 1 \"/k.py\"\n"),
        .sass =
            bytes_from_text(".section .text.k\n"
                            "//## File \".nv_debug_ptx_txt\", line 4\n/*0000*/ LDG R0, [R2];\n"
                            "//## File \".nv_debug_ptx_txt\", line 6\n/*0010*/ STG [R2], R0;\n")};
    Listing *listing = listing_new("sm_80", "/");
    assert_true(listing_add_module(listing, &products, NULL));
    for (const char *const *name = forms; *name; name++) {
        Form form = listing_add_form(listing, *name);
        const char *lines[] = {"tt.func @k() {", "  %0 = tt.load %p", store};
        for (uint32_t i = 0; !name[1] && i < G_N_ELEMENTS(lines); i++)
            listing_add_line(listing, 0, form, lines[i],
                             sources_add_frame(listing->sources, (Frame){.line = i + 1}));
    }
    listing_finish(listing, "/k.py", load_source, NULL);
    return listing;
}

static void assert_only_link(const View *view, Form form, int row)
{
    assert_int_equal(view->panes[form].linked->len, 1);
    assert_true(pane_links(&view->panes[form], row));
}

TEST(a_fourth_form_is_shown_and_linked_both_ways)
{
    g_autoptr(Listing) listing = listing_with((const char *[]){"TTIR", NULL}, "  tt.store %p, %0");
    Form ir = listing_find_form(listing, "TTIR");
    g_autoptr(View) view = view_new();
    view_set_height(view, 10);
    view_set_listing(view, listing, NULL);
    view_hold(view, 1, ir);

    view_go_to_row(view, FORM_SOURCE, 1);
    assert_only_link(view, ir, 1);
    view_go_to_row(view, FORM_SASS, 1);
    assert_only_link(view, ir, 2);
    view_go_to_row(view, ir, 1);
    assert_only_link(view, FORM_SOURCE, 1);
    assert_only_link(view, FORM_SASS, 0);
    assert_null(view_search(view, "tt.store", 1));
    assert_owned_string(g_string_free(view_copy(view, false), FALSE), "  tt.store %p, %0\n");

    view_hold(view, 0, ir);
    assert_int_equal(view_pane_of(view, FORM_SOURCE), 1);
    view_focus(view, FORM_PTX);
    assert_int_equal(view_pane_of(view, FORM_PTX), 1);

    view_focus(view, ir);
    g_autoptr(Listing) plain = listing_with((const char *[]){NULL}, NULL);
    view_set_listing(view, plain, diff_new(listing, plain));
    assert_int_equal(view->held[0], FORM_SOURCE);
    assert_true(jumps_go_back(view));
    assert_int_equal(view->focus, FORM_SOURCE);
}

TEST(a_fourth_form_is_compared_with_the_one_of_its_name)
{
    g_autoptr(Listing) plain = listing_with((const char *[]){NULL}, NULL);
    g_autoptr(Listing) before = listing_with((const char *[]){"TTIR", NULL}, "tt.store %p, %0");
    g_autoptr(Listing) after =
        listing_with((const char *[]){"Other", "TTIR", NULL}, "tt.store %q, %0");
    Form ir = listing_find_form(after, "TTIR");

    g_autoptr(Diff) diff = diff_new(before, after);
    const Sheet *sheet = kernel_diff_sheet(diff->kernels->pdata[0], ir);
    assert_int_equal(sheet->sides[OLD]->lines->len, 3);
    for (int line = 0; line < 3; line++)
        assert_int_equal(sheet_row_is_change(sheet, sheet->row_of[NEW][line]), line == 2);

    g_autoptr(Diff) gained = diff_new(plain, after);
    sheet = kernel_diff_sheet(gained->kernels->pdata[0], ir);
    assert_int_equal(sheet->rows->len, 3);
    assert_int_equal(sheet_row(sheet, 0)->kind, ROW_ADDED);
}
