#include "analysis/dataflow.h"
#include "analysis/findings.h"
#include "base/path.h"
#include "pipeline/build.h"
#include "tests/bench/bench.h"

enum { LOOPS = 1000, LEAST_INSTRUCTIONS = 20000 };

static void write_branchy_source(const char *path)
{
    g_autoptr(GString) text = g_string_new("__global__ void branchy(float *p, int n)\n{\n");
    for (int loop = 0; loop < LOOPS; loop++)
        g_string_append_printf(
            text,
            "#pragma unroll 1\n    for (int i = 0; i < n; i++)\n        p[i] = p[i + %d] / p[i];\n",
            loop + 1);
    write_text(path, g_string_append(text, "}\n")->str);
}

void bench_analysis(void)
{
    write_branchy_source("branchy.cu");
    g_autoptr(Request) request = g_new0(Request, 1);
    request->file = path_resolve("branchy.cu", NULL);
    g_autoptr(Build) build = build_run(&(Job){.request = request});
    const Kernel *kernel = listing_kernel(build->listing, 0);
    g_assert(kernel->length >= LEAST_INSTRUCTIONS);

    double began_at = now_ms();
    g_autoptr(Analysis) analysis = analysis_new(build->listing, kernel);
    analysis_estimates(analysis);
    g_autofree char *costs =
        g_strdup_printf("accesses and cycles of %u instructions", kernel->length);
    report(costs, now_ms() - began_at, "ms", "under 100");

    began_at = now_ms();
    g_array_unref(findings_find(analysis, NULL));
    analysis_mix(analysis, NULL);
    analysis_arrows(analysis);
    /* The stack pointer is never overwritten, so this visits everything. */
    g_array_unref(dataflow_follow(analysis_flow(analysis), 0,
                                  &(RegisterUse){.number = 1, .width = 1, .is_written = true},
                                  FORWARD));
    report("  all other analyses", now_ms() - began_at, "ms", "under 100");

    began_at = now_ms();
    analysis_chains(analysis);
    report("  every definition and use, for --explain", now_ms() - began_at, "ms", "");
}
