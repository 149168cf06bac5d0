#include "base/words.h"
#include "tests/bench/bench.h"

enum { ENTRIES = 20000, ROUNDS = 11 };

static double time_opening(const char *option)
{
    g_autoptr(GArray) times = samples_new();
    for (int round = 0; round < ROUNDS; round++)
        samples_add(times, time_command(WORDS(cupane_path, "stats", option, "small.cu"), 0));
    return percentile(times, 50);
}

void bench_project(void)
{
    g_autofree char *here = g_get_current_dir();
    g_autoptr(GString) text = g_string_new("[");
    for (int i = 1; i <= ENTRIES; i++) {
        g_autofree char *file = i < ENTRIES
                                    ? g_strdup_printf("%s/part%d/kernel%d.cu", here, i / 100, i)
                                    : g_strconcat(here, "/small.cu", NULL);
        g_string_append_printf(
            text,
            "{\n  \"directory\": \"%s\",\n  \"command\": \"nvcc -forward-unknown-to-host-compiler",
            here);
        for (int flag = 0; flag < 8; flag++)
            g_string_append_printf(text, " -DFEATURE_%d=\\\"on\\\" -I%s/libraries/number%d/include",
                                   flag, here, flag);
        g_string_append_printf(text, " -O3 -x cu -c %s -o %s.o\",\n  \"file\": \"%s\"\n}%s\n", file,
                               file, file, i < ENTRIES ? "," : "]");
    }
    write_text("large/compile_commands.json", text->str);
    report("opening with a database of 20,000 entries, extra",
           time_opening("--database=large") - time_opening("--no-database"), "ms", "under 100");
}
