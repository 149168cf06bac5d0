#include "base/pool.h"

#include "base/resources.h"
#include "base/task.h"

enum { LEAST_THREADS = 2, MOST_THREADS = 8 };
/* cicc takes 2 GiB for heavy templates, and half of the memory is left to other people. */
enum { MEBIBYTES_PER_JOB = 4096 };

static int job_limit;

unsigned pool_limit(void)
{
    if (!g_atomic_int_get(&job_limit)) {
        unsigned by_processors = CLAMP(processor_count(), LEAST_THREADS, MOST_THREADS);
        unsigned by_memory = available_mebibytes() / MEBIBYTES_PER_JOB;
        pool_set_limit(CLAMP(by_memory, LEAST_THREADS, by_processors));
    }
    return (unsigned)g_atomic_int_get(&job_limit);
}

void pool_set_limit(unsigned jobs)
{
    g_atomic_int_set(&job_limit, (int)jobs);
}

typedef struct {
    unsigned count;
    PoolWork work;
    void *data;
    GCancellable *cancel;
    int next;
} Batch;

/* Those that run now, for any batch, beside the threads that called pool_run. */
static int extra_threads;

static bool run_next(Batch *batch)
{
    unsigned index = (unsigned)g_atomic_int_add(&batch->next, 1);
    if (index >= batch->count || g_cancellable_is_cancelled(batch->cancel))
        return false;
    batch->work(index, batch->data);
    return true;
}

static void *run_rest(void *batch)
{
    while (run_next(batch))
        continue;
    g_atomic_int_add(&extra_threads, -1);
    return NULL;
}

static bool add_thread(Batch *batch, GPtrArray *threads)
{
    int limit = (int)pool_limit() - 1;
    bool has_room = g_atomic_int_add(&extra_threads, 1) < limit;
    GThread *thread = has_room ? thread_start("pool", run_rest, batch) : NULL;
    if (thread)
        g_ptr_array_add(threads, thread);
    else
        g_atomic_int_add(&extra_threads, -1);
    return thread != NULL;
}

void pool_run(unsigned count, PoolWork work, void *data, GCancellable *cancel)
{
    Batch batch = {.count = count, .work = work, .data = data, .cancel = cancel};
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    /* Before each job, since another batch may have given up its threads meanwhile. */
    do {
        int to_spare = (int)count - g_atomic_int_get(&batch.next) - 1;
        while (to_spare > 0 && add_thread(&batch, threads))
            to_spare--;
    } while (run_next(&batch));
    for (unsigned i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
}
