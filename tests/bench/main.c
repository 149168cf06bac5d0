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
             {"profile", bench_profile}, {"growth", bench_growth},   {"units", bench_units},
             {"sweep", bench_sweep},     {"triton", bench_triton},   {"link", bench_link}};

/* Each line is UNIT EDITED FLAG..., with absolute paths. */
static GArray *read_subjects(const char *path)
{
    GArray *subjects = g_array_new(FALSE, FALSE, sizeof(Subject));
    g_autofree char *list = read_text(path);
    g_auto(GStrv) lines = g_strsplit(g_strstrip(list), "\n", -1);
    for (char **line = lines; *line; line++) {
        char **words = words_parse(*line, NULL);
        if (!words || g_strv_length(words) < 2)
            g_error("%s: '%s' is not UNIT EDITED FLAG...", path, *line);
        Subject subject = {.unit = words[0], .edited = words[1], .flags = words + 2};
        g_array_append_val(subjects, subject);
    }
    return subjects;
}

int main(int argc, char **argv)
{
    Scratch *folder = scratch_new(NULL);
    if (argc < 3 || !folder) {
        fputs("usage: bench CUPANE DATA-FOLDER [PART... | /LIST [alone]]\n", stderr);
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

    g_autoptr(GArray) subjects =
        argc > 3 && g_path_is_absolute(argv[3]) ? read_subjects(argv[3]) : NULL;
    if (subjects && g_strcmp0(argv[4], "alone") == 0)
        bench_alone(subjects);
    else if (subjects)
        bench_real(subjects);
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && !subjects; i++) {
        if (argc > 3 && !word_in(parts[i].name, (const char *const *)argv + 3))
            continue;
        printf("\n%s\n", parts[i].name);
        parts[i].run();
    }
    scratch_free(folder);
    scratch_shut_down();
    return 0;
}
