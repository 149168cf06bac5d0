#include "base/guest.h"

#include <glib.h>
#include <sched.h>
#include <sys/resource.h>

enum { BACKGROUND_NICENESS = 10 };

unsigned guest_processors(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed)
                                                               : g_get_num_processors();
}

void guest_lower_priority(void)
{
    /* On Linux, niceness belongs to the thread. */
    setpriority(PRIO_PROCESS, 0, MAX(getpriority(PRIO_PROCESS, 0), BACKGROUND_NICENESS));
}
