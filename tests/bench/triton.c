#include "base/words.h"
#include "tests/bench/bench.h"
#include "toolchain/locate.h"

#include <stdio.h>
#include <string.h>

enum { EDITS = 5, PAUSE_MS = 2500 };

static char *write_edit(const char *original, unsigned number)
{
    char *constant = g_strdup_printf("%u", 2000 + number);
    g_autofree char *text = replace_all(original, "1111", constant);
    write_text("matmul.py", text);
    return constant;
}

void bench_triton(void)
{
    const char *list = g_getenv("CUPANE_TEST_PYTHONS");
    if (!list) {
        puts("  not measured: set CUPANE_TEST_PYTHONS to a Python that has Triton");
        return;
    }
    g_autofree char *python = g_strndup(list, strcspn(list, ":"));
    g_autofree char *original = read_text("matmul.py");
    g_autofree char *cache = g_canonicalize_filename("triton", NULL);
    g_autoptr(GPtrArray) disassemblers = find_cuda_programs("nvdisasm");
    g_autoptr(GArray) by_hand = samples_new();
    g_autoptr(GArray) saves = samples_new();
    g_setenv("TRITON_CACHE_DIR", cache, TRUE);
    for (unsigned i = 0; i < EDITS; i++) {
        g_free(write_edit(original, i));
        samples_add(
            by_hand,
            time_command(WORDS(python, "matmul.py"), 0) +
                time_command(WORDS(disassemblers->pdata[0], "-c", "-gi", "matmul.cubin"), 0));
    }
    Session session;
    session_start(&session, WORDS("--trust", "--python", python, "--arch=sm_90", "matmul.py:15",
                                  "--instantiate=matmul<*fp16:16,*fp16:16,*fp16:16,i32:16,64,32>"));
    session_wait_for(&session, "built in");
    for (unsigned i = EDITS; i < 2 * EDITS; i++) {
        session_settle(&session, PAUSE_MS);
        double start = now_ms();
        g_autofree char *constant = write_edit(original, i);
        g_autofree char *operand = g_strconcat(", ", constant, NULL);
        samples_add(saves, session_wait_for(&session, operand) - start);
    }
    session_stop(&session);
    printf("  a matmul: %.0f ms by hand, %.0f ms\n", percentile(by_hand, 50),
           percentile(saves, 50));
    report("  faster than a compile script", percentile(by_hand, 50) / percentile(saves, 50), "x",
           "at least 3");
}
