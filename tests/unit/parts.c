/* Listings that are put together from the products of single kernels. */
#include "base/file.h"
#include "diff/verdict.h"
#include "listing/names/pattern.h"
#include "tests/unit/unit.h"
#include "ui/model/navigate.h"
#include "ui/model/rows.h"

static const char ptx_text[] = ".entry a()\n{\n.loc 1 2 0\nret;\n}\n"
                               ".entry b()\n{\n.loc 1 12 0\nret;\n}\n"
                               ".file 1 \"/k.cu\"\n";

static void assert_symbols(const Listing *listing, const char *expected)
{
    GString *symbols = g_string_new("");
    for (unsigned i = 0; i < listing->kernels->len; i++)
        g_string_append(symbols, listing_kernel(listing, i)->symbol);
    assert_owned_string(g_string_free(symbols, FALSE), expected);
}

TEST(parts_share_their_ptx_and_units_keep_their_kernels)
{
    g_auto(Products) whole = {.ptx = bytes_from_text(ptx_text)};
    g_auto(Products) one = {.ptx = bytes_from_text(".entry b()\n{\nret;\n}\n")};
    g_autoptr(Listing) listing = listing_new("sm_80", "/");
    assert_true(listing_add_module(listing, &one, NULL));
    assert_true(listing_add_part(listing, &whole, NULL));
    assert_true(listing_add_part(listing, &whole, NULL));
    assert_symbols(listing, "ab");
    assert_ptr_equal(listing_kernel(listing, 1)->module, listing->modules->pdata[0]);
    assert_int_equal(listing->ptx_texts->len, 2);
    assert_true(listing_add_module(listing, &whole, NULL));
    assert_symbols(listing, "abab");
}

TEST(the_report_on_a_repeated_kernel_counts_for_no_other)
{
    g_auto(Products) one = {.ptx = bytes_from_text(".entry b()\n{\nret;\n}\n")};
    g_auto(Products) whole = {.ptx = bytes_from_text(ptx_text),
                              .log = bytes_from_text("ptxas info : Function properties for a\n"
                                                     "ptxas info : Used 8 registers\n"
                                                     "ptxas info : Function properties for b\n"
                                                     "ptxas info : Used 99 registers\n")};
    g_autoptr(Listing) listing = listing_new("sm_80", "/");
    assert_true(listing_add_part(listing, &one, NULL));
    assert_true(listing_add_part(listing, &whole, NULL));
    assert_int_equal(listing_kernel(listing, 0)->resources[RESOURCE_REGISTERS], 8);
}

static void load_blank_lines(SourceFile *file, void *data)
{
    (void)data;
    g_autofree char *lines = g_strnfill(40, '\n');
    g_autoptr(GBytes) bytes = bytes_from_text(lines);
    file->text = text_new(bytes);
}

static Listing *outlined(void)
{
    const KernelOutline outlines[] = {
        {.symbol = "d"}, {"b", "/k.cu", 11, 14}, {"c", "/k.cu", 20, 30}, {.symbol = "a"}};
    g_auto(Products) whole = {.ptx = bytes_from_text(ptx_text)};
    Listing *listing = listing_new("sm_80", "/");
    assert_true(listing_add_module(listing, &whole, NULL));
    listing_add_outlines(listing, outlines, G_N_ELEMENTS(outlines));
    listing_finish(listing, "/k.cu", load_blank_lines, NULL);
    return listing;
}

TEST(kernels_without_code_are_found_shown_and_compared)
{
    g_autoptr(Listing) listing = outlined();
    assert_symbols(listing, "dbca");
    assert_string_equal(pattern_first_kernel(listing, NULL, 25)->symbol, "c");
    assert_string_equal(pattern_first_kernel(listing, NULL, 19)->symbol, "c");
    assert_string_equal(pattern_first_kernel(listing, NULL, 14)->symbol, "b");

    g_autoptr(View) view = view_new();
    view_set_height(view, 10);
    view_set_listing(view, listing, NULL);
    view_go_to_row(view, FORM_SOURCE, 24);
    assert_string_equal(view->kernel->symbol, "c");
    assert_false(kernel_has_code(view->kernel));
    assert_non_null(view_follow(view));

    g_autoptr(Listing) again = outlined();
    view_set_listing(view, again, diff_new(listing, again));
    assert_string_equal(view->kernel->symbol, "c");
    for (unsigned i = 0; i < again->kernels->len; i++) {
        view_step_kernel(view, 1);
        KernelDiff *pair = diff_find(view->changes, view->kernel);
        assert_string_equal(pair->kernels[OLD]->symbol, view->kernel->symbol);
        kernel_diff_judge(pair);
        for (Form form = FORM_SOURCE; form <= FORM_SASS; form++) {
            view_focus(view, form);
            g_string_free(view_copy(view, true), TRUE);
            assert_non_null(kernel_diff_sheet(pair, form));
        }
    }
}
