#include "toolchain/flags/flagtable.h"

#include "base/words.h"

static const KnownFlag known_flags[] = {
    {"-arch", "--gpu-architecture", VALUE, ROLE_ARCHITECTURE, TRAIT_APPLIES_TO_PTX},
    {"--cuda-gpu-arch", "--offload-arch", VALUE, ROLE_ARCHITECTURE},
    {"-code", "--gpu-code", VALUE, ROLE_ARCHITECTURE, TRAIT_APPLIES_TO_PTX},
    {"-gencode", "--generate-code", VALUE, ROLE_ARCHITECTURE, TRAIT_APPLIES_TO_PTX},
    {"-G", "--device-debug", SWITCH, ROLE_DEBUG, TRAIT_APPLIES_TO_PTX},
    {"-dlto", "--dlink-time-opt", SWITCH, ROLE_LTO},
    {"-lto", "--lto", SWITCH, ROLE_LTO},
    {"--cuda-noopt-device-debug", NULL, SWITCH, ROLE_DEBUG},
    {"-foffload-lto", NULL, SWITCH, ROLE_LTO},
    {"--without", NULL, VALUE, ROLE_WITHOUT},
    {"-dc", "--device-c", SWITCH, ROLE_RELOCATABLE_OBJECT, TRAIT_APPLIES_TO_PTX},
    {"-optf", "--options-file", VALUE, ROLE_FLAG_FILE},

    {"-o", "--output-file", VALUE, ROLE_OUTPUT},
    {"-odir", "--output-directory", VALUE, ROLE_OUTPUT, TRAIT_WRITES},
    {"-c", "--compile", SWITCH, ROLE_OUTPUT},
    {"-dw", "--device-w", SWITCH, ROLE_OUTPUT},
    {"-cubin", "--cubin", SWITCH, ROLE_OUTPUT},
    {"-ptx", "--ptx", SWITCH, ROLE_OUTPUT},
    {"-fatbin", "--fatbin", SWITCH, ROLE_OUTPUT},
    {"-cuda", "--cuda", SWITCH, ROLE_OUTPUT},
    {"-E", "--preprocess", SWITCH, ROLE_OUTPUT},
    {"-link", "--link", SWITCH, ROLE_OUTPUT},
    {"-dlink", "--device-link", SWITCH, ROLE_OUTPUT},
    {"-lib", "--lib", SWITCH, ROLE_OUTPUT},
    {"-run", "--run", SWITCH, ROLE_OUTPUT},
    {"-shared", "--shared", SWITCH, ROLE_OUTPUT},
    {"-M", "--generate-dependencies", SWITCH, ROLE_OUTPUT},
    {"-MM", "--generate-nonsystem-dependencies", SWITCH, ROLE_OUTPUT},
    {"-MD", "--generate-dependencies-with-compile", SWITCH, ROLE_OUTPUT},
    {"-MMD", "--generate-nonsystem-dependencies-with-compile", SWITCH, ROLE_OUTPUT},
    {"-MP", "--generate-dependency-targets", SWITCH, ROLE_OUTPUT},
    {"-MF", "--dependency-output", VALUE, ROLE_OUTPUT, TRAIT_WRITES},
    {"-MT", "--dependency-target-name", VALUE, ROLE_OUTPUT},
    {"-MQ", NULL, VALUE, ROLE_OUTPUT},
    {"-keep", "--keep", SWITCH, ROLE_OUTPUT, TRAIT_WRITES},
    {"-keep-dir", "--keep-dir", VALUE, ROLE_OUTPUT, TRAIT_WRITES},
    {"-save-temps", "--save-temps", SWITCH, ROLE_OUTPUT, TRAIT_WRITES},
    {"-objtemp", "--objdir-as-tempdir", SWITCH, ROLE_OUTPUT},
    {"-clean", "--clean-targets", SWITCH, ROLE_OUTPUT},
    {"-time", "--time", VALUE, ROLE_OUTPUT, TRAIT_WRITES},
    {"-fdevice-time-trace", "--fdevice-time-trace", VALUE, ROLE_OUTPUT, TRAIT_WRITES},
    {"-t", "--threads", NUMBER, ROLE_OUTPUT},
    {"-v", "--verbose", SWITCH, ROLE_OUTPUT},
    {"-dryrun", "--dryrun", SWITCH, ROLE_OUTPUT},
    {"-x", "--x", VALUE, ROLE_OUTPUT},
    {"-xcu", NULL, SWITCH, ROLE_OUTPUT},
    {"-xcuda", "--cuda-device-only", SWITCH, ROLE_OUTPUT},
    {"-S", NULL, SWITCH, ROLE_OUTPUT},
    {"-fsyntax-only", NULL, SWITCH, ROLE_OUTPUT},
    {"-fdevice-syntax-only", "--fdevice-syntax-only", SWITCH, ROLE_OUTPUT},
    {"-ltoir", "--ltoir", SWITCH, ROLE_OUTPUT},
    {"-r", "--relocatable-link", SWITCH, ROLE_OUTPUT},
    {"--host-relocatable-link", NULL, SWITCH, ROLE_OUTPUT},
    {"-jobserver", "--jobserver", SWITCH, ROLE_OUTPUT},
    {"--cuda-host-only", "--offload-host-only", SWITCH, ROLE_OUTPUT},
    {"--offload-device-only", "--cuda-compile-host-device", SWITCH, ROLE_OUTPUT},
    {"-run-args", "--run-args", VALUE, ROLE_OUTPUT},
    {"-hls", "--host-linker-script", VALUE, ROLE_OUTPUT},
    {"-ddp", "--dependency-drive-prefix", VALUE, ROLE_OUTPUT},
    {"-lineinfo", "--generate-line-info", SWITCH, ROLE_OUTPUT},

    {"-Xcompiler", "--compiler-options", VALUE, ROLE_FORWARD},
    {"-Xptxas", "--ptxas-options", VALUE, ROLE_FORWARD},
    {"-Xcudafe", "--cudafe-options", VALUE, ROLE_FORWARD},
    {"-Xcicc", "--cicc-options", VALUE, ROLE_FORWARD},
    {"-Xfatbin", "--fatbin-options", VALUE, ROLE_FORWARD},
    {"-Xnvlink", "--nvlink-options", VALUE, ROLE_FORWARD},
    {"-Xlinker", "--linker-options", VALUE, ROLE_FORWARD},
    {"-Xarchive", "--archive-options", VALUE, ROLE_FORWARD},
    {"-Xcuda-ptxas", NULL, VALUE, ROLE_FORWARD},
    {"-Xclang", NULL, VALUE, ROLE_FORWARD},
    {"-Xcuda-fatbinary", NULL, VALUE, ROLE_FORWARD},
    {"-Xpreprocessor", NULL, VALUE, ROLE_FORWARD},
    {"-Xassembler", NULL, VALUE, ROLE_FORWARD},
    {"-Xarch_host", NULL, VALUE, ROLE_FORWARD},
    {"-Xarch_device", NULL, VALUE, ROLE_FORWARD},
    {"-mllvm", NULL, VALUE, ROLE_FORWARD},

    {"-arbin", "--archiver-binary", VALUE, ROLE_OTHER},
    {"-ldir", "--libdevice-directory", VALUE, ROLE_OTHER},
    {"-target-dir", "--target-directory", VALUE, ROLE_OTHER},
    {"-dp", "--drive-prefix", VALUE, ROLE_OTHER},
    {"-idp", "--input-drive-prefix", VALUE, ROLE_OTHER},
    {"-isysroot", "--sysroot", VALUE, ROLE_OTHER},
    {"-target", "--target", VALUE, ROLE_OTHER},
    {"-include-pch", NULL, VALUE, ROLE_OTHER},
    {"-resource-dir", NULL, VALUE, ROLE_OTHER},
    {"-noprof", "--dont-use-profile", SWITCH, ROLE_OTHER},
    {"-optix-ir", "--optix-ir", SWITCH, ROLE_OTHER},
    {"--cuda-path", NULL, VALUE, ROLE_OTHER, TRAIT_PATH},
    {"-ccbin", "--compiler-bindir", VALUE, ROLE_OTHER, TRAIT_PATH | TRAIT_SEARCHED_FOR},

    {"-isystem", "--system-include", JOINED, ROLE_PLAIN, TRAIT_PATH | TRAIT_HEADER_FOLDER},
    {"-iquote", NULL, JOINED, ROLE_PLAIN, TRAIT_PATH},
    {"-idirafter", NULL, JOINED, ROLE_PLAIN, TRAIT_PATH},
    {"-imacros", NULL, VALUE, ROLE_PLAIN, TRAIT_PATH | TRAIT_SEARCHED_FOR},
    {"-include", "--pre-include", VALUE, ROLE_PLAIN, TRAIT_PATH | TRAIT_SEARCHED_FOR},
    {"-std", "--std", VALUE, ROLE_PLAIN},
    {"-rdc", "--relocatable-device-code", VALUE, ROLE_PLAIN, TRAIT_APPLIES_TO_PTX},
    {"-maxrregcount", "--maxrregcount", VALUE, ROLE_PLAIN, TRAIT_PTXAS_SPELLING},
    {"-ftz", "--ftz", VALUE, ROLE_PLAIN},
    {"-fmad", "--fmad", VALUE, ROLE_PLAIN, TRAIT_PTXAS_SPELLING},
    {"-prec-div", "--prec-div", VALUE, ROLE_PLAIN},
    {"-prec-sqrt", "--prec-sqrt", VALUE, ROLE_PLAIN},
    {"-dopt", "--dopt", VALUE, ROLE_PLAIN, TRAIT_APPLIES_TO_PTX},
    {"-Werror", "--Werror", OPTIONAL, ROLE_PLAIN},
    {"-diag-suppress", "--diag-suppress", VALUE, ROLE_PLAIN},
    {"-diag-warn", "--diag-warn", VALUE, ROLE_PLAIN},
    {"-diag-error", "--diag-error", VALUE, ROLE_PLAIN},
    {"-default-stream", "--default-stream", VALUE, ROLE_PLAIN},
    {"-cudart", "--cudart", VALUE, ROLE_PLAIN},
    {"-ftemplate-depth", "--ftemplate-depth", VALUE, ROLE_PLAIN},
    {"-ftemplate-backtrace-limit", "--ftemplate-backtrace-limit", VALUE, ROLE_PLAIN},
    {"-split-compile", "--split-compile", VALUE, ROLE_PLAIN, TRAIT_PTXAS_SPELLING},
    {"-e", "--entries", VALUE, ROLE_PLAIN, TRAIT_PTXAS_SPELLING},
    {"-m", "--machine", VALUE, ROLE_PLAIN},
    {"-brief-diag", "--brief-diagnostics", VALUE, ROLE_PLAIN},
    {"-compress-mode", "--compress-mode", VALUE, ROLE_PLAIN},
    {"-cudadevrt", "--cudadevrt", VALUE, ROLE_PLAIN},
    {"-device-entity-has-hidden-visibility", "--device-entity-has-hidden-visibility", VALUE,
     ROLE_PLAIN},
    {"-device-stack-protector", "--device-stack-protector", VALUE, ROLE_PLAIN,
     TRAIT_PTXAS_SPELLING},
    {"-frandom-seed", "--frandom-seed", VALUE, ROLE_PLAIN},
    {"-jtd", "--jump-table-density", VALUE, ROLE_PLAIN},
    {"-opt-info", "--optimization-info", VALUE, ROLE_PLAIN},
    {"-sanitize", "--sanitize", VALUE, ROLE_PLAIN, TRAIT_PTXAS_SPELLING},
    {"-split-compile-extended", "--split-compile-extended", VALUE, ROLE_PLAIN},
    {"-static-global-template-stub", "--static-global-template-stub", VALUE, ROLE_PLAIN},
    {"-use_fast_math", "--use_fast_math", SWITCH, ROLE_PLAIN},
    {"-extended-lambda", "--extended-lambda", SWITCH, ROLE_PLAIN},
    {"-expt-extended-lambda", "--expt-extended-lambda", SWITCH, ROLE_PLAIN},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", SWITCH, ROLE_PLAIN},
    {"-extra-device-vectorization", "--extra-device-vectorization", SWITCH, ROLE_PLAIN},
    {"-restrict", "--restrict", SWITCH, ROLE_PLAIN},
    {"-res-usage", "--resource-usage", SWITCH, ROLE_PLAIN, TRAIT_APPLIES_TO_PTX},
    {"-allow-unsupported-compiler", "--allow-unsupported-compiler", SWITCH, ROLE_PLAIN},
    {"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler", SWITCH, ROLE_PLAIN},
    {"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets", SWITCH, ROLE_PLAIN},
    {"-m64", "--m64", SWITCH, ROLE_PLAIN},
    {"-ewp", "--extensible-whole-program", SWITCH, ROLE_PLAIN, TRAIT_PTXAS_SPELLING},
    {"-astoolspatch", "--compile-as-tools-patch", SWITCH, ROLE_PLAIN, TRAIT_PTXAS_SPELLING},
    {"-keep-device-functions", "--keep-device-functions", SWITCH, ROLE_PLAIN},
    {"-src-in-ptx", "--source-in-ptx", SWITCH, ROLE_PLAIN},
    {"-reloc-ptx", "--relocatable-ptx", SWITCH, ROLE_PLAIN},
    {"-gen-opt-lto", "--gen-opt-lto", SWITCH, ROLE_PLAIN},
    {"-no-compress", "--no-compress", SWITCH, ROLE_PLAIN},
    {"-nodlink", "--no-device-link", SWITCH, ROLE_PLAIN},
    {"-noeh", "--no-exceptions", SWITCH, ROLE_PLAIN},
    {"-nohdinitlist", "--no-host-device-initializer-list", SWITCH, ROLE_PLAIN},
    {"-nohdmoveforward", "--no-host-device-move-forward", SWITCH, ROLE_PLAIN},
    {"-err-no", "--display-error-number", SWITCH, ROLE_PLAIN},
    {"-no-err-no", "--no-display-error-number", SWITCH, ROLE_PLAIN},
    {"-forward-unknown-to-host-linker", "--forward-unknown-to-host-linker", SWITCH, ROLE_PLAIN},
    {"-forward-unknown-opts", "--forward-unknown-opts", SWITCH, ROLE_PLAIN},
    {"-Wreorder", "--Wreorder", SWITCH, ROLE_PLAIN},
    {"-Wdefault-stream-launch", "--Wdefault-stream-launch", SWITCH, ROLE_PLAIN},
    {"-Wext-lambda-captures-this", "--Wext-lambda-captures-this", SWITCH, ROLE_PLAIN},
    {"-Wmissing-launch-bounds", "--Wmissing-launch-bounds", SWITCH, ROLE_PLAIN},
    {"-Wno-deprecated-declarations", "--Wno-deprecated-declarations", SWITCH, ROLE_PLAIN},
    {"-w", "--disable-warnings", SWITCH, ROLE_PLAIN},
    {"-g", "--debug", SWITCH, ROLE_PLAIN},
    {"-Ofc", "--Ofast-compile", VALUE, ROLE_PLAIN, TRAIT_PTXAS_SPELLING},
    {"-I", "--include-path", JOINED, ROLE_PLAIN, TRAIT_PATH | TRAIT_HEADER_FOLDER},
    {"-D", "--define-macro", JOINED, ROLE_PLAIN, TRAIT_MACRO},
    {"-U", "--undefine-macro", JOINED, ROLE_PLAIN, TRAIT_MACRO},
    {"-O", "--optimize", JOINED, ROLE_PLAIN},
    {"-L", "--library-path", JOINED, ROLE_PLAIN, TRAIT_PATH},
    {"-l", "--library", JOINED, ROLE_PLAIN},
};

static const char *after_name(const KnownFlag *known, const char *word, const char *name)
{
    const char *rest = name ? after_prefix(word, name) : NULL;
    return rest && (!*rest || (*rest == '=' && known->form != SWITCH)) ? rest : NULL;
}

char *flag_names_with(Trait trait, const char *separator)
{
    g_autoptr(GPtrArray) names = words_new();
    for (size_t i = 0; i < G_N_ELEMENTS(known_flags); i++)
        if (known_flags[i].traits & trait)
            words_add(names, known_flags[i].name);
    return words_join(names, separator);
}

const KnownFlag *flag_look_up(const char *word, const char **rest)
{
    /* Whole names come first: -lineinfo is no library. */
    for (size_t i = 0; i < G_N_ELEMENTS(known_flags); i++) {
        const KnownFlag *known = &known_flags[i];
        *rest = after_name(known, word, known->name);
        if (!*rest)
            *rest = after_name(known, word, known->long_name);
        if (*rest)
            return known;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(known_flags); i++) {
        const KnownFlag *known = &known_flags[i];
        *rest = after_prefix(word, known->name);
        if (*rest && (known->form == JOINED || (known->form == NUMBER && g_ascii_isdigit(**rest))))
            return known;
    }
    return NULL;
}
