#include "base/words.h"
#include "tests/bench/bench.h"

enum { STARTS = 9, KEYS = 400, QUIET_MS = 8 };

static void time_first_frame(void)
{
    g_autoptr(GArray) times = samples_new();
    for (int i = 0; i < STARTS; i++) {
        Session session;
        double began_at = now_ms();
        session_start(&session, WORDS("--no-cache", "groups.cu"));
        samples_add(times,
                    session_wait_for(&session, "#include <cooperative_groups.h>") - began_at);
        session_stop(&session);
    }
    report("first frame, with the source, while the build runs", percentile(times, 50), "ms",
           "under 50");
}

double time_keys(Session *session)
{
    g_autoptr(GArray) times = samples_new();
    for (int i = 0; i < 3 * KEYS; i++) {
        size_t bytes = session->bytes;
        double began_at = now_ms();
        session_type(session, i % KEYS == KEYS - 1 ? "\t"
                              : i % 100 == 50      ? "\004"
                              : i % 200 < 150      ? "j"
                                                   : "k");
        session_settle(session, QUIET_MS);
        if (session->bytes > bytes)
            samples_add(times, session->last_byte_at - began_at);
    }
    return percentile(times, 99);
}

void bench_viewer(void)
{
    time_first_frame();
    Session session;
    session_start(&session, WORDS("groups.cu"));
    session_wait_for(&session, "built in");
    report("key to paint, 99th percentile", time_keys(&session), "ms", "under 5");
    report("peak memory", session_statistic(&session, "status", "VmHWM:") / 1024, "MB", "under 30");
    session_stop(&session);
}
