#include "base/path.h"
#include "base/words.h"
#include "tests/bench/bench.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 5 };

typedef enum { BY_HAND, FIRST, EDIT, COMMENT, CONFIRMED, UNDO, REOPEN, MEASURE_COUNT } Measure;

typedef struct {
    Subject subject;
    char *original;
    GArray *times[MEASURE_COUNT];
    Session session;
} Trial;

/* Nobody saves twice in a moment: the viewer gets about one build's time to get ready. */
static void pause_as_a_person(Trial *trial)
{
    session_wait_for(&trial->session, "built in");
    session_settle(&trial->session, (int)percentile(trial->times[BY_HAND], 50));
}

static void time_save(Trial *trial, Measure measure, const char *text, const char *expected)
{
    pause_as_a_person(trial);
    double began_at = now_ms();
    write_text(trial->subject.edited, text);
    samples_add(trial->times[measure], session_wait_for(&trial->session, expected) - began_at);
    if (measure == COMMENT)
        samples_add(trial->times[CONFIRMED],
                    session_wait_for(&trial->session, "built in") - began_at);
}

static void run_round(Trial *trial, int round)
{
    g_autofree char *first = make_edit(trial->subject.edited, trial->original);
    g_autofree char *first_text = read_text(trial->subject.edited);
    samples_add(trial->times[BY_HAND], time_by_hand(trial->subject.unit, NULL));
    samples_add(trial->times[FIRST],
                open_at_edit(&trial->session, &trial->subject, trial->original, first));

    g_autofree char *second = make_edit("next", trial->original);
    g_autofree char *second_text = read_text("next");
    time_save(trial, EDIT, second_text, second);
    g_autofree char *remark =
        g_strdup_printf("// Remark %d.\n\n    asm volatile(\"nanosleep", round);
    g_autofree char *commented = replace_all(second_text, "asm volatile(\"nanosleep", remark);
    g_autofree char *status = g_strdup_printf("line %u ", edit_line(trial->original) + 2);
    time_save(trial, COMMENT, commented, status);
    time_save(trial, UNDO, first_text, first);
    pause_as_a_person(trial);
    session_stop(&trial->session);
    samples_add(trial->times[REOPEN],
                open_at_edit(&trial->session, &trial->subject, trial->original, first));
    session_stop(&trial->session);
}

/* Returns how many times faster an edit is than by hand. */
static double run_trial(const char *unit, const char *edited)
{
    Trial trial = {.subject = {.unit = unit, .edited = edited}, .original = read_text(edited)};
    double medians[MEASURE_COUNT];
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        trial.times[measure] = samples_new();
    for (int round = 0; round < ROUNDS; round++)
        run_round(&trial, round);
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        medians[measure] = percentile(trial.times[measure], 50);
        g_array_unref(trial.times[measure]);
    }
    write_text(edited, trial.original);
    g_free(trial.original);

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
    printf("%-24s %7s %14s %14s %14s %14s %7s %7s\n", "target", "", "1x", "4x", "5x", "", "100",
           "100");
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
        product *= run_trial(files[i][0], files[i][1]);
    report("an edit, geometric mean", pow(product, 1.0 / (double)count), "x", "4");
}
