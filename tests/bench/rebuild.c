#include "base/path.h"
#include "base/words.h"
#include "tests/bench/bench.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 5 };

typedef enum { BY_HAND, FIRST, EDIT, COMMENT, CONFIRMED, UNDO, REOPEN, MEASURE_COUNT } Measure;

typedef struct {
    const char *unit, *edited;
    char **flags;
    char *original;
    GArray *times[MEASURE_COUNT];
    Session session;
} GpuRun;

static unsigned edit_line(const GpuRun *gpu_run)
{
    const char *mark = strstr(gpu_run->original, "// EDIT");
    unsigned line = 1;
    for (const char *at = gpu_run->original; at < mark; at++)
        line += *at == '\n';
    return line;
}

/* The viewer opens on the edited line. Returns the time until `instruction` shows. */
static double open_viewer(GpuRun *gpu_run, const char *instruction)
{
    g_autoptr(GPtrArray) words = words_new();
    words_add_printf(words, "%s:%u", gpu_run->edited, edit_line(gpu_run));
    words_add_all(words, (char *[]){"--unit", (char *)gpu_run->unit, "--no-database", "--", NULL});
    words_add_all(words, gpu_run->flags);
    g_ptr_array_add(words, NULL);
    double began_at = now_ms();
    session_start(&gpu_run->session, (const char *const *)words->pdata);
    return session_wait_for(&gpu_run->session, instruction) - began_at;
}

/* Nobody saves twice in a moment: the viewer gets about one build's time to get ready. */
static void pause_as_a_person(GpuRun *gpu_run)
{
    session_wait_for(&gpu_run->session, "built in");
    session_settle(&gpu_run->session, (int)percentile(gpu_run->times[BY_HAND], 50));
}

static void time_save(GpuRun *gpu_run, Measure measure, const char *text, const char *expected)
{
    pause_as_a_person(gpu_run);
    double began_at = now_ms();
    write_text(gpu_run->edited, text);
    samples_add(gpu_run->times[measure], session_wait_for(&gpu_run->session, expected) - began_at);
    if (measure == COMMENT)
        samples_add(gpu_run->times[CONFIRMED],
                    session_wait_for(&gpu_run->session, "built in") - began_at);
}

static void run_round(GpuRun *gpu_run, int round)
{
    g_autofree char *first = make_edit(gpu_run->edited, gpu_run->original);
    g_autofree char *first_text = read_text(gpu_run->edited);
    samples_add(gpu_run->times[BY_HAND], time_by_hand(gpu_run->unit, gpu_run->flags));
    samples_add(gpu_run->times[FIRST], open_viewer(gpu_run, first));

    g_autofree char *second = make_edit("next", gpu_run->original);
    g_autofree char *second_text = read_text("next");
    time_save(gpu_run, EDIT, second_text, second);
    g_autofree char *remark =
        g_strdup_printf("// Remark %d.\n\n    asm volatile(\"nanosleep", round);
    g_autofree char *commented = replace_all(second_text, "asm volatile(\"nanosleep", remark);
    g_autofree char *status = g_strdup_printf("line %u ", edit_line(gpu_run) + 2);
    time_save(gpu_run, COMMENT, commented, status);
    time_save(gpu_run, UNDO, first_text, first);
    pause_as_a_person(gpu_run);
    session_stop(&gpu_run->session);
    samples_add(gpu_run->times[REOPEN], open_viewer(gpu_run, first));
    session_stop(&gpu_run->session);
}

/* Returns how many times faster an edit is than by hand. */
static double run_trial(const char *unit, const char *edited, char **flags, int rounds)
{
    GpuRun gpu_run = {unit, edited, flags, read_text(edited)};
    double medians[MEASURE_COUNT];
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        gpu_run.times[measure] = samples_new();
    for (int round = 0; round < rounds; round++)
        run_round(&gpu_run, round);
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        medians[measure] = percentile(gpu_run.times[measure], 50);
        g_array_unref(gpu_run.times[measure]);
    }
    write_text(edited, gpu_run.original);
    g_free(gpu_run.original);

    printf("%-24s %7.0f", path_name(unit), medians[BY_HAND]);
    for (int measure = FIRST; measure <= CONFIRMED; measure++)
        printf(" %7.0f %5.1fx", medians[measure], medians[BY_HAND] / medians[measure]);
    printf(" %7.0f %7.0f\n", medians[UNDO], medians[REOPEN]);
    return medians[BY_HAND] / medians[EDIT];
}

static void print_headings(void)
{
    printf("%-24s %7s %14s %14s %14s %14s %7s %7s\n", "milliseconds to SASS", "by hand",
           "first build", "edit", "comment", "confirmed", "undo", "reopen");
    printf("%-24s %7s %14s %14s %14s %14s %7s %7s\n", "target", "", "1x", "2x", "5x", "", "100",
           "100");
}

void bench_own_file(const char *unit, const char *edited, char **flags)
{
    print_headings();
    run_trial(unit, edited, flags, 3);
}

void bench_rebuild(void)
{
    const char *const files[][2] = {{"small.cu", "small.cu"},
                                    {"groups.cu", "groups.cu"},
                                    {"header.cu", "tiled.cuh"},
                                    {"cub.cu", "cub.cu"},
                                    {"many.cu", "many.cu"}};
    size_t count = G_N_ELEMENTS(files);
    double product = 1;
    print_headings();
    for (size_t i = 0; i < count; i++)
        product *= run_trial(files[i][0], files[i][1], NULL, ROUNDS);
    report("an edit, geometric mean", pow(product, 1.0 / (double)count), "x", "at least 2");
}
