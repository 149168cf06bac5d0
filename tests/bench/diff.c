#include "diff/diff.h"
#include "base/file.h"
#include "base/words.h"
#include "diff/verdict.h"
#include "tests/bench/bench.h"

enum { ROUNDS = 5, LONG_KERNEL = 100000 };

static void time_commands(const char *file, const char *edited)
{
    g_autofree char *original = read_text(edited);
    g_autoptr(GArray) ratios = samples_new();
    g_autoptr(GArray) repeats = samples_new();
    for (int round = 0; round < ROUNDS; round++) {
        g_free(make_edit(edited, original));
        time_command(WORDS("git", "-c", "user.name=bench", "-c", "user.email=bench@localhost",
                           "commit", "-qam", "edit"),
                     0);
        g_free(make_edit(edited, original));
        double by_hand = time_by_hand(file, NULL);
        samples_add(ratios, time_command(WORDS(cupane_path, "diff", file), 1) / by_hand);
        samples_add(repeats, time_command(WORDS(cupane_path, "diff", file), 1));
    }
    write_text(edited, original);
    g_autofree char *first = g_strdup_printf("%s: first diff, in builds by hand", file);
    g_autofree char *again = g_strdup_printf("%s: the same diff again", file);
    report(first, percentile(ratios, 50), "x", "under 1.25");
    report(again, percentile(repeats, 50), "ms", "under 100");
}

/* No compiler makes such a kernel in reasonable time, so its text is made up: the usual opcodes,
 * other registers on each side, and one instruction in a hundred changed. */
static Listing *long_listing(int side)
{
    static const char *const forms[] = {"FFMA",    "FFMA",  "FFMA",     "IMAD",
                                        "LDS.128", "IADD3", "LOP3.LUT", "FMUL"};
    GRand *shared = g_rand_new_with_seed(1), *own = g_rand_new_with_seed(2 + side);
    GString *sass = g_string_new(".section .text.k,\n");
    for (int i = 0; i < LONG_KERNEL; i++) {
        unsigned choice = g_rand_int(shared);
        if (g_rand_int_range(own, 0, 100) == 0)
            choice = g_rand_int(own);
        g_string_append_printf(sass, "/*%x*/ %s R%d, R%d, R%d, %#x ;\n", 16 * i,
                               forms[choice % G_N_ELEMENTS(forms)], g_rand_int_range(own, 0, 200),
                               g_rand_int_range(own, 0, 200), g_rand_int_range(own, 0, 200),
                               choice % G_N_ELEMENTS(forms) < 3 ? 0 : choice >> 26);
    }
    g_auto(Products) products = {.ptx = bytes_from_text(".entry k()\n{\n}\n"),
                                 .sass = g_string_free_to_bytes(sass)};
    Listing *listing = listing_new("sm_80", "/");
    listing_add_module(listing, &products, NULL);
    listing_finish(listing, "/k.cu", NULL, NULL);
    g_rand_free(shared);
    g_rand_free(own);
    return listing;
}

void bench_diff(void)
{
    time_command(WORDS("git", "init", "-q"), 0);
    time_command(WORDS("git", "add", "*.cu", "*.cuh"), 0);
    time_commands("small.cu", "small.cu");
    time_commands("groups.cu", "groups.cu");
    time_commands("header.cu", "tiled.cuh");

    g_autoptr(Listing) before = long_listing(OLD);
    g_autoptr(Listing) after = long_listing(NEW);
    double began_at = now_ms();
    g_autoptr(Diff) diff = diff_new(before, after);
    kernel_diff_judge(diff->kernels->pdata[0]);
    report("aligning 100,000 instructions", now_ms() - began_at, "ms", "under 500");
}
