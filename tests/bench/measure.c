#include "base/file.h"
#include "base/words.h"
#include "tests/bench/bench.h"
#include "toolchain/arch.h"
#include "toolchain/toolkit.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

double now_ms(void)
{
    return (double)g_get_monotonic_time() / 1000;
}

GArray *samples_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(double));
}

void samples_add(GArray *samples, double value)
{
    g_array_append_val(samples, value);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double percentile(GArray *samples, double percent)
{
    g_array_sort(samples, ascending);
    return g_array_index(samples, double,
                         MIN((unsigned)(samples->len * percent / 100), samples->len - 1));
}

void report(const char *what, double value, const char *unit, const char *target)
{
    printf("%-58s %9.*f %-5s %s\n", what, value < 10 ? 2 : 0, value, unit, target);
}

double time_command(const char *const *argv, int worst_status)
{
    double began_at = now_ms();
    int status;
    g_autofree char *complaint = NULL;
    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
                      NULL, NULL, NULL, &complaint, &status, NULL) ||
        !WIFEXITED(status) || WEXITSTATUS(status) > worst_status)
        g_error("%s failed: %s", argv[0], complaint);
    return now_ms() - began_at;
}

double time_by_hand(const char *file, char **flags)
{
    const Toolkit *toolkit = toolkit_find(NULL, true, NULL);
    if (!toolkit || !*toolkit->disassemblers)
        g_error("nvcc and nvdisasm are needed; see cupane doctor");
    g_autoptr(GPtrArray) words = words_new();
    words_add_all(words, (char *[]){toolkit->compiler, "-cubin", "-lineinfo", "-arch", DEFAULT_ARCH,
                                    (char *)file, "-o", "by-hand.cubin", NULL});
    words_add_all(words, flags);
    g_ptr_array_add(words, NULL);
    double compiling = time_command((const char *const *)words->pdata, 0);
    return compiling +
           time_command(WORDS(*toolkit->disassemblers, "-c", "-gi", "-gp", "-hex", "by-hand.cubin"),
                        0);
}

char *read_text(const char *path)
{
    char *text;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        g_error("cannot read %s", path);
    return text;
}

void write_text(const char *path, const char *text)
{
    g_autoptr(GBytes) content = bytes_from_text(text);
    if (!file_write(path, content, NULL))
        g_error("cannot write %s", path);
}

char *make_edit(const char *path, const char *original)
{
    static unsigned serial = 0x5eed0000;
    g_autofree char *statement = g_strdup_printf("asm volatile(\"nanosleep.u32 %u;\");", ++serial);
    g_autofree char *edited = replace_all(original, "// EDIT", statement);
    write_text(path, edited);
    return g_strdup_printf("NANOSLEEP %#x", serial);
}

unsigned edit_line(const char *original)
{
    const char *mark = strstr(original, "// EDIT");
    unsigned line = 1;
    for (const char *at = original; at < mark; at++)
        line += *at == '\n';
    return line;
}

double open_at_edit(Session *session, const Subject *subject, const char *original,
                    const char *instruction)
{
    g_autoptr(GPtrArray) words = words_new();
    words_add_printf(words, "%s:%u", subject->edited, edit_line(original));
    words_add_all(words, (char *[]){"--unit", (char *)subject->unit, "--no-database", "--", NULL});
    words_add_all(words, subject->flags);
    g_ptr_array_add(words, NULL);
    double began_at = now_ms();
    session_start(session, (const char *const *)words->pdata);
    return session_wait_for(session, instruction) - began_at;
}
