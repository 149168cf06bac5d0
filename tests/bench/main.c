#include "base/scratch.h"
#include "base/words.h"
#include "tests/bench/bench.h"
#include "toolchain/arch.h"

#include <stdio.h>
#include <unistd.h>

const char *cupane_path, *data_folder;

static const struct {
    const char *name;
    void (*run)(void);
} parts[] = {{"viewer", bench_viewer},   {"rebuild", bench_rebuild}, {"large", bench_large},
             {"diff", bench_diff},       {"project", bench_project}, {"analysis", bench_analysis},
             {"profile", bench_profile}, {"growth", bench_growth}};

int main(int argc, char **argv)
{
    Scratch *folder = scratch_new(NULL);
    if (argc < 3 || !folder) {
        fputs("usage: bench CUPANE DATA-FOLDER [PART... | /UNIT /EDITED [FLAG...]]\n", stderr);
        return 2;
    }
    cupane_path = argv[1];
    data_folder = argv[2];
    setlinebuf(stdout);
    g_autofree char *data = g_strconcat(argv[2], "/.", NULL);
    time_command(WORDS("cp", "-R", "--no-preserve=mode", data, folder), 0);
    if (chdir(folder) != 0)
        return 2;
    g_setenv("XDG_CACHE_HOME", folder, TRUE);
    g_setenv("XDG_CONFIG_HOME", folder, TRUE);
    g_setenv("TERM", "xterm-256color", TRUE);
    g_setenv("LC_ALL", "C.UTF-8", TRUE);
    write_text("cupane/settings", "[build]\narch = " DEFAULT_ARCH "\n");

    bool has_own_file = argc > 4 && g_path_is_absolute(argv[3]);
    if (has_own_file)
        bench_own_file(argv[3], argv[4], argv + 5);
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && !has_own_file; i++) {
        if (argc > 3 && !word_in(parts[i].name, (const char *const *)argv + 3))
            continue;
        printf("\n%s\n", parts[i].name);
        parts[i].run();
    }
    scratch_free(folder);
    scratch_shut_down();
    return 0;
}
