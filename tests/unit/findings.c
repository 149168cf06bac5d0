#include "analysis/findings.h"
#include "base/words.h"
#include "tests/unit/unit.h"

static unsigned count_found(const Listing *listing, const char *label, FindingKind kind)
{
    g_autoptr(Analysis) analysis = analysis_new(listing, kernel_labelled(listing, label));
    g_autoptr(GArray) findings = findings_find(analysis, NULL);
    unsigned count = 0;
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        assert_true(finding->instruction < analysis->kernel->length);
        if (finding->kind == kind)
            count += finding->count;
    }
    return count;
}

static unsigned count_fp64(const Listing *listing, const char *label)
{
    const Kernel *kernel = kernel_labelled(listing, label);
    unsigned count = 0;
    for (uint32_t i = 0; i < kernel->length; i++)
        count += class_of(kernel_instruction(kernel, i)->text) == CLASS_FP64;
    return count;
}

#define STRAY_KERNELS                                                                              \
    WORDS("sum<float>", "double_buffer", "commented", "integers", "power", "sine", "quotient",     \
          "compares", "beside")
#define MEANT_KERNELS                                                                              \
    WORDS("sum<double>", "aliased", "scaled", "library", "shuffled", "atomic", "trig")

TOOLKIT_TEST(stray_doubles_are_told_by_their_data)
{
    for (const char *const *flags = WORDS("-arch=sm_80", "-arch=sm_120", "-rdc=true", "-G"); *flags;
         flags++) {
        g_autoptr(Listing) listing = compile_data("doubles.cu", *flags);
        bool has_all_code = after_prefix(*flags, "-arch");
        for (const char *const *name = STRAY_KERNELS; *name; name++) {
            unsigned found = count_found(listing, *name, FINDING_FP64),
                     own = count_fp64(listing, *name);
            if (!found || found < own || (has_all_code && found != own))
                fail_msg("%s with %s: %u found, %u in its code", *name, *flags, found, own);
        }
        for (const char *const *name = MEANT_KERNELS; *name; name++)
            if (count_found(listing, *name, FINDING_FP64))
                fail_msg("%s with %s is accused", *name, *flags);
        assert_int_equal(count_found(listing, "mixed", FINDING_FP64), 1);
        assert_true(count_found(listing, "trig", FINDING_TRIG_REDUCTION) > 0);
        assert_int_equal(count_found(listing, "trig", FINDING_LOCAL_ARRAY), 0);
        assert_int_equal(count_found(listing, "library", FINDING_LOCAL_ARRAY), 0);
    }
}

TOOLKIT_TEST(a_kernel_has_the_findings_of_its_callees)
{
    const char *source = "__device__ int walk(const int *t, int i) {\n"
                         "    int near[16];\n"
                         "    for (int j = 0; j < 16; j++) near[j] = t[i + j];\n"
                         "    if (i <= 0) return 1;\n"
                         "    return walk(t, i - 1) * near[t[i] & 15] + walk(t, i - 2);\n"
                         "}\n"
                         "__global__ void k(int *p) { *p = walk(p, *p); }\n"
                         "__device__ __noinline__ int my__cuda_sm_div_(int i) { return i * 3; }\n"
                         "__global__ void named(int *p) { *p = my__cuda_sm_div_(*p); }\n";
    for (const char *const *flags = WORDS("-rdc=true", "-rdc=false"); *flags; flags++) {
        g_autoptr(Listing) listing = compile_text(source, *flags);
        assert_int_equal(count_found(listing, "named", FINDING_SLOW_PATH), 0);
        assert_int_equal(count_found(listing, "k", FINDING_LOCAL_ARRAY), 1);
        assert_true(count_found(listing, "k", FINDING_SPILL) > 0);
    }
}

TEST(instructions_are_sorted_by_what_they_do)
{
    const char *const cases[][2] = {
        {"HFMA2.MMA R2, -RZ, RZ, 0, 0", "move"},
        {"@P0 HFMA2 R2, -RZ, RZ, 1.875, 0", "move"},
        {"HFMA2 R2, R3, R4, -RZ", "FP16"},
        {"HADD2.F32 R0, -RZ, R0.H0_H0", "conversion"},
        {"IMAD.MOV.U32 R6, RZ, RZ, R2", "move"},
        {"IMAD.U32 R6, RZ, RZ, UR4", "move"},
        {"IMAD.X R6, RZ, RZ, R2, P0", "integer"},
        {"CS2R R4, SRZ", "move"},
        {"PLOP3.LUT P0, PT, PT, PT, PT, 0x80, 0x0", "move"},
        {"LDG.E.128 R4, [R2.64]", "global load, 128 bits"},
        {"STG.E [R2.64], R4", "global store, 32 bits"},
        {"RED.E.ADD.F64.RN.STRONG.GPU [R2.64], R4", "global atomic, 64 bits"},
        {"LDGSTS.E.128 [R1], [R2.64]", "global copy, 128 bits"},
        {"STS.U8 [R1], R2", "shared store, 8 bits"},
        {"ULDC.64 UR4, c[0x0][0x118]", "constant, 64 bits"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_owned_string(mix_kind_name(mix_kind_of(cases[i][0])), cases[i][1]);
}

static char *loop_lines(const Listing *listing, const char *label)
{
    g_autoptr(Analysis) analysis = analysis_new(listing, kernel_labelled(listing, label));
    const GPtrArray *loops = analysis_loops(analysis)->all;
    g_autoptr(GPtrArray) places = words_new();
    for (unsigned i = 0; i < loops->len; i++)
        g_ptr_array_add(places, sources_describe(listing->sources,
                                                 loop_frame(analysis, loops->pdata[i]), " < "));
    return words_join(places, ", ");
}

TOOLKIT_TEST(a_loop_has_its_own_line)
{
    for (const char *const *flags = WORDS("-arch=sm_75", "-arch=sm_90", "-arch=sm_120"); *flags;
         flags++) {
        g_autoptr(Listing) listing = compile_data("loops.cu", *flags);
        assert_owned_string(loop_lines(listing, "single"), "loops.cu:7");
        assert_owned_string(loop_lines(listing, "nested"),
                            "loops.cu:14, loops.cuh:6 < loops.cu:16");
        assert_owned_string(loop_lines(listing, "leaves"), "loops.cu:23");
    }
}
