#include "toolchain/flags.h"

#include "base/path.h"
#include "base/words.h"
#include "toolchain/option.h"

#include <string.h>

/* What one group of flags says about architectures. */
typedef struct {
    const char *arch;
    const char *code;
    GArray *targets;
} Architectures;

void flags_init(Flags *flags)
{
    *flags = (Flags){.words = words_new(),
                     .inputs = words_new(),
                     .targets = g_array_new(FALSE, FALSE, sizeof(Target))};
}

void flags_clear(Flags *flags)
{
    g_clear_pointer(&flags->words, g_ptr_array_unref);
    g_clear_pointer(&flags->inputs, g_ptr_array_unref);
    g_clear_pointer(&flags->targets, g_array_unref);
    g_clear_pointer(&flags->arch_word, g_free);
}

/* `codes` is like "sm_80" or "[compute_80,sm_80]". PTX alone counts as its own GPU's code. */
static bool add_targets(GArray *targets, const char *arch, const char *codes, GError **error)
{
    Target base;
    if (!target_parse(arch, &base, error))
        return false;
    bool has_sass = strstr(codes, "sm_") != NULL;
    g_auto(GStrv) names = g_strsplit_set(codes, "[],\"\\ ", -1);
    for (char **name = names; *name; name++) {
        Target target;
        if (!**name || (has_sass && !after_prefix(*name, "sm_")))
            continue;
        if (!target_parse(*name, &target, error))
            return false;
        memcpy(target.ptx, base.ptx, sizeof target.ptx);
        if (!target_find(targets, &target))
            g_array_append_val(targets, target);
    }
    return true;
}

static bool add_gencode(GArray *targets, const char *value, GError **error)
{
    const char *arch = strstr(value, "arch="), *code = strstr(value, "code=");
    if (!arch || !code)
        return fail(error, "-gencode takes arch=compute_XX,code=sm_XX, not '%s'", value);
    g_autofree char *codes = g_strndup(code, arch > code ? (size_t)(arch - code) : strlen(code));
    arch += strlen("arch=");
    g_autofree char *name = g_strndup(arch, strcspn(arch, ",\""));
    return add_targets(targets, name, codes + strlen("code="), error);
}

static bool add_offload_targets(GArray *targets, const char *list, GError **error)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++)
        if (!g_str_equal(*name, "native") && !add_targets(targets, *name, *name, error))
            return false;
    return true;
}

static bool take(Flags *flags, Architectures *named, const Option *option, GError **error)
{
    switch (option->role) {
    case ROLE_OUTPUT:
    case ROLE_INPUT:
        return true;
    case ROLE_ARCH:
        named->arch = option->value;
        return true;
    case ROLE_OFFLOAD_ARCH:
        return add_offload_targets(named->targets, option->value, error);
    case ROLE_CODE:
        named->code = option->value;
        return true;
    case ROLE_GENCODE:
        flags->link_time_optimised |= strstr(option->value, "lto_") != NULL;
        return add_gencode(named->targets, option->value, error);
    case ROLE_LTO:
        flags->link_time_optimised = true;
        return true;
    case ROLE_RELOCATABLE_OBJECT:
        words_add(flags->words, "-rdc=true");
        return true;
    default:
        flags->debug |= option->role == ROLE_DEBUG;
        words_add_all(flags->words, option->words);
        return true;
    }
}

bool flags_add(Flags *flags, char **words, const char *directory, bool anchors, GError **error)
{
    g_autoptr(GPtrArray) options = options_parse(words, directory, error);
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(Target));
    Architectures named = {.targets = targets};
    if (!options)
        return false;
    for (unsigned i = 0; i < options->len; i++) {
        Option *option = options->pdata[i];
        /* nvcc tries the host compiler in a folder of ours. */
        if (anchors || g_strcmp0(option->name, "-ccbin") == 0)
            option_anchor(option, directory);
        if (option->role == ROLE_INPUT)
            g_ptr_array_add(flags->inputs, path_resolve(option->words[0], directory));
        if (!take(flags, &named, option, error))
            return false;
    }

    bool is_word = named.arch && word_in(named.arch, WORDS("native", "all", "all-major"));
    const char *arch = named.arch ? named.arch : named.code;
    if (arch && !is_word && !add_targets(targets, arch, named.code ? named.code : arch, error))
        return false;
    if (targets->len || is_word) {
        g_free(flags->arch_word);
        flags->arch_word = is_word ? g_strdup(named.arch) : NULL;
        g_array_unref(flags->targets);
        flags->targets = g_steal_pointer(&targets);
    }
    return true;
}
