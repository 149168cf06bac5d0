#include "base/file.h"
#include "base/process.h"
#include "base/words.h"
#include "tests/unit/unit.h"
#include "toolchain/flags/flagtable.h"
#include "toolchain/slurm.h"

#include <string.h>

/* The flags that are kept, then each target as ptx>sass. */
static char *digest(const char *text)
{
    g_auto(GStrv) words = words_parse(text, NULL);
    Flags flags;
    flags_init(&flags);
    assert_true(flags_read(&flags, words, &(FlagSource){.directory = "/"}, NULL));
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
        {"-t0 -t4 -t 2 --threads=8 --threads 3 -O2", "-O2"},
        {"-Werror -c -Werror all-warnings -Werror=reorder k.cu -Werror",
         "-Werror -Werror all-warnings -Werror=reorder -Werror"},
        {"-m 64 -jtd 5 -ltoir -lm -iquote inc", "-m 64 -jtd 5 -lm -iquote inc"},
        {"-arch=compute_80 -code=sm_80,sm_86 -code=sm_89", "80>80 80>86 80>89"},
        {"-gencode=arch=compute_100f,code=sm_100f -gencode=arch=compute_120f,code=sm_121",
         "100f>100f 120f>121"},
        {"-Xcompiler=-omine.txt,--write-dep,-fPIC -Xcompiler -MF -Xcompiler k.d",
         "-Xcompiler -fPIC"},
        {"-Xptxas '-O1 -o mine' -Xptxas=--output-file=mine", "-Xptxas -O1"},
        {"-Wp,-MD,mine,-DA -fdump-tree-all -MJ mine -Xclang -dependency-file -Xclang mine",
         "-Wp,-DA"},
        {"-DA=1 -DAB -use_fast_math -ffast-math --without -DA --without=--use_fast_math",
         "-DAB -ffast-math"},
        {"-Xptxas -O1 -Xptxas=-v -dc --without -Xptxas=-O1 --without -dc", "-Xptxas=-v"},
        {"-O3 -arch=sm_90 -G --without all -DB", "-DB 90>90"},
        {"-lineinfo -lcublas --new-flag value k.cu", "-lcublas --new-flag value"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_owned_string(digest(cases[i][0]), cases[i][1]);
}

TEST(slips_in_flags_are_refused_with_the_likely_spelling)
{
    const char *cases[][2] = {
        {"use_fast_math", "did you mean --use_fast_math?"},
        {"arch=sm_90", "did you mean -arch=sm_90?"},
        {"sm_90", "did you mean -arch=sm_90?"},
        {"O3", "did you mean -O3?"},
        {"-o3", "did you mean -O3?"},
        {"TILE=8", "did you mean -DTILE=8?"},
        {"\u2013use_fast_math", "write --use_fast_math"},
        {"-w \u2014maxrregcount=32", "write --maxrregcount=32"},
        {"-Xptxas \u2013O1", "write -O1"},
        {"-I\u201cinc\u201d", "typographic quote"},
        {"-DA\u00a0-DB", "no-break space"},
        {"-DN= 4", "'4' is neither a compiler flag"},
        {"-I a b", "'b' is neither a compiler flag"},
        {"-Xptxas -o", "needs a value"},
        {"--without fast", "takes a compiler flag"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) words = words_parse(cases[i][0], NULL);
        g_autoptr(GError) error = NULL;
        Flags flags;
        flags_init(&flags);
        assert_false(flags_read(&flags, words, &(FlagSource){.directory = "/"}, &error));
        if (!strstr(error->message, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], error->message);
        flags_clear(&flags);
    }
}

TOOLKIT_TEST(every_option_of_nvcc_takes_the_words_that_its_help_says)
{
    Command help = {WORDS(toolkit_find(NULL, true, NULL)->compiler, "--help")};
    g_autoptr(GBytes) text = process_capture(&help, NULL, NULL);
    g_autoptr(GRegex) heading =
        g_regex_new("^(--\\S+) +([^ (].*?)? *\\((-\\S+)\\) *$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    unsigned checked = 0;
    for (g_regex_match(heading, bytes_text(text), 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        if (!*parts[2])
            continue;
        const char *rest;
        const KnownFlag *known = flag_look_up(parts[1], &rest);
        if (!known || known->form == SWITCH || known != flag_look_up(parts[3], &rest))
            fail_msg("%s is not known to take a value", parts[0]);
        checked++;
    }
    assert_true(checked > 50);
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
                              {"1 gpu:rtx_6000_ada:1 x\n1 gpu:quadro_rtx6000:1 x", "89 75"},
                              {"1 gpu:rtx6000:1 x\n1 gpu:rtx_5000:1 x\n1 gpu:rtx4000:1 x", ""},
                              {"1 gpu:rtx6000:1 rtx6000ada", "89"},
                              {"1 gpu:rtx8000:1 x", "75"},
                              {"1 gpu:a6000ada:1 x", "89"},
                              {"1 gpu:rtx-6000-ada:1 x", "89"},
                              {"1 gpu:nvidia_rtx_4000_sff_ada_generation:1 x", "89"},
                              {"1 gpu:ada6000:1 x", "89"},
                              {"1 gpu:rtxa6000:1 x", "86"},
                              {"1 gpu:gb10:1 x", "121"},
                              {"1 gpu:gb200:4 x", "100"},
                              {"1 gpu:rtx-pro-6000:1 x", "120"},
                              {"1 gpu:rtx6000_blackwell:1 x", "120"},
                              {"1 gpu:rtx2080ti:1 x", "75"},
                              {"1 gpu:gtx1080ti:1 x", "61"},
                              {"1 gpu:a10g:1 x", "86"},
                              {"1 gpu:h100_1g.10gb:7 x", "90"},
                              {"1 gpu:a40:4 rack-h20", "86"},
                              {"1 gpu:4 l2cache,v100s", "70"},
                              {"2 gpu:a100:2(S:0,1),gpu:t4:1 x\n1 gpu:t4:1 x", "75 80"},
                              {"8 (null) a100\n8 gpu:mi250:4 x", ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GArray) targets = slurm_targets_in(cases[i][0]);
        g_autoptr(GPtrArray) names = words_new();
        for (unsigned j = 0; j < targets->len; j++)
            words_add(names, g_array_index(targets, Target, j).sass);
        assert_owned_string(words_join(names, " "), cases[i][1]);
    }
}
