#include "base/words.h"
#include "tests/bench/bench.h"

enum { STEPS = 1250, KERNELS = 100, MOVES = 20, IDLE_MS = 2000 };

/* Four instructions a line, none of which the compiler can drop. */
static void write_large_source(const char *path)
{
    g_autoptr(GString) text =
        g_string_new("template <int N> __global__ void large(float *out)\n{\n"
                     "    float a = out[0], b = out[1], c = out[2], d = N;\n");
    for (int step = 0; step < STEPS; step++)
        g_string_append(text, "    a = a * b + c, b = b * c + d, c = c * d + a, d = d * a + b;\n");
    g_string_append(text, "    out[threadIdx.x] = a + b + c + d;\n}\n");
    for (int kernel = 0; kernel < KERNELS; kernel++)
        g_string_append_printf(text, "template __global__ void large<%d>(float *);\n", kernel + 2);
    write_text(path, text->str);
}

static double bytes_per_move(Session *session)
{
    session_type(session, "g");
    session_settle(session, 100);
    size_t bytes = session->bytes;
    for (int move = 0; move < MOVES; move++) {
        session_type(session, "j");
        session_settle(session, 20);
    }
    return (double)(session->bytes - bytes) / MOVES;
}

static double wakeups_while_idle(Session *session)
{
    session_settle(session, 500);
    double before = session_statistic(session, "status", "voluntary_ctxt_switches:");
    session_settle(session, IDLE_MS);
    return (session_statistic(session, "status", "voluntary_ctxt_switches:") - before) * 1000 /
           IDLE_MS;
}

void bench_large(void)
{
    Session session;
    write_large_source("large.cu");
    time_command(WORDS(cupane_path, "stats", "large.cu"), 0);
    double began_at = now_ms();
    session_start(&session, WORDS("large.cu:10"));
    report("500,000 instructions: open from the cache",
           session_wait_for(&session, "FFMA") - began_at, "ms", "under 1000");
    session_settle(&session, 500);
    report("key to paint, 99th percentile", time_keys(&session), "ms", "under 5");
    report("peak memory", session_statistic(&session, "status", "VmHWM:") / 1024, "MB",
           "under 200");
    session_stop(&session);

    session_start(&session, WORDS("groups.cu"));
    session_wait_for(&session, "built in");
    session_type(&session, "\t\t");
    report("sent for a move of the cursor", bytes_per_move(&session), "bytes", "under 1500");
    report("wake-ups while idle", wakeups_while_idle(&session), "a second", "at most 1");
    session_stop(&session);
}
