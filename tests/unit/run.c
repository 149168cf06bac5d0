#include "base/file.h"
#include "base/words.h"
#include "run/heat.h"
#include "run/sanitizer.h"
#include "tests/unit/unit.h"
#include "ui/run/transcript.h"

#include <string.h>

static const FaultFrame *first_frame(const SanitizerLog *log, unsigned fault)
{
    return (const FaultFrame *)((Fault *)log->faults->pdata[fault])->frames->data;
}

TEST(both_spellings_of_a_place_are_read)
{
    g_auto(SanitizerLog) log = sanitizer_log_begin();
    sanitizer_read(&log, "memcheck",
                   "mine========= Invalid __shared__ read of size 4 bytes\n"
                   "=========     at 0xb0 in /a b/k.cu:4:ns::k(int *)\n"
                   "=========\n"
                   "========= Invalid __shared__ read of size 4 bytes\r\n"
                   "=========     at operator+(V, V)+0x1c0 in /a:b/k.cu:9\r\n");
    assert_false(log.is_complete);
    assert_int_equal(log.faults->len, 2);
    assert_string_equal(first_frame(&log, 0)->function, "ns::k(int *)");
    assert_string_equal(first_frame(&log, 0)->file, "/a b/k.cu");
    assert_int_equal(first_frame(&log, 0)->offset, 0xb0);
    assert_string_equal(first_frame(&log, 1)->function, "operator+(V, V)");
    assert_string_equal(first_frame(&log, 1)->file, "/a:b/k.cu");
    assert_int_equal(first_frame(&log, 1)->line, 9);
}

TEST(what_the_sanitizer_only_mentions_is_no_finding)
{
    g_auto(SanitizerLog) log = sanitizer_log_begin();
    sanitizer_read(&log, "memcheck",
                   "========= Process ID:             7\n"
                   "========= Display Driver version: 580.1\n"
                   "========= \n"
                   "========= Some notice\n"
                   "========= Warning: of a new kind\n"
                   "=========     at 0xd0 in void k<(int)1>(int *)\n"
                   "=========     Device Frame:void ns::j(int *) [0x40]\n"
                   "========= \n"
                   "========= ERROR SUMMARY: 1 error\n");
    sanitizer_read(&log, "initcheck",
                   "========= Another notice\n========= \n========= ERROR SUMMARY: 0 errors\n");
    assert_int_equal(log.complaints->len, 4);
    assert_int_equal(log.faults->len, 1);
    assert_string_equal(first_frame(&log, 0)[1].function, "void ns::j(int *)");
    assert_int_equal(first_frame(&log, 0)[1].offset, 0x40);
}

TEST(samples_are_counted_once_under_any_of_their_names)
{
    for (const char *const *name = WORDS("smsp__pcsamp_sample_count", "# Samples"); *name; name++) {
        g_autofree char *csv =
            g_strdup_printf("\"Kernel Name\",\"k\"\n\"Address\",\"Source\",\"%s\",\"Warp Stall "
                            "Sampling (All Cycles)\"\n"
                            "\"0x100\",\"EXIT\",\"7\",\"7\"\n",
                            *name);
        g_autoptr(Profile) profile = profile_read(csv, NULL);
        const ProfiledCode *code = profile->codes->pdata[0];
        assert_int_equal(g_array_index(code->rows, ProfileRow, 0).counters.counts[MEASURE_SAMPLES],
                         7);
    }
}

static HeatState state_after(const Listing *listing, const char *from, const char *to)
{
    g_autofree char *path =
        g_build_filename(g_getenv("TESTS_DIR"), "data", "gpu", "strided.csv", NULL);
    g_autoptr(GBytes) csv = file_read(path, SOURCE_SIZE_LIMIT, NULL);
    assert_non_null(strstr(bytes_text(csv), from));
    bytes_replace(&csv, from, to);
    g_autoptr(Profile) profile = profile_read(bytes_text(csv), NULL);
    g_autoptr(Heat) heat = heat_new(profile, listing, kernel_labelled(listing, "conflicts<32>"));
    return heat->state;
}

TOOLKIT_TEST(a_profile_fits_only_the_very_instructions)
{
    g_autoptr(Listing) listing = compile_data("gpu/strided.cu", "-arch=sm_90");
    assert_int_equal(state_after(listing, "0x7f754b", "0x7e0000"), HEAT_FITS);
    assert_int_equal(
        state_after(listing, "_Z9conflictsILi32EEvPfi", "void conflicts<(int)32>(float *, int)"),
        HEAT_FITS);
    assert_int_equal(state_after(listing, "_Z9conflictsILi32EEvPfi", "_Z9conflictsILi16EEvPfi"),
                     HEAT_ABSENT);
    assert_int_equal(state_after(listing, "BRA 0x7f754b7aeb20", "BRA 0x7f754b7aeb30"), HEAT_STALE);
    assert_int_equal(state_after(listing, "LDS R0,", "LDS R1,"), HEAT_STALE);
    assert_int_equal(state_after(listing, "NOP", "EXIT"), HEAT_STALE);
}

TEST(ncu_may_put_a_descriptor_elsewhere)
{
    g_auto(Products) products = {
        .ptx = bytes_from_text(".entry k()\n{\n}\n"),
        .sass = bytes_from_text(
            " .section .text.k,\n /*0000*/ UTMALDG.2D [UR48], [UR6], desc[UR60];\n")};
    g_autoptr(Listing) listing = listing_from(&products);
    g_autoptr(Profile) profile =
        profile_read("\"Kernel Name\",\"k\"\n\"Address\",\"Source\",\"# Samples\",\"stall_wait\"\n"
                     "\"0x100\",\"  UTMALDG.2D desc[UR60], [UR48], [UR6]\",\"1,024\",\"0\"\n",
                     NULL);
    g_autoptr(Heat) heat = heat_new(profile, listing, listing_kernel(listing, 0));
    assert_int_equal(heat->state, HEAT_FITS);
    assert_int_equal(heat_count(heat, &heat->total, MEASURE_SAMPLES), 1024);
    assert_string_equal(counters_main_stall(&heat->total, profile), "not recorded");
}

TEST(counts_take_four_characters)
{
    assert_owned_string(count_abbreviate(9999), "9999");
    assert_owned_string(count_abbreviate(999499), "999k");
    assert_owned_string(count_abbreviate(999500), "1.0M");
    assert_owned_string(count_abbreviate(UINT64_MAX), "18E");
}

TEST(output_is_the_same_in_pieces_of_any_size)
{
    const char output[] = "one\r\n10%\r100%\n\nt\0o";
    for (size_t piece = 1; piece < sizeof output; piece++) {
        Transcript transcript;
        transcript_init(&transcript);
        for (size_t at = 0; at < sizeof output - 1; at += piece)
            transcript_feed(&transcript, output + at, MIN(piece, sizeof output - 1 - at));
        g_autoptr(GString) all = g_string_new("");
        for (int row = 0; row < (int)transcript.lines->len; row++)
            g_string_append_printf(all, "%s|", transcript_line(&transcript, row)->text);
        assert_string_equal(all->str, "one|100%||t o|");
        transcript_clear(&transcript);
    }
}
