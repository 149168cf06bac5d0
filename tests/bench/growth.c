#include "base/words.h"
#include "tests/bench/bench.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { FACTOR = 10, RUNS = 3 };

/* Each writes a source with so many of something. `variant` changes a little of the code. */
static void many_kernels(GString *text, int count, int variant)
{
    for (int i = 0; i < count; i++)
        g_string_append_printf(text,
                               "__global__ void k%d_%d(float *p) { p[%d] *= p[threadIdx.x]; }\n", i,
                               i % 10 ? 0 : variant, i + (i % 7 ? 0 : variant));
}

static void many_loops(GString *text, int count, int variant)
{
    g_string_append(text, "__global__ void k(float *p, int n) {\n");
    for (int i = 0; i < count; i++)
        g_string_append_printf(
            text, "#pragma unroll 1\nfor (int i = 0; i < n; i++) p[i] = p[i + %d] * p[i];\n",
            i + (i % 7 ? 0 : variant));
    g_string_append(text, "}\n");
}

static void many_headers(GString *text, int count, int variant)
{
    g_autoptr(GString) calls = g_string_new("");
    for (int i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("growth/h%d.cuh", i);
        g_autofree char *header =
            g_strdup_printf("__device__ inline float f%d(float x) { return x * x + %d; }\n", i, i);
        write_text(name, header);
        g_string_append_printf(text, "#include \"%s\"\n", name);
        g_string_append_printf(calls, "x = f%d(x);\n", i);
    }
    g_string_append_printf(text, "__global__ void k(float *p) { float x = p[%d];\n%s*p = x; }\n",
                           variant, calls->str);
}

static void long_line(GString *text, int count, int variant)
{
    g_string_append_printf(text, "__global__ void k(float *p) { *p = %d; } // ", variant);
    for (int i = 0; i < count; i++)
        g_string_append(text, "caf\xe9\t全");
}

typedef struct {
    double milliseconds, megabytes;
} Cost;

/* The best of some runs, after one that fills the cache. */
static Cost cost_of(const char *const *argv)
{
    Cost best = {G_MAXDOUBLE, 0};
    for (int run = 0; run <= RUNS; run++) {
        GPid pid;
        struct rusage usage;
        int status;
        double began_at = now_ms();
        if (!g_spawn_async(NULL, (char **)argv, NULL,
                           G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, &pid,
                           NULL) ||
            wait4(pid, &status, 0, &usage) < 0 || !WIFEXITED(status) || WEXITSTATUS(status) > 1)
            g_error("cupane %s failed", argv[1]);
        if (run && now_ms() - began_at < best.milliseconds)
            best = (Cost){now_ms() - began_at, (double)usage.ru_maxrss / 1024};
    }
    return best;
}

void bench_growth(void)
{
    static const struct {
        const char *name;
        void (*write)(GString *text, int count, int variant);
        int count;
    } shapes[] = {{"kernels", many_kernels, 200},
                  {"loops in a kernel", many_loops, 100},
                  {"headers", many_headers, 200},
                  {"words on a line", long_line, 100000}};
    printf("%-32s %22s %22s\n", "from the cache, ms and MB", "show --json", "diff");
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        for (int count = shapes[i].count; count <= FACTOR * shapes[i].count; count *= FACTOR) {
            for (int variant = 0; variant <= 1; variant++) {
                g_autoptr(GString) text = g_string_new("");
                shapes[i].write(text, count, variant);
                write_text(variant ? "new.cu" : "old.cu", text->str);
            }
            Cost show = cost_of(WORDS(cupane_path, "show", "--json", "new.cu"));
            Cost diff = cost_of(WORDS(cupane_path, "diff", "old.cu", "new.cu"));
            printf("%8d %-23s %14.0f %7.0f %14.0f %7.0f\n", count, shapes[i].name,
                   show.milliseconds, show.megabytes, diff.milliseconds, diff.megabytes);
        }
    }
}
