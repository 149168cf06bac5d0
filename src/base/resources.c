#include "base/resources.h"

#include "base/file.h"
#include "base/path.h"

#include <glib.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SPARE_PROCESSES = 8 };

static bool is_limited(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

/* By default each thread reserves a stack as large as `ulimit -s`, and a heap of 64 MiB. */
void fit_memory_limit(void)
{
    bool is_tight = is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA);
    if (is_tight)
        mallopt(M_ARENA_MAX, 1);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)(is_tight ? 2 : 8) * MIB);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

bool has_few_processes_left(void)
{
    struct rlimit limit;
    if (getuid() == 0 || getrlimit(RLIMIT_NPROC, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return false;
    g_autoptr(GPtrArray) folders = path_glob("/proc", "[0-9]*/task");
    rlim_t threads = 0;
    for (unsigned i = 0; i < folders->len; i++) {
        struct stat status;
        /* Such a folder has two links, and one more for each thread. */
        if (stat(folders->pdata[i], &status) == 0 && status.st_uid == getuid())
            threads += status.st_nlink - 2;
    }
    return threads + SPARE_PROCESSES > limit.rlim_cur;
}

unsigned processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed)
                                                               : g_get_num_processors();
}

/* The number after `label` in a small file, or G_MAXUINT64. */
static guint64 read_number(const char *path, const char *label)
{
    char text[4096] = "";
    file_peek(path, text, sizeof text - 1);
    const char *at = strstr(text, label);
    guint64 number = at ? g_ascii_strtoull(at + strlen(label), NULL, 10) : 0;
    return number ? number : G_MAXUINT64;
}

unsigned available_mebibytes(void)
{
    guint64 least = read_number("/proc/meminfo", "MemAvailable:") / 1024;
    char groups[4096] = "";
    file_peek("/proc/self/cgroup", groups, sizeof groups - 1);
    /* A login node limits each user in a group above the session's. */
    char *group = strstr(groups, "0::/");
    if (group)
        group[strcspn(group, "\n")] = '\0';
    for (char *end; group; *end = '\0') {
        g_autofree char *path =
            g_build_filename("/sys/fs/cgroup", group + strlen("0::"), "memory.max", NULL);
        least = MIN(least, read_number(path, "") / MIB);
        if (!(end = strrchr(group, '/')))
            break;
    }
    return (unsigned)MIN(least, G_MAXUINT);
}

void priority_lower(void)
{
    /* On Linux, niceness belongs to the thread. */
    setpriority(PRIO_PROCESS, 0, MAX(getpriority(PRIO_PROCESS, 0), BACKGROUND_NICENESS));
}
