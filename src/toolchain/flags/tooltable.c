#include "toolchain/flags/tooltable.h"

#include "base/words.h"

#include <string.h>

/* No character that a shell acts on there; and no leading @, which makes gcc read a file of flags.
 */
#define TEXT "[\\w./+=][\\w./+=:@%~-]*"
#define SETTING "(=" TEXT ")?"

/* gcc takes the beginning of a long flag for the whole. */
#define HOST_OUTPUTS                                                                               \
    "-o|--output(-pch)?|-M[FTQJ]|-aux-info|--?dump(base|base-ext|dir)|--?serialize-diagnostics|"   \
    "-dependency-(file|dot)|-module-dependency-dir|-gen-cdb-fragment-path"
#define HOST_BYPRODUCTS                                                                            \
    "-o.+|-M.*|--(wr|dep|user|sav|cov)[-a-z]*|--?save-(temps|stats).*|-time=.*|-coverage|"         \
    "-f(dump-|opt-info|stack-usage|callgraph-info|(save-)?optimization-record|time-trace|deps-|"   \
    "proc-stat-report|test-coverage|profile-note|crash-diagnostics|modules-cache-path|"            \
    "compare-debug|diagnostics-(format=.*-file|add-output|set-output)).*"

static ToolFlag host_files[] = {
    {WRITES_FILE, VALUE, HOST_OUTPUTS}, {WRITES_FILE, SWITCH, HOST_BYPRODUCTS}, {0}};

static ToolFlag host_flags[] = {
    {HARMLESS, SWITCH, TEXT},
    {HARMLESS, SWITCH,
     "-W[\\w=+-]*|-w|-pedantic(-errors)?|-ansi|--?std=[\\w+]+|-stdlib=[\\w+]+|-O([0-3sgz]|fast)?|"
     "-g([0-3]|gdb[0-3]?|dwarf(-[0-9])?|line-[a-z]+-only|z|lldb|no-[\\w-]+|record-gcc-switches)?|"
     "-m(?!llvm|lir|odule)[\\w=.+-]+|--param" SETTING "|"
     "-([DUIL]|isystem|iquote|idirafter|include|imacros)(" TEXT ")?|-l[\\w.+-]+|"
     "-pthreads?|-pipe|-rdynamic|-shared|-static(-lib[\\w+]+)?|-nostdinc(\\+\\+)?|"
     "-no-(pie|canonical-prefixes)|-pie|-Qunused-arguments|-q?openmp|-fuse-ld=(bfd|gold|lld|"
     "mold)|"
     "-fno-[\\w=+-]+|-f(PI[CE]|pi[ce]|openmp(-simd|=lib[a-z]+5?)?|exceptions|rtti|permissive)|"
     "-f(fast-math|finite-math-only|math-errno|(associative|reciprocal|rounding|trapping)-math)|"
     "-f(unsafe-math-optimizations|approx-func|unroll-(all-)?loops|wrapv|trapv|(un)?signed-char)|"
     "-f(color-diagnostics|(function|data)-sections)|"
     "-f(omit-frame-pointer|(asynchronous-)?unwind-tables)|"
     "-f(common|builtin|char8_t|concepts|coroutines|sized-deallocation|ms-extensions|declspec)|"
     "-f(threadsafe-statics|semantic-interposition|merge-all-constants|(fat|slim)-lto-objects)|"
     "-f(gpu-[a-z-]*rdc|(cuda|gpu)-(flush-denormals-to-zero|approx-transcendentals|short-ptr))|"
     "-f(cuda-allow-variadic-functions|(slp-)?vectorize|tree-[a-z-]*vectorize|lto(=\\w+)?)|"
     "-f(visibility|stack-protector|stack-clash|message-length|fp-contract|strict-|"
     "inline)[\\w=-]*|"
     "-f(align|abi-version|cf-protection|template-|constexpr-|max-errors|error-limit)[\\w=-]*|"
     "-f(sanitize(-recover)?|tls-model|trivial-auto-var-init|excess-precision)=[\\w-]+|"
     "-f(standalone-debug|limit-debug-info|debug-types-section|debug-info-for-profiling)|"
     "-f(var-tracking(-assignments)?|eliminate-unused-debug-(types|symbols))|"
     /* gcc reads a file of specs, which can run programs, from any other root. */
     "--sysroot=/|"
     "-fdiagnostics-(color|show-|urls)[\\w=-]*|"
     "-f((file|debug|macro)-prefix-map|random-seed)=" TEXT},
    {0}};

static ToolFlag front_end_files[] = {
    {WRITES_FILE, VALUE, HOST_OUTPUTS "|-MM?D|-split-dwarf-output"},
    {WRITES_FILE, VALUE, "-(stats|header-include|diagnostic-log|serialize-diagnostic)-file"},
    {WRITES_FILE, VALUE, "-(opt-record|stack-usage|coverage-notes)-file"},
    {WRITES_FILE, SWITCH, HOST_BYPRODUCTS},
    {0}};

static ToolFlag linker_files[] = {
    {WRITES_FILE, VALUE, "-o|--?(output|Map|dependency-file|out-implib)"},
    {WRITES_FILE, SWITCH, "-o.+"},
    {0}};

static ToolFlag linker_flags[] = {
    {HARMLESS, SWITCH, TEXT},
    {HARMLESS, SWITCH,
     "-Wl|-z|-O[0-3]|-[Ll](" TEXT ")?|--?rpath(-link)?" SETTING "|"
     "--((no-)?(as-needed|whole-archive|undefined|gc-sections|relax)|(start|end)-group|"
     "sort-common)|"
     "--((en|dis)able-new-dtags|allow-shlib-undefined|export-dynamic|build-id)|"
     "-B(symbolic(-functions)?|static|dynamic)|--?(w|disable-warnings|suppress-[a-z-]+|v|verbose)"},
    {0}};

static ToolFlag assembler_files[] = {
    {WRITES_FILE, VALUE, "-o|--MD"}, {WRITES_FILE, SWITCH, "-a[a-z]*=.*"}, {0}};
static ToolFlag assembler_flags[] = {{HARMLESS, SWITCH, "-Wa|--noexecstack|-mbig-obj"}, {0}};

static ToolFlag nvidia_files[] = {
    {READS_FLAG_FILE, VALUE, "-optf|--options-file"},
    {WRITES_FILE, VALUE, "-o|--output-file|-dot|--dot-file|-regbin|--register-link-binaries"},
    {WRITES_FILE, VALUE, "--?create|--?embedded-fatbin"},
    {0}};

static ToolFlag ptxas_flags[] = {
    {HARMLESS, SWITCH,
     "[\\w.]+|-[vwcg]|-O[0-4]?|--(verbose|compile-only|device-debug)|"
     "--?(warn|disable-|suppress|Werror|dlcm|dscm|flcm|fscm|def-|force-(load|"
     "store)-cache)[\\w=-]*|"
     "--?(maxrregcount|maxntid|minnctapersm|opt-level|allow-expensive|register-usage|"
     "fmad)[\\w=-]*|"
     "--?(lineinfo|generate-line-info|split-compile|preserve-relocs|dont-merge|Ofc|"
     "Ofast)[\\w=-]*|"
     "--?(position-independent-code|pic|return-at-end|override-directive-values|regUsage)[\\w=-]*"},
    {0}};

static ToolFlag cicc_files[] = {
    {WRITES_FILE, VALUE, "-o|-olto|--(output|list|xref|error_output|create_pch|pch_dir)"},
    {WRITES_FILE, VALUE, "--device-time-trace|--(gen_c|gen_device|stub|module_id)_file_name"},
    {0}};

static ToolFlag cicc_flags[] = {{HARMLESS, SWITCH, "-O[0-3]|-w"}, {0}};
static ToolFlag cudafe_flags[] = {
    {HARMLESS, SWITCH, "\\w+|--(diag_\\w+(=\\w+)?|display_error_number|promote_warnings)"}, {0}};
static ToolFlag fatbin_flags[] = {{HARMLESS, SWITCH, "--?compress[\\w=-]*"}, {0}};
static ToolFlag preprocessor_flags[] = {{HARMLESS, SWITCH, "-Wp|-[DU]" TEXT}, {0}};
static ToolFlag llvm_files[] = {
    {WRITES_FILE, VALUE, "--?(info-output-file|ir-dump-directory|print-on-crash-path)"}, {0}};
static ToolFlag archiver_files[] = {{WRITES_FILE, VALUE, "--output"}, {0}};
static ToolFlag driver_flags[] = {
    {HARMLESS, SWITCH,
     "--?(no-align-double|jobserver|use-local-env|W[a-z-]+)|"
     "--(no-)?cuda-(include-ptx|version-check|noopt-device-debug)" SETTING},
    {0}};
static ToolFlag plain_values[] = {{HARMLESS, SWITCH, "[\\w+.][\\w+.=-]*"}, {0}};

static const Tool tools[] = {
    {HOST_COMPILER, host_files, host_flags, .is_list = true, .reads_at = true},
    {"-Xarch_host", host_files, host_flags, .reads_at = true},
    {"-Xarch_device", host_files, host_flags, .reads_at = true},
    {"-Xpreprocessor", front_end_files, preprocessor_flags, .reads_at = true, .prefix = "-Wp,"},
    {"-Xclang", front_end_files, .reads_at = true},
    {"-Xassembler", assembler_files, assembler_flags, .reads_at = true, .prefix = "-Wa,"},
    {"-Xlinker", linker_files, linker_flags, .is_list = true, .reads_at = true, .prefix = "-Wl,"},
    {"-mllvm", llvm_files, .reads_at = true},
    {"-Xptxas", nvidia_files, ptxas_flags, .is_list = true},
    {"-Xcuda-ptxas", nvidia_files, ptxas_flags},
    {"-Xnvlink", nvidia_files, linker_flags, .is_list = true},
    {"-Xfatbin", nvidia_files, fatbin_flags, .is_list = true},
    {"-Xcuda-fatbinary", nvidia_files, fatbin_flags},
    {"-Xcicc", cicc_files, cicc_flags, .is_list = true},
    {"-Xcudafe", cicc_files, cudafe_flags, .is_list = true},
    {"-Xarchive", archiver_files, .is_list = true, .reads_at = true},
    {DRIVER_ITSELF, NULL, driver_flags},
    {PLAIN_VALUE, NULL, plain_values},
};

const Tool *tool_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++)
        if (g_str_equal(tools[i].name, name))
            return &tools[i];
    g_assert_not_reached();
}

const Tool *tool_behind_prefix(const Tool *tool, const char *word)
{
    for (size_t i = 0; tool->files == host_files && i < G_N_ELEMENTS(tools); i++)
        if (tools[i].prefix && after_prefix(word, tools[i].prefix))
            return &tools[i];
    return NULL;
}

const Tool *tool_behind_flag(const Tool *tool, const char *word)
{
    for (size_t i = 0; tool->files == host_files && i < G_N_ELEMENTS(tools); i++)
        if (tools[i].prefix && g_str_equal(word, tools[i].name))
            return &tools[i];
    return NULL;
}

static const ToolFlag *look_up(ToolFlag *table, const char *word)
{
    for (ToolFlag *flag = table; flag && flag->spelling; flag++) {
        if (g_once_init_enter(&flag->regex)) {
            g_autofree char *whole = g_strdup_printf("^(?:%s)%s\\z", flag->spelling,
                                                     flag->form == VALUE ? "(=.*)?" : "");
            g_once_init_leave(&flag->regex,
                              g_regex_new(whole, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL));
        }
        if (g_regex_match(flag->regex, word, 0, NULL))
            return flag;
    }
    return NULL;
}

const ToolFlag *tool_look_up(const Tool *tool, const char *word)
{
    const ToolFlag *flag = look_up(tool->files, word);
    return flag ? flag : look_up(tool->harmless, word);
}

bool awaits_value(const ToolFlag *flag, const char *word)
{
    return flag->form == VALUE && !strchr(word, '=');
}
