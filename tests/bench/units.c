#include "base/words.h"
#include "tests/bench/bench.h"

#include <unistd.h>

enum { UNITS = 200, UNITS_OF_HEADER = 8 };

static void commit(void)
{
    time_command(WORDS("git", "add", "."), 0);
    time_command(WORDS("git", "-c", "user.name=bench", "-c", "user.email=bench@localhost", "commit",
                       "-qm", "edit"),
                 0);
}

static char *unit_name(int number)
{
    return g_strdup_printf("unit%d.cu", number);
}

/* By hand is only the units that the change reaches, as if one knew which. */
static void time_change(const char *what, const char *edited, int first, int count)
{
    g_autofree char *original = read_text(edited);
    g_free(make_edit(edited, original));
    double once = 0;
    for (int i = first; i < first + count; i++) {
        g_autofree char *name = unit_name(i);
        once += time_by_hand(name, NULL);
    }
    double took = time_command(WORDS(cupane_path, "diff"), 1);
    g_autofree char *one = g_strdup_printf("%s, in builds of one revision by hand", what);
    g_autofree char *both = g_strdup_printf("%s, in builds of both revisions by hand", what);
    report(one, took / once, "x", "under 1.5");
    report(both, took / (2 * once), "x", "under 1");
    report("  the same question again", time_command(WORDS(cupane_path, "diff"), 1), "ms",
           "under 1000");
    write_text(edited, original);
}

void bench_units(void)
{
    g_autofree char *header = read_text("tiled.cuh");
    g_autofree char *groups = read_text("groups.cu");
    write_text("units/tiled.cuh", header);
    if (chdir("units") != 0)
        g_error("cannot enter the project");
    for (int i = 0; i < UNITS; i++) {
        g_autofree char *name = unit_name(i);
        g_autofree char *user =
            g_strdup_printf("#include \"tiled.cuh\"\nauto *kernel = &tiled<64, %d, 4>;\n", i + 1);
        write_text(name, i < UNITS_OF_HEADER ? user : groups);
    }
    time_command(WORDS("git", "init", "-q"), 0);
    commit();
    time_change("one unit of 200", "unit100.cu", 100, 1);
    time_change("a header of 8 units", "tiled.cuh", 0, UNITS_OF_HEADER);
    if (chdir("..") != 0)
        g_error("cannot leave the project");
}
