#include "pipeline/focus.h"

#include "base/words.h"

struct Focus {
    GMutex lock;
    char *pattern;
    unsigned line;
};

Focus *focus_new(void)
{
    Focus *focus = g_atomic_rc_box_new0(Focus);
    g_mutex_init(&focus->lock);
    return focus;
}

static void focus_clear(Focus *focus)
{
    g_mutex_clear(&focus->lock);
    g_free(focus->pattern);
}
DEFINE_SHARED(Focus, focus)

void focus_set(Focus *focus, const char *pattern, unsigned line)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&focus->lock);
    set_string(&focus->pattern, pattern);
    focus->line = line;
}

char *focus_get(Focus *focus, unsigned *line)
{
    *line = 0;
    if (!focus)
        return NULL;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&focus->lock);
    *line = focus->line;
    return g_strdup(focus->pattern);
}
