#include "toolchain/flags/flags.h"

#include "base/path.h"
#include "base/words.h"
#include "toolchain/flags/stray.h"

#include <string.h>

/* What one group of flags says about architectures. */
typedef struct {
    const char *arch;
    GString *codes;
    GArray *targets;
} Architectures;

void flags_init(Flags *flags)
{
    *flags = (Flags){.words = words_new(),
                     .inputs = words_new(),
                     .options = g_ptr_array_new_with_free_func(flag_free),
                     .files = words_new(),
                     .notes = words_new(),
                     .targets = g_array_new(FALSE, FALSE, sizeof(Target))};
}

void flags_clear(Flags *flags)
{
    g_clear_pointer(&flags->words, g_ptr_array_unref);
    g_clear_pointer(&flags->inputs, g_ptr_array_unref);
    g_clear_pointer(&flags->options, g_ptr_array_unref);
    g_clear_pointer(&flags->files, g_ptr_array_unref);
    g_clear_pointer(&flags->notes, g_ptr_array_unref);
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

static bool add_offload_targets(Architectures *named, const char *list, GError **error)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++) {
        if (g_str_equal(*name, "native"))
            named->arch = "native";
        else if (!add_targets(named->targets, *name, *name, error))
            return false;
    }
    return true;
}

static bool take_architecture(Flags *flags, Architectures *named, const Flag *option,
                              GError **error)
{
    switch (option->role) {
    case ROLE_ARCH:
        if (named->arch && !g_str_equal(named->arch, option->value))
            words_add_printf(flags->notes, "-arch=%s replaces -arch=%s; -gencode names several",
                             option->value, named->arch);
        named->arch = option->value;
        return true;
    case ROLE_OFFLOAD_ARCH:
        return add_offload_targets(named, option->value, error);
    case ROLE_CODE:
        g_string_append_printf(named->codes, "%s%s", named->codes->len ? "," : "", option->value);
        return true;
    case ROLE_GENCODE:
        return add_gencode(named->targets, option->value, error);
    default:
        return true;
    }
}

/* A group that names architectures replaces those of the groups before it. */
static bool take_architectures(Flags *flags, const GPtrArray *options, GError **error)
{
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(Target));
    g_autoptr(GString) codes = g_string_new("");
    Architectures named = {.codes = codes, .targets = targets};
    for (unsigned i = 0; i < options->len; i++)
        if (!take_architecture(flags, &named, options->pdata[i], error))
            return false;

    bool is_word = named.arch && word_in(named.arch, WORDS("native", "all", "all-major"));
    if (codes->len && (is_word || !named.arch)) {
        if (!add_offload_targets(&named, codes->str, error))
            return false;
    } else if (named.arch && !is_word) {
        if (!add_targets(targets, named.arch, codes->len ? codes->str : named.arch, error))
            return false;
    }
    if (targets->len || is_word) {
        set_string(&flags->arch_word, is_word ? named.arch : NULL);
        g_array_unref(flags->targets);
        flags->targets = g_steal_pointer(&targets);
    }
    return true;
}

static bool names_architecture(const Flag *option)
{
    return option->role == ROLE_ARCH || option->role == ROLE_OFFLOAD_ARCH ||
           option->role == ROLE_CODE || option->role == ROLE_GENCODE;
}

static bool take_away(Flags *flags, const char *pattern, GError **error)
{
    bool is_all = g_str_equal(pattern, "all");
    if (!is_all && *pattern != '-')
        return fail(error, "--without takes a compiler flag or 'all', not '%s'", pattern);
    unsigned count = flags->options->len;
    for (unsigned i = count; i-- > 0;) {
        const Flag *option = flags->options->pdata[i];
        if (!is_all && !flag_matches(option, pattern))
            continue;
        if (!names_architecture(option))
            g_ptr_array_remove_index(flags->options, i);
        else if (!is_all)
            return fail(error, "--without cannot take an architecture away; name another one");
    }
    if (!is_all && count == flags->options->len)
        words_add_printf(flags->notes, "--without %s: there is no such flag to take away", pattern);
    return true;
}

static void note_effects(Flags *flags, const Flag *option)
{
    const char *word = option->words[0];
    flags->debug |= option->role == ROLE_DEBUG;
    flags->link_time_optimised |=
        option->role == ROLE_LTO || (names_architecture(option) && strstr(option->value, "lto_"));
    if (flag_is(option, "-rdc"))
        flags->relocatable = g_str_equal(option->value, "true");
    else if (flag_is(option, "-dc") || word_in(word, WORDS("-fgpu-rdc", "-fcuda-rdc")))
        flags->relocatable = true;
    else if (word_in(word, WORDS("-fno-gpu-rdc", "-fno-cuda-rdc")))
        flags->relocatable = false;
}

void flags_add_words(GPtrArray *words, const Flag *option)
{
    if (option->role == ROLE_RELOCATABLE_OBJECT)
        words_add(words, "-rdc=true");
    else if (option->role != ROLE_OUTPUT && option->role != ROLE_INPUT &&
             option->role != ROLE_LTO && !names_architecture(option))
        words_add_all(words, option->words);
}

static void summarise(Flags *flags)
{
    g_ptr_array_set_size(flags->words, 0);
    g_ptr_array_set_size(flags->inputs, 0);
    flags->debug = flags->link_time_optimised = flags->relocatable = false;
    for (unsigned i = 0; i < flags->options->len; i++) {
        const Flag *option = flags->options->pdata[i];
        note_effects(flags, option);
        if (option->role == ROLE_INPUT)
            words_add(flags->inputs, option->value);
        flags_add_words(flags->words, option);
    }
}

/* Whether a user who types it would miss its file. -o and -c come with any pasted command. */
static bool asks_for_file(const Flag *option)
{
    return option->role == ROLE_WRITER ||
           (option->name &&
            word_in(option->name, WORDS("-keep", "-keep-dir", "-save-temps", "-time",
                                        "-fdevice-time-trace", "-MF", "-odir")));
}

static bool take_option(Flags *flags, Flag **taken, const FlagSource *source, GError **error)
{
    Flag *option = *taken;
    if (!source->is_recorded && asks_for_file(option)) {
        g_autofree char *written = words_quote(option->words);
        words_add_printf(flags->notes, "leaving out %s: cupane writes none of your files", written);
    }
    if (option->role == ROLE_WRITER)
        return true;
    if (option->role == ROLE_WITHOUT)
        return take_away(flags, option->value, error);
    /* nvcc tries the host compiler in a folder of ours. */
    if (source->anchors || flag_is(option, "-ccbin"))
        flag_anchor(option, source->directory);
    if (option->role == ROLE_INPUT)
        option->value = path_resolve(option->words[0], source->directory);
    /* Only a whole program needs it, so nothing else would tell of the mistake. */
    if (option->role == ROLE_INPUT && !source->is_recorded &&
        !g_file_test(option->value, G_FILE_TEST_EXISTS))
        words_add_printf(flags->notes, "%s is among the flags, but there is no such file",
                         option->words[0]);
    g_ptr_array_add(flags->options, g_steal_pointer(taken));
    return true;
}

bool flags_read(Flags *flags, char **words, const FlagSource *source, GError **error)
{
    FlagFiles files = {.directory = source->directory, .tree = source->tree, .paths = flags->files};
    g_autoptr(GPtrArray) options = flags_parse(words, &files, error);
    if (!options)
        return false;
    for (unsigned i = 0; !source->is_recorded && i < options->len; i++)
        if (!check_typed_option(options->pdata[i], error))
            return false;
    if (!take_architectures(flags, options, error))
        return false;
    for (unsigned i = 0; i < options->len; i++)
        if (!take_option(flags, (Flag **)&options->pdata[i], source, error))
            return false;
    summarise(flags);
    return true;
}
