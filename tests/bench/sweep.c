#include "base/words.h"
#include "sweep/braces.h"
#include "tests/bench/bench.h"
#include "toolchain/locate.h"

#include <stdio.h>

/* One after the other, with only what nvcc takes to print the registers. */
static double time_loop(const char *file, const char *instance, const char *flags)
{
    g_autoptr(GPtrArray) compilers = find_cuda_programs("nvcc");
    const char *nvcc = compilers->pdata[0];
    g_autoptr(GPtrArray) combinations =
        braces_expand((char *[]){(char *)instance, (char *)flags, NULL}, NULL);
    double total = 0;
    FOR_EACH(const Combination, each, combinations) {
        g_autoptr(GString) text = g_string_new("");
        g_string_printf(text, "#include \"%s\"\n", file);
        if (*instance)
            g_string_append_printf(text, "auto *kernel = &%s;\n", each->words[0]);
        write_text("variant.cu", text->str);
        total += time_command(
            WORDS(nvcc, "-cubin", "-arch=sm_80", "-Xptxas=-v", each->words[1], "variant.cu"), 0);
    }
    return total;
}

static void time_sweep(const char *what, const char *file, const char *instance, const char *flags)
{
    double by_hand = time_loop(file, instance, flags);
    g_autofree char *option = g_strconcat("--instantiate=", instance, NULL);
    double took = time_command(
        WORDS(cupane_path, "sweep", file, *instance ? option : "--no-database", "--", flags), 0);
    printf("  %s: %.0f ms by hand, %.0f ms\n", what, by_hand, took);
    report("  faster than a loop over nvcc", by_hand / took, "x", "at least 4");
}

void bench_sweep(void)
{
    time_sweep("20 instantiations", "header.cu", "tiled<{32,64},{2,4,8,12,16},{2,4}>", "-O3");
    time_sweep("20 macros", "groups.cu", "", "-DVARIANT={1..20}");
    time_sweep("20 register limits", "header.cu", "tiled<64,8,4>", "-maxrregcount={32..108..4}");
    time_sweep("20 flags of ptxas", "header.cu", "tiled<64,8,4>",
               "-Xptxas=-O{0..3},--register-usage-level={1..5}");
}
