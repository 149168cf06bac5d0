#include "toolchain/flags/builtflags.h"

#include "base/path.h"
#include "base/words.h"

static bool add_for_ptxas(GPtrArray *words, const Flag *flag)
{
    if (flag_is(flag, "-Xptxas"))
        words_add_all(words, flag->arguments);
    else if (flag_is(flag, "-Werror") && g_strcmp0(flag->value, "all-warnings") == 0)
        words_add(words, "--warning-as-error");
    else if (!(flag->traits & TRAIT_PTXAS_SPELLING))
        return false;
    else if (flag->value)
        words_add_printf(words, "%s=%s", flag->name, flag->value);
    else
        words_add(words, flag->name);
    return true;
}

GPtrArray *flags_for_ptxas(const Flags *flags)
{
    GPtrArray *words = words_new();
    FOR_EACH(const Flag, flag, flags->all)
        add_for_ptxas(words, flag);
    if (flags->relocatable)
        words_add(words, "--compile-only");
    if (flags->is_unoptimised)
        words_add_all(words, (char *[]){"-g", "--dont-merge-basicblocks", "--return-at-end", NULL});
    return words;
}

bool flags_fit_built(Flags *flags, const char *path, bool is_ptx, GError **error)
{
    g_autoptr(GPtrArray) for_ptxas = words_new();
    FOR_EACH(const Flag, flag, flags->all) {
        g_autofree char *written = words_quote(flag->words);
        if (!is_ptx)
            return fail(error, "cupane does not compile %s, so %s cannot apply; %s",
                        path_for_display(path), written,
                        flags->targets->len ? "--arch chooses among its architectures"
                                            : "give it to the build, or open the source");
        if (flag->role == ROLE_LTO)
            return fail(error, "%s needs source, not PTX", written);
        bool applies = add_for_ptxas(for_ptxas, flag) || flag->traits & TRAIT_APPLIES_TO_PTX;
        if (flag->role != ROLE_OUTPUT && !applies)
            words_add_printf(flags->notes, "%s has no effect on PTX; -Xptxas hands a flag to ptxas",
                             written);
    }
    return true;
}
