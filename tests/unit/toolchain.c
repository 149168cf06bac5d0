#include "base/words.h"
#include "tests/unit/unit.h"
#include "toolchain/slurm.h"

/* The flags that are kept, then each target as ptx>sass. */
static char *digest(const char *text)
{
    g_auto(GStrv) words = words_parse(text, NULL);
    Flags flags;
    flags_init(&flags);
    assert_true(flags_add(&flags, words, "/", false, NULL));
    for (unsigned i = 0; i < flags.targets->len; i++) {
        const Target *target = &g_array_index(flags.targets, Target, i);
        words_add_printf(flags.words, "%s>%s", target->ptx, target->sass);
    }
    char *joined = words_join(flags.words, " ");
    flags_clear(&flags);
    return joined;
}

TEST(flags_lose_their_outputs_and_architectures)
{
    const char *cases[][2] = {
        {"-O3 -c k.cu -o k.o -MD -MT k.o -MF k.d -x cu -I inc -DA=1", "-O3 -I inc -DA=1"},
        {"-Xptxas -c -Xcompiler -c -dc --keep-dir=x", "-Xptxas -c -Xcompiler -c -rdc=true"},
        {"--generate-code=arch=compute_80,code=[compute_80,sm_80] -gencode "
         "arch=compute_90a,code=sm_90a",
         "80>80 90a>90a"},
        {"-gencode 'arch=compute_80,code=\"sm_86,sm_89\"' -gencode arch=compute_90,code=compute_90",
         "80>86 80>89 90>90"},
        {"-arch=sm_75 -arch compute_80 -code sm_86", "80>86"},
        {"-lineinfo -lcublas --new-flag value k.cu", "-lcublas --new-flag value"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_owned_string(digest(cases[i][0]), cases[i][1]);
}

TEST(architectures_as_people_write_them)
{
    Target target;
    for (const char *const *name = WORDS("sm_90a", "sm90a", "90a", "9.0a", "compute_90a"); *name;
         name++) {
        assert_true(target_parse(*name, &target, NULL));
        assert_string_equal(target.sass, "90a");
    }
    for (const char *const *name = WORDS("", "9", "sm_90x", "sm_12345", "sm_90; ls"); *name; name++)
        assert_false(target_parse(*name, &target, NULL));
}

TEST(slurm_gpu_names)
{
    const char *cases[][2] = {{"4 gpu:a100_80gb:8(S:0-1) x\n9 gpu:a10:1 x", "86 80"},
                              {"1 gpu:NVIDIA_GH200:4 x", "90"},
                              {"1 gpu:4 tesla_v100,ib", "70"},
                              {"1 gpu:l40s:2,shard:l40s:8 x", "89"},
                              {"1 gpu:rtx_6000_ada:1 x\n1 gpu:rtx6000:1 x", "89 75"},
                              {"8 (null) a100\n8 gpu:mi250:4 x", ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GArray) targets = slurm_targets_in(cases[i][0]);
        g_autoptr(GPtrArray) names = words_new();
        for (unsigned j = 0; j < targets->len; j++)
            words_add(names, g_array_index(targets, Target, j).sass);
        assert_owned_string(words_join(names, " "), cases[i][1]);
    }
}
