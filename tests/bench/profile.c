#include "base/file.h"
#include "run/heat.h"
#include "tests/bench/bench.h"

#include <string.h>

enum { ROWS = 100000, ADDRESS_BASE = 0x7f000000 };

/* A real table's headings and counts, on so many instructions. */
static void write_report(const char *real, GString *csv, GString *sass)
{
    const char *heading = strchr(real, '\n') + 1, *row = strchr(heading, '\n') + 1;
    const char *counts = strstr(strstr(row, "\",\"") + 1, "\",\"");
    g_string_append_printf(csv, "\"Kernel Name\",\"k\",\n%.*s", (int)(row - heading), heading);
    g_string_append(sass, " .section .text.k,\n");
    for (unsigned i = 0; i < ROWS; i++) {
        g_autofree char *text = g_strdup_printf("FFMA R%u, R2, R3, 0x%x", i % 200, i);
        g_string_append_printf(csv, "\"0x%x\",\"      %s%.*s\n", ADDRESS_BASE + 16 * i, text,
                               (int)strcspn(counts, "\n"), counts);
        g_string_append_printf(sass, " /*%04x*/ %s;\n", 16 * i, text);
    }
}

void bench_profile(void)
{
    g_autofree char *path =
        g_build_filename(data_folder, "..", "..", "data", "gpu", "strided.csv", NULL);
    g_autoptr(GBytes) real = file_read(path, SOURCE_SIZE_LIMIT, NULL);
    g_autoptr(GString) csv = g_string_new("");
    g_autoptr(GString) sass = g_string_new("");
    write_report(bytes_text(real), csv, sass);
    write_text("report.csv", csv->str);
    g_auto(Products) products = {.ptx = bytes_from_text(".entry k()\n{\n}\n"),
                                 .sass = bytes_from_text(sass->str)};
    g_autoptr(Listing) listing = listing_new("sm_90", "/");
    listing_add_module(listing, &products, NULL);
    listing_finish(listing, "/k.cu", NULL, NULL);

    double began_at = now_ms();
    g_autoptr(GBytes) text = file_read("report.csv", PRODUCT_SIZE_LIMIT, NULL);
    g_autoptr(Profile) profile = profile_read(bytes_text(text), NULL);
    double read_at = now_ms();
    g_autoptr(Heat) heat = heat_new(profile, listing, listing_kernel(listing, 0));
    g_assert(heat->state == HEAT_FITS);
    report("a profile of 100,000 rows, read and laid over the code", now_ms() - began_at, "ms",
           "under 500");
    report("  of which laying it over", now_ms() - read_at, "ms", "");
}
