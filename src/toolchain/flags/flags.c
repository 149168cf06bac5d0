#include "toolchain/flags/flags.h"

#include "base/path.h"
#include "base/words.h"
#include "toolchain/filetype.h"
#include "toolchain/flags/flagtable.h"

#include <string.h>

void flags_init(Flags *flags)
{
    *flags = (Flags){.words = words_new(),
                     .inputs = words_new(),
                     .all = g_ptr_array_new_with_free_func(flag_free),
                     .files = words_new(),
                     .notes = words_new(),
                     .targets = g_array_new(FALSE, FALSE, sizeof(Target))};
}

void flags_clear(Flags *flags)
{
    g_clear_pointer(&flags->words, g_ptr_array_unref);
    g_clear_pointer(&flags->inputs, g_ptr_array_unref);
    g_clear_pointer(&flags->all, g_ptr_array_unref);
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
        targets_add(targets, &target);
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

/* "native" is left in `arch`. */
static bool add_offload_targets(GArray *targets, const char *list, const char **arch,
                                GError **error)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++) {
        if (g_str_equal(*name, "native"))
            *arch = "native";
        else if (!add_targets(targets, *name, *name, error))
            return false;
    }
    return true;
}

/* A group that names architectures replaces those of the groups before it. */
static bool take_architectures(Flags *flags, const GPtrArray *parsed, GError **error)
{
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(Target));
    g_autoptr(GString) codes = g_string_new("");
    const char *arch = NULL;
    FOR_EACH(const Flag, flag, parsed) {
        if (flag_is(flag, "-arch") && arch && !g_str_equal(arch, flag->value))
            words_add_printf(flags->notes, "-arch=%s replaces -arch=%s; -gencode names several",
                             flag->value, arch);
        if (flag_is(flag, "-arch"))
            arch = flag->value;
        if (flag_is(flag, "-code"))
            g_string_append_printf(codes, "%s%s", codes->len ? "," : "", flag->value);
        if (flag_is(flag, "-gencode") && !add_gencode(targets, flag->value, error))
            return false;
        if (flag_is(flag, "--cuda-gpu-arch") &&
            !add_offload_targets(targets, flag->value, &arch, error))
            return false;
    }

    bool is_word = arch && word_in(arch, WORDS("native", "all", "all-major"));
    if (codes->len && (is_word || !arch)) {
        if (!add_offload_targets(targets, codes->str, &arch, error))
            return false;
    } else if (arch && !is_word) {
        if (!add_targets(targets, arch, codes->len ? codes->str : arch, error))
            return false;
    }
    if (targets->len || is_word) {
        set_string(&flags->arch_word, is_word ? arch : NULL);
        g_array_unref(flags->targets);
        flags->targets = g_steal_pointer(&targets);
    }
    return true;
}

static bool take_away(Flags *flags, const char *pattern, GError **error)
{
    bool is_all = g_str_equal(pattern, "all");
    if (!is_all && *pattern != '-')
        return fail(error, "--without takes a compiler flag or 'all', not '%s'", pattern);
    unsigned count = flags->all->len;
    for (unsigned i = count; i-- > 0;) {
        const Flag *flag = flags->all->pdata[i];
        if (!is_all && !flag_matches(flag, pattern))
            continue;
        if (flag->role != ROLE_ARCHITECTURE)
            g_ptr_array_remove_index(flags->all, i);
        else if (!is_all)
            return fail(error, "--without cannot take an architecture away; name another one");
    }
    if (!is_all && count == flags->all->len)
        words_add_printf(flags->notes, "--without %s: there is no such flag to take away", pattern);
    return true;
}

static void note_effects(Flags *flags, const Flag *flag)
{
    const char *word = flag->words[0];
    flags->debug |= flag->role == ROLE_DEBUG;
    flags->link_time_optimised |=
        flag->role == ROLE_LTO || (flag->role == ROLE_ARCHITECTURE && strstr(flag->value, "lto_"));
    if (flag_is(flag, "-rdc"))
        flags->relocatable = g_str_equal(flag->value, "true");
    else if (flag_is(flag, "-dc") || word_in(word, WORDS("-fgpu-rdc", "-fcuda-rdc")))
        flags->relocatable = true;
    else if (word_in(word, WORDS("-fno-gpu-rdc", "-fno-cuda-rdc")))
        flags->relocatable = false;
}

void flags_add_words(GPtrArray *words, const Flag *flag)
{
    if (flag->role == ROLE_RELOCATABLE_OBJECT)
        words_add(words, "-rdc=true");
    else if (flag->role != ROLE_OUTPUT && flag->role != ROLE_INPUT && flag->role != ROLE_LTO &&
             flag->role != ROLE_ARCHITECTURE)
        words_add_all(words, flag->words);
}

static void summarise(Flags *flags)
{
    g_ptr_array_set_size(flags->words, 0);
    g_ptr_array_set_size(flags->inputs, 0);
    flags->debug = flags->link_time_optimised = flags->relocatable = false;
    bool optimises = false;
    FOR_EACH(const Flag, flag, flags->all) {
        note_effects(flags, flag);
        optimises |= flag_is(flag, "-dopt") && g_str_equal(flag->value, "on");
        if (flag->role == ROLE_INPUT)
            words_add(flags->inputs, flag->value);
        flags_add_words(flags->words, flag);
    }
    flags->is_unoptimised = flags->debug && !optimises;
}

/* A database may name files that are yet to be made, and CMake once joined two commands. */
static bool is_stray(const char *word)
{
    return !is_input_name(word) && !is_source_name(word) && !g_str_equal(word, "&&");
}

static bool take_flag(Flags *flags, Flag **taken, const FlagSource *source, GError **error)
{
    Flag *flag = *taken;
    if (!source->is_recorded && (flag->role == ROLE_WRITER || flag->traits & TRAIT_WRITES)) {
        g_autofree char *written = words_quote(flag->words);
        words_add_printf(flags->notes, "leaving out %s: cupane writes none of your files", written);
    }
    if (flag->role == ROLE_WRITER)
        return true;
    if (flag->role == ROLE_WITHOUT)
        return take_away(flags, flag->value, error);
    /* nvcc tries the host compiler in a folder of ours. */
    if (source->anchors || flag_is(flag, "-ccbin"))
        flag_anchor(flag, source->directory);
    if (flag->role == ROLE_INPUT)
        flag->value = path_resolve(flag->words[0], source->directory);
    /* Only a whole program needs it, so nothing else would tell of the mistake. */
    bool is_missing = flag->role == ROLE_INPUT && !g_file_test(flag->value, G_FILE_TEST_EXISTS);
    if (is_missing && !source->is_recorded)
        words_add_printf(flags->notes, "%s is among the flags, but there is no such file",
                         flag->words[0]);
    if (is_missing && source->is_recorded && is_stray(flag->words[0])) {
        words_add_printf(
            flags->notes,
            "leaving out '%s' of the database's command: it is neither a flag nor a file",
            flag->words[0]);
        return true;
    }
    g_ptr_array_add(flags->all, g_steal_pointer(taken));
    return true;
}

/* Hyphens, dashes and the minus sign as word processors write them, in UTF-8. */
#define DASH "(?:\\xe2\\x80[\\x90-\\x95]|\\xe2\\x88\\x92)"

static bool has(const char *word, const char *pattern)
{
    return g_regex_match_simple(pattern, word, G_REGEX_RAW, 0);
}

/* The flag that was likely meant by a word without its leading dashes. */
static char *likely_flag(const char *bare)
{
    Target target;
    if (has(bare, "^(sm|compute)_?[0-9]") && target_parse(bare, &target, NULL))
        return g_strconcat("-arch=sm_", target.sass, NULL);
    if (has(bare, "^arch=.*code="))
        return g_strconcat("-gencode=", bare, NULL);
    if (has(bare, "^[A-CE-HJ-Z_][A-Z0-9_]+="))
        return g_strconcat("-D", bare, NULL);
    g_autofree char *with_two = g_strconcat("--", bare, NULL);
    g_autofree char *with_one = g_strconcat("-", bare, NULL);
    const char *rest;
    if (flag_look_up(with_two, &rest) && !has(bare, "^(std|x)\\b"))
        return g_steal_pointer(&with_two);
    bool is_flag = flag_look_up(with_one, &rest) && !has(bare, "^[lx]");
    return is_flag ? g_steal_pointer(&with_one) : NULL;
}

static bool check_characters(const char *word, GError **error)
{
    if (has(word, "^-?" DASH) || has(word, "^-[-\\w]+=?" DASH)) {
        g_autoptr(GRegex) dash = g_regex_new(DASH, G_REGEX_RAW, 0, NULL);
        g_autofree char *plain = g_regex_replace_literal(dash, word, -1, 0, "-", 0, NULL);
        g_autofree char *meant = likely_flag(plain + strspn(plain, "-"));
        return fail(error, "'%s' has a typographic dash; write %s", word, meant ? meant : plain);
    }
    /* A string in a macro may hold anything, and a closing quote alone may be an apostrophe. */
    if (strchr(word, '"'))
        return true;
    if (has(word, "\\xe2\\x80[\\x98\\x9c-\\x9e]"))
        return fail(error, "'%s' has a typographic quote; write ' or \" instead", word);
    if (strstr(word, "\u00a0"))
        return fail(error, "'%s' has a no-break space; write a plain one", word);
    return true;
}

/* Mistakes that would otherwise pass unseen: a pasted dash or quote, or a word that is no flag. */
static bool check_typed_flag(const Flag *flag, GError **error)
{
    for (char **word = flag->words; *word; word++)
        if (!check_characters(*word, error))
            return false;
    const char *word = flag->words[0];
    if (flag->role == ROLE_WRITER && has(word, "^-o[0-3]$"))
        return fail(error, "'%s' names an output file; did you mean -O%s?", word, word + 2);
    if (flag->role != ROLE_INPUT || is_input_name(word))
        return true;
    g_autofree char *meant = likely_flag(word);
    if (meant)
        return fail(error, "'%s' is not a compiler flag; did you mean %s?", word, meant);
    return fail(error,
                "'%s' is neither a compiler flag nor a source, object or library; a flag begins "
                "with -, and a value with spaces needs quotes",
                word);
}

bool flags_read(Flags *flags, char **words, const FlagSource *source, GError **error)
{
    FlagFiles files = {.directory = source->directory, .tree = source->tree, .paths = flags->files};
    g_autoptr(GPtrArray) parsed = flags_parse(words, &files, error);
    if (!parsed)
        return false;
    for (unsigned i = 0; !source->is_recorded && i < parsed->len; i++)
        if (!check_typed_flag(parsed->pdata[i], error))
            return false;
    if (!take_architectures(flags, parsed, error))
        return false;
    for (unsigned i = 0; i < parsed->len; i++)
        if (!take_flag(flags, (Flag **)&parsed->pdata[i], source, error))
            return false;
    summarise(flags);
    return true;
}
