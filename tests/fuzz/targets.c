#include "tests/fuzz/targets.h"

#include "analysis/findings.h"
#include "analysis/glossary/explain.h"
#include "analysis/occupancy.h"
#include "base/file.h"
#include "base/words.h"
#include "diff/verdict.h"
#include "listing/diagnostics.h"
#include "listing/linetable.h"
#include "listing/names/names.h"
#include "listing/ptxcopy.h"
#include "pipeline/frontend/remote/reply.h"
#include "run/fault.h"
#include "run/heat.h"

#define KERNEL_PTX ".file 1 \"/k.cu\"\n.entry k()\n{\n.loc 1 2 3\nmov.u32 %r1, 1;\nret;\n}\n"
#define KERNEL_SASS                                                                                \
    " .section .text.k,\n //## File \".nv_debug_ptx_txt\", line 5\n /*0000*/ MOV R1, 0x1;\n"       \
    ".L_x_0:\n /*0010*/ @P0 BRA `(.L_x_0);\n /*0020*/ EXIT;\n"

static void analyse(const Listing *listing, const Kernel *kernel)
{
    g_autoptr(Analysis) analysis = analysis_new(listing, kernel);
    g_array_unref(findings_find(analysis, NULL));
    analysis_arrows(analysis);
    analysis_mix(analysis, NULL);
    BlockNeeds needs;
    if (block_needs_of(kernel, (Launch){0}, &needs))
        occupancy_next_step(&needs);
    g_autoptr(GString) text = g_string_new("");
    for (uint32_t i = 0; i < kernel_listed_count(kernel); i++) {
        g_free(explain_sass(listing, kernel, i));
        append_readable(text, kernel_instruction(kernel, i)->text, (Readability){true, true});
        for (Relation relation = 0; relation < RELATION_COUNT; relation++) {
            GArray *others = analysis_related(analysis, i, relation);
            g_clear_pointer(&others, g_array_unref);
        }
    }
    g_autoptr(GArray) lines = kernel_ptx_lines(kernel);
    for (unsigned i = 0; i < lines->len; i++) {
        uint32_t number = g_array_index(lines, uint32_t, i);
        g_free(explain_ptx_line(kernel->module->ptx, number));
        append_readable(text, ptx_line(kernel->module->ptx, number)->text,
                        (Readability){true, true});
    }
}

static Listing *listing_of(const Products *products)
{
    g_autoptr(Listing) listing = listing_new("sm_80", "/");
    if (!listing_add_module(listing, products, NULL))
        return NULL;
    listing_finish(listing, "/k.cu", NULL, NULL);
    return g_steal_pointer(&listing);
}

/* What was read goes on through everything that trusts a listing. */
static void use_products(const Products *products)
{
    g_autoptr(Listing) listing = listing_of(products);
    g_autoptr(Diff) diff = listing ? diff_new(listing, listing) : NULL;
    for (unsigned i = 0; listing && i < listing->kernels->len; i++)
        analyse(listing, listing_kernel(listing, i));
    for (unsigned i = 0; diff && i < diff->kernels->len; i++) {
        kernel_diff_judge(diff->kernels->pdata[i]);
        kernel_diff_sheet(diff->kernels->pdata[i], FORM_PTX);
    }
}

static Products small_kernel(void)
{
    return (Products){.ptx = bytes_from_text(KERNEL_PTX), .sass = bytes_from_text(KERNEL_SASS)};
}

static void read_ptx(GBytes *input)
{
    g_auto(Products) small = small_kernel();
    use_products(&(Products){.ptx = input, .sass = small.sass});
}

static void read_sass(GBytes *input)
{
    g_auto(Products) small = small_kernel();
    use_products(&(Products){.ptx = small.ptx, .sass = input});
}

static void read_cubin(GBytes *input)
{
    g_auto(Products) small = small_kernel();
    use_products(&(Products){.cubin = input, .sass = small.sass});
    cubin_least_size(bytes_text(input), g_bytes_get_size(input));
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    g_ptr_array_add(candidates, small.ptx);
    g_autoptr(GBytes) copy G_GNUC_UNUSED = ptx_of_cubin(input, candidates);
    g_autoptr(Cubin) cubin = cubin_new(input, NULL);
    g_autoptr(GHashTable) lines G_GNUC_UNUSED =
        cubin ? line_table_read(cubin, ".nv_debug_line_sass") : NULL;
}

static void read_diagnostics(GBytes *input)
{
    g_auto(Products) small = small_kernel();
    g_autoptr(GPtrArray) diagnostics = diagnostics_new();
    diagnostics_read(diagnostics, bytes_text(input), small.ptx, "/");
    for (unsigned i = 0; i < diagnostics->len; i++)
        g_free(diagnostic_format(diagnostics->pdata[i]));
    use_products(&(Products){.ptx = small.ptx, .log = input});
}

static void read_profile(GBytes *input)
{
    g_auto(Products) small = small_kernel();
    g_autoptr(Listing) listing = listing_of(&small);
    g_autoptr(Profile) profile = profile_read(bytes_text(input), NULL);
    g_autoptr(Heat) heat = profile ? heat_new(profile, listing, listing_kernel(listing, 0)) : NULL;
    if (heat && heat->code) {
        g_array_unref(heat_rank_lines(heat, MEASURE_SAMPLES));
        g_free(count_abbreviate(heat_count(heat, &heat->total, MEASURE_EXECUTED)));
        counters_main_stall(&heat->total, profile);
    }
}

static void read_sanitizer(GBytes *input)
{
    g_auto(Products) small = small_kernel();
    g_autoptr(Listing) listing = listing_of(&small);
    g_auto(SanitizerLog) log = sanitizer_log_begin();
    sanitizer_read(&log, "racecheck", bytes_text(input));
    for (unsigned i = 0; i < log.faults->len; i++) {
        fault_place(log.faults->pdata[i], listing);
        g_free(fault_describe_place(log.faults->pdata[i], listing, " "));
    }
}

static void read_reply(GBytes *input)
{
    g_autoptr(json_t) reply = json_loads(bytes_text(input), JSON_ALLOW_NUL, NULL);
    g_autoptr(GPtrArray) paths = words_new();
    words_add(paths, "/k.cu");
    g_auto(Products) products = {0};
    reply_read(&(Bundle){.paths = paths}, reply, &products);
    use_products(&products);
}

FuzzTarget fuzz_target(const char *name)
{
    static const struct {
        const char *name;
        FuzzTarget target;
    } targets[] = {{"ptx", read_ptx},         {"sass", read_sass},
                   {"cubin", read_cubin},     {"diagnostics", read_diagnostics},
                   {"profile", read_profile}, {"sanitizer", read_sanitizer},
                   {"reply", read_reply}};
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        if (g_strcmp0(name, targets[i].name) == 0)
            return targets[i].target;
    return NULL;
}
