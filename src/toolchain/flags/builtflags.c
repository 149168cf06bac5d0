#include "toolchain/flags/builtflags.h"

#include "base/path.h"
#include "base/words.h"

/* Those that ptxas spells as nvcc does. */
static const char *const shared_options[] = {"-maxrregcount",
                                             "-fmad",
                                             "-e",
                                             "-ewp",
                                             "-Ofc",
                                             "-split-compile",
                                             "-astoolspatch",
                                             "-sanitize",
                                             "-device-stack-protector",
                                             NULL};

static bool add_for_ptxas(GPtrArray *words, const Flag *option)
{
    if (flag_is(option, "-Xptxas"))
        words_add_all(words, option->arguments);
    else if (flag_is(option, "-Werror") && g_strcmp0(option->value, "all-warnings") == 0)
        words_add(words, "--warning-as-error");
    else if (!option->name || !word_in(option->name, shared_options))
        return false;
    else if (option->value)
        words_add_printf(words, "%s=%s", option->name, option->value);
    else
        words_add(words, option->name);
    return true;
}

GPtrArray *flags_for_ptxas(const Flags *flags)
{
    GPtrArray *words = words_new();
    bool is_optimised = !flags->debug;
    for (unsigned i = 0; i < flags->options->len; i++) {
        add_for_ptxas(words, flags->options->pdata[i]);
        is_optimised |= flag_is(flags->options->pdata[i], "-dopt");
    }
    if (flags->relocatable)
        words_add(words, "--compile-only");
    if (!is_optimised)
        words_add_all(words, (char *[]){"-g", "--dont-merge-basicblocks", "--return-at-end", NULL});
    return words;
}

static bool applies_to_ptx(const Flag *option)
{
    g_autoptr(GPtrArray) words = words_new();
    return add_for_ptxas(words, option) ||
           (option->name && word_in(option->name, WORDS("-G", "-dopt", "-rdc", "-dc", "-res-usage",
                                                        "-arch", "-code", "-gencode")));
}

bool flags_fit_built(Flags *flags, const char *path, bool is_ptx, GError **error)
{
    for (unsigned i = 0; i < flags->options->len; i++) {
        const Flag *option = flags->options->pdata[i];
        g_autofree char *written = words_quote(option->words);
        if (!is_ptx)
            return fail(error, "cupane does not compile %s, so %s cannot apply; %s",
                        path_for_display(path), written,
                        flags->targets->len ? "--arch chooses among its architectures"
                                            : "give it to the build, or open the source");
        if (option->role == ROLE_LTO)
            return fail(error, "%s needs source, not PTX", written);
        if (option->role != ROLE_OUTPUT && !applies_to_ptx(option))
            words_add_printf(flags->notes, "%s has no effect on PTX; -Xptxas hands a flag to ptxas",
                             written);
    }
    return true;
}
