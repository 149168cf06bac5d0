/* Files of real projects, named in a list: the time to the kernel in view, and to all of them. */
#include "base/path.h"
#include "base/words.h"
#include "tests/bench/bench.h"

#include <math.h>
#include <stdio.h>

enum { EDITS = 3, LONGEST_PAUSE_MS = 10000 };

static double time_stats(const Subject *subject)
{
    g_autoptr(GPtrArray) words = words_new();
    words_add_all(words, (char *[]){(char *)cupane_path, "stats", "--no-cache", "--no-database",
                                    (char *)subject->unit, "--", NULL});
    words_add_all(words, subject->flags);
    g_ptr_array_add(words, NULL);
    return time_command((const char *const *)words->pdata, 0);
}

static void print_time(double milliseconds, double by_hand)
{
    printf(" %7.0f %5.1fx", milliseconds, by_hand / milliseconds);
}

/* Returns how many times faster an edit is than by hand. */
static double time_subject(const Subject *subject)
{
    g_autofree char *original = read_text(subject->edited);
    g_autofree char *first = make_edit(subject->edited, original);
    double by_hand = time_by_hand(subject->unit, subject->flags);
    double stats = time_stats(subject);
    Session session;
    double opening = open_at_edit(&session, subject, original, first);
    session_wait_for(&session, "built in");

    g_autoptr(GArray) shown = samples_new();
    g_autoptr(GArray) confirmed = samples_new();
    for (int i = 0; i < EDITS; i++) {
        session_settle(&session, (int)MIN(by_hand, LONGEST_PAUSE_MS));
        double began_at = now_ms();
        g_autofree char *instruction = make_edit(subject->edited, original);
        samples_add(shown, session_wait_for(&session, instruction) - began_at);
        samples_add(confirmed, session_wait_for(&session, "built in") - began_at);
    }
    session_stop(&session);
    write_text(subject->edited, original);

    printf("%-24.24s %7.0f", path_name(subject->unit), by_hand);
    print_time(percentile(shown, 50), by_hand);
    print_time(percentile(confirmed, 50), by_hand);
    print_time(opening, by_hand);
    print_time(stats, by_hand);
    putchar('\n');
    return by_hand / percentile(shown, 50);
}

void bench_real(const GArray *subjects)
{
    printf("%-24s %7s %14s %14s %14s %14s\n", "milliseconds to SASS", "by hand", "edit",
           "confirmed", "first open", "stats");
    double product = 1;
    for (unsigned i = 0; i < subjects->len; i++)
        product *= time_subject(&g_array_index(subjects, Subject, i));
    report("an edit, geometric mean", pow(product, 1.0 / subjects->len), "x", "10");
}
