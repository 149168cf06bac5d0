#include "toolchain/project/driver.h"

#include "base/path.h"
#include "base/words.h"

#include <string.h>

Driver driver_of(const char *word)
{
    const char *name = path_name(word);
    if (*word == '-' || strchr(word, '='))
        return DRIVER_UNKNOWN;
    if (g_str_equal(name, "nvcc"))
        return DRIVER_NVCC;
    if (g_str_equal(name, "nvc++"))
        return DRIVER_NVHPC;
    if (g_str_equal(name, "nvcc_wrapper"))
        return DRIVER_KOKKOS;
    if (after_prefix(name, "crosstool_wrapper_driver"))
        return DRIVER_BAZEL;
    return strstr(name, "clang++") || after_prefix(name, "clang") ? DRIVER_CLANG : DRIVER_UNKNOWN;
}

bool driver_is_wrapper(Driver driver)
{
    return driver == DRIVER_KOKKOS || driver == DRIVER_BAZEL;
}

bool driver_compiles_cuda(Driver driver, char **words)
{
    if (driver == DRIVER_KOKKOS)
        return !word_in("--host-only", (const char *const *)words);
    for (; *words; words++) {
        if (word_in(*words, WORDS("-x=cu", "--x=cu", "-xcuda")))
            return true;
        if (word_in(*words, WORDS("-x", "--x")) && words[1] &&
            word_in(words[1], WORDS("cu", "cuda")))
            return true;
        if (driver == DRIVER_NVHPC &&
            (g_str_equal(*words, "-cuda") || after_prefix(*words, "-gpu=")))
            return true;
    }
    return false;
}

/* It hands what nvcc does not know to the host compiler, except what nvcc's own code would fail. */
static void translate_kokkos(GPtrArray *words, char **flags)
{
    words_add(words, "-forward-unknown-to-host-compiler");
    for (; *flags; flags++) {
        const char *dialect = after_prefix(*flags, "-std=gnu++");
        if (dialect)
            words_add_printf(words, "-std=c++%s", dialect);
        else if (!word_in(*flags,
                          WORDS("-pedantic", "-Wpedantic", "-pedantic-errors", "-ansi", "-Werror")))
            words_add(words, *flags);
    }
}

/* It picks from clang's spelling what nvcc is to have, and drops the rest. */
static void translate_bazel(GPtrArray *words, char **flags)
{
    words_add_all(words, (char *[]){"-D_FORCE_INLINES", "--expt-extended-lambda",
                                    "--expt-relaxed-constexpr", NULL});
    for (; *flags; flags++) {
        const char *own = after_prefix(*flags, "-nvcc_options=");
        const char *gpu = after_prefix(*flags, "--cuda-gpu-arch=sm_");
        if (g_str_equal(*flags, "-nvcc_options") && flags[1])
            own = *++flags;
        if (own) {
            /* Older rules use a spelling that nvcc has given up. */
            words_add_printf(words, "--%s%s", g_str_equal(own, "relaxed-constexpr") ? "expt-" : "",
                             own);
        } else if (gpu) {
            words_add_printf(words, "-gencode=arch=compute_%s,code=sm_%s", gpu, gpu);
        } else if (g_str_equal(*flags, "-iquote") && flags[1]) {
            words_add_printf(words, "-I%s", *++flags);
        } else if (word_in(*flags, WORDS("-I", "-isystem", "-D", "-U")) && flags[1]) {
            words_add(words, *flags++);
            words_add(words, *flags);
        } else if (g_regex_match_simple("^(-[IDU]|-isystem|-O[0-3]$|-std=c\\+\\+[1-9][0-9]$)",
                                        *flags, G_REGEX_RAW, 0)) {
            words_add(words, *flags);
        }
    }
}

void driver_add_flags(GPtrArray *words, Driver driver, char **flags)
{
    if (driver == DRIVER_KOKKOS)
        translate_kokkos(words, flags);
    else if (driver == DRIVER_BAZEL)
        translate_bazel(words, flags);
    else
        words_add_all(words, flags);
}
