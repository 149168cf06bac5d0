/* How often a kernel that is built alone differs from the same kernel in its whole unit. */
#include "base/path.h"
#include "base/pool.h"
#include "base/words.h"
#include "diff/verdict.h"
#include "pipeline/build.h"
#include "pipeline/shortcut/shortcuts.h"
#include "tests/bench/bench.h"

#include <stdio.h>

typedef enum { SAME_BITS, OTHER_SLOTS, DIFFERENT, DECLINED, OUTCOME_COUNT } Outcome;

typedef struct {
    const Request *request;
    Shortcuts *shortcuts; /* which know the unit's kernels, as the viewer's do */
    Listing *whole;
    int counts[OUTCOME_COUNT];
} Census;

static Outcome compare_alone(const Census *census, const Kernel *kernel)
{
    Job job = {
        .request = census->request, .only_kernel = kernel->symbol, .shortcuts = census->shortcuts};
    g_autoptr(Build) alone = build_run(&job);
    job.shortcuts = NULL;
    build_settle(&job, alone);
    if (!alone->is_provisional)
        return DECLINED;
    g_autoptr(Diff) diff = diff_new(census->whole, alone->listing);
    KernelDiff *pair = diff_find(diff, kernel);
    kernel_diff_judge(pair);
    if (pair->verdict == VERDICT_IDENTICAL)
        return kernel_diff_has_new_code(pair) ? OTHER_SLOTS : SAME_BITS;
    g_autofree char *reasons = words_join(pair->reasons, ", ");
    printf("  %s: %s; %s\n", kernel->label, verdict_name(pair->verdict), reasons);
    return DIFFERENT;
}

static void count_kernel(unsigned index, void *data)
{
    Census *census = data;
    g_atomic_int_inc(&census->counts[compare_alone(census, listing_kernel(census->whole, index))]);
}

void bench_alone(const GArray *subjects)
{
    printf("%-24s %9s %9s %9s %9s\n", "kernels built alone", "same bits", "c[0x4]", "different",
           "declined");
    for (unsigned i = 0; i < subjects->len; i++) {
        const Subject *subject = &g_array_index(subjects, Subject, i);
        Request request = {.file = (char *)subject->unit,
                           .flags = subject->flags,
                           .no_cache = true,
                           .no_database = true};
        g_autoptr(Shortcuts) shortcuts = shortcuts_new();
        Job job = {.request = &request, .shortcuts = shortcuts};
        g_autoptr(Build) whole = build_run(&job);
        build_settle(&job, whole);
        if (!whole->listing)
            g_error("%s", build_first_error(whole)->message);
        Census census = {.request = &request, .shortcuts = shortcuts, .whole = whole->listing};
        pool_run(whole->listing->kernels->len, count_kernel, &census, NULL);
        printf("%-24.24s", path_name(subject->unit));
        for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            printf(" %9d", census.counts[outcome]);
        putchar('\n');
    }
}
