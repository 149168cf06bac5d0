#include "base/pool.h"
#include "tests/unit/unit.h"

enum { OUTER = 20, INNER = 50 };

static void count(unsigned index, void *counts)
{
    g_atomic_int_inc((int *)counts + index);
}

static void count_a_row(unsigned index, void *counts)
{
    pool_run(INNER, count, (int *)counts + (size_t)index * INNER, NULL);
}

TEST(nested_jobs_each_run_once)
{
    int counts[OUTER * INNER] = {0};
    pool_run(OUTER, count_a_row, counts, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        assert_int_equal(counts[i], 1);
}

TEST(a_cancelled_pool_starts_no_job)
{
    g_autoptr(GCancellable) cancel = g_cancellable_new();
    g_cancellable_cancel(cancel);
    int counts[INNER] = {0};
    pool_run(INNER, count, counts, cancel);
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        assert_int_equal(counts[i], 0);
}
