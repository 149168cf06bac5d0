#include "toolchain/flags/harmless.h"

#include "base/words.h"

#include <string.h>

/* No character that a shell acts on; and no leading @, which makes gcc read a file of options. */
#define VALUE "[\\w./+=][\\w./+=:@%-]*"
#define SETTING "(=" VALUE ")?"

static const char *const host_flags[] = {
    VALUE,
    "-W[\\w=+-]*|-w|-pedantic(-errors)?|-ansi|--?std=[\\w+]+|-stdlib=[\\w+]+|-O([0-3sgz]|fast)?",
    "-g([0-3]|gdb[0-3]?|dwarf(-[0-9])?|line-[a-z]+-only|z|lldb|no-[\\w-]+|record-gcc-switches)?",
    ("-m(?!llvm|lir|odule)[\\w=.+-]+|--param" SETTING),
    ("-([DUIL]|isystem|iquote|idirafter|include|imacros)(" VALUE ")?|-l[\\w.+-]+"),
    "-pthreads?|-pipe|-rdynamic|-shared|-static(-lib[\\w+]+)?|-nostdinc(\\+\\+)?",
    "-no-(pie|canonical-prefixes)|-pie|-Qunused-arguments|-q?openmp|-fuse-ld=(bfd|gold|lld|mold)",
    "-fno-[\\w=+-]+|-f(PI[CE]|pi[ce]|openmp(-simd|=lib[a-z]+5?)?|exceptions|rtti|permissive)",
    "-f(fast-math|finite-math-only|math-errno|(associative|reciprocal|rounding|trapping)-math)",
    "-f(unsafe-math-optimizations|approx-func|unroll-(all-)?loops|wrapv|trapv|(un)?signed-char)",
    "-f(color-diagnostics|(function|data)-sections)",
    "-f(omit-frame-pointer|(asynchronous-)?unwind-tables)",
    "-f(common|builtin|char8_t|concepts|coroutines|sized-deallocation|ms-extensions|declspec)",
    "-f(threadsafe-statics|semantic-interposition|merge-all-constants|(fat|slim)-lto-objects)",
    "-f(gpu-[a-z-]*rdc|(cuda|gpu)-(flush-denormals-to-zero|approx-transcendentals|short-ptr))",
    "-f(cuda-allow-variadic-functions|(slp-)?vectorize|tree-[a-z-]*vectorize|lto(=\\w+)?)",
    "-f(visibility|stack-protector|stack-clash|message-length|fp-contract|strict-|inline)[\\w=-]*",
    "-f(align|abi-version|cf-protection|template-|constexpr-|max-errors|error-limit)[\\w=-]*",
    "-f(sanitize(-recover)?|tls-model|trivial-auto-var-init|excess-precision)=[\\w-]+",
    "-fdiagnostics-(color|show-|urls)[\\w=-]*",
    ("-f((file|debug|macro)-prefix-map|random-seed)=" VALUE),
    NULL};

static const char *const linker_flags[] = {
    VALUE,
    ("-Wl|-z|-O[0-3]|-[Ll](" VALUE ")?|--?rpath(-link)?" SETTING),
    "--((no-)?(as-needed|whole-archive|undefined|gc-sections|relax)|(start|end)-group|sort-common)",
    "--((en|dis)able-new-dtags|allow-shlib-undefined|export-dynamic|build-id)",
    "-B(symbolic(-functions)?|static|dynamic)|--?(w|disable-warnings|suppress-[a-z-]+|v|verbose)",
    NULL};

static const char *const preprocessor_flags[] = {"-Wp|-[DU]" VALUE, NULL};
static const char *const assembler_flags[] = {"-Wa|--noexecstack|-mbig-obj", NULL};

static const char *const ptxas_flags[] = {
    "[\\w.]+|-[vwcg]|-O[0-4]?|--(verbose|compile-only|device-debug)",
    "--?(warn|disable-|suppress|Werror|dlcm|dscm|flcm|fscm|def-|force-(load|store)-cache)[\\w=-]*",
    "--?(maxrregcount|maxntid|minnctapersm|opt-level|allow-expensive|register-usage|fmad)[\\w=-]*",
    "--?(lineinfo|generate-line-info|split-compile|preserve-relocs|dont-merge|Ofc|Ofast)[\\w=-]*",
    "--?(position-independent-code|pic|return-at-end|override-directive-values|regUsage)[\\w=-]*",
    NULL};

static const char *const cudafe_flags[] = {
    "\\w+|--(diag_\\w+(=\\w+)?|display_error_number|promote_warnings)", NULL};
static const char *const fatbin_flags[] = {"--?compress[\\w=-]*", NULL};

/* Those of nvcc's and clang's own that the table of options does not know. */
static const char *const driver_flags[] = {
    "--?(no-align-double|jobserver|use-local-env|W[a-z-]+)",
    "--(no-)?cuda-(include-ptx|version-check|noopt-device-debug)" SETTING, NULL};

static bool matches(const char *word, const char *const *patterns)
{
    for (; *patterns; patterns++) {
        g_autofree char *whole = g_strdup_printf("^(?:%s)\\z", *patterns);
        if (g_regex_match_simple(whole, word, G_REGEX_RAW, 0))
            return true;
    }
    return false;
}

/* After -Wl, and its kin, gcc hands the rest of the word to another program. */
static const char *const *flags_behind(const char *word, const char *const *patterns)
{
    if (patterns != host_flags)
        return patterns;
    if (after_prefix(word, "-Wl,"))
        return linker_flags;
    if (after_prefix(word, "-Wp,"))
        return preprocessor_flags;
    return after_prefix(word, "-Wa,") ? assembler_flags : host_flags;
}

/* nvcc and a shell both take quotes away, and they split at commas and spaces or not at all. So
 * every piece that could come of it must be harmless. */
static bool is_harmless_list(const char *list, const char *const *patterns)
{
    g_auto(GStrv) unquoted = g_strsplit_set(list, "\"'\\", -1);
    g_autofree char *plain = g_strjoinv("", unquoted);
    g_auto(GStrv) words = g_strsplit(plain, " ", -1);
    for (char **word = words; *word; word++) {
        const char *const *allowed = patterns;
        for (const char *at = *word; *at; at += *at == ',') {
            allowed = flags_behind(at, allowed);
            g_autofree char *piece = g_strndup(at, strcspn(at, ","));
            if (*piece && !matches(piece, allowed))
                return false;
            at += strlen(piece);
        }
    }
    return true;
}

static bool is_harmless_forward(const Flag *option)
{
    static const struct {
        const char *name;
        const char *const *patterns;
    } tools[] = {{"-Xcompiler", host_flags},
                 {"-Xptxas", ptxas_flags},
                 {"-Xcuda-ptxas", ptxas_flags},
                 {"-Xcudafe", cudafe_flags},
                 {"-Xfatbin", fatbin_flags},
                 {"-Xlinker", linker_flags},
                 {"-Xnvlink", linker_flags},
                 {"-Xcuda-fatbinary", fatbin_flags},
                 {"-Xpreprocessor", preprocessor_flags},
                 {"-Xassembler", assembler_flags},
                 {"-Xarch_host", host_flags},
                 {"-Xarch_device", host_flags}};
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++)
        if (g_str_equal(option->name, tools[i].name))
            return is_harmless_list(option->value, tools[i].patterns);
    return false;
}

/* nvcc puts a path or a macro in quotes. A doubled or a last backslash undoes them, and an item
 * that begins with - or @ could be taken for an option. */
static bool stays_quoted(const char *value)
{
    return !g_regex_match_simple("\\\\(\\\\|\\z)|(^|(?<!\\\\),)[\\\\\\s]*[-@]", value, G_REGEX_RAW,
                                 0);
}

static bool is_harmless_other(const Flag *option)
{
    if (option->name)
        return flag_is(option, "-target") && matches(option->value, WORDS("\\w[\\w.-]*"));
    /* One that the table of options does not know may still reach the host compiler. */
    return matches(option->words[0], driver_flags) ||
           is_harmless_list(option->words[0], host_flags);
}

bool flag_is_harmless(const Flag *option)
{
    switch (option->role) {
    case ROLE_FORWARD:
        return is_harmless_forward(option);
    case ROLE_PLAIN:
        if (!option->value)
            return true;
        if (word_in(option->name, WORDS("-I", "-isystem", "-iquote", "-idirafter", "-include",
                                        "-imacros", "-D", "-U", "-L")))
            return stays_quoted(option->value);
        return is_harmless_list(option->value, WORDS("[\\w+.][\\w+.=-]*"));
    case ROLE_WRITER:
        /* Build systems ask for lists of dependencies as a matter of course. None is written. */
        return after_prefix(option->words[0], "-M") != NULL;
    /* These never reach the compiler as they were written. */
    case ROLE_OUTPUT:
    case ROLE_WITHOUT:
    case ROLE_INPUT:
    case ROLE_ARCH:
    case ROLE_OFFLOAD_ARCH:
    case ROLE_CODE:
    case ROLE_GENCODE:
    case ROLE_DEBUG:
    case ROLE_LTO:
    case ROLE_RELOCATABLE_OBJECT:
        return true;
    default:
        return is_harmless_other(option);
    }
}
