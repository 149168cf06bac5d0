/* ThreadSanitizer cannot see the locks inside GLib. The linker sends cupane's calls through these
 * wrappers, which tell it what each call orders. */
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define WRAP(type, name, ...)                                                                      \
    type real_##name(__VA_ARGS__) __asm__("__real_g_" #name);                                      \
    type wrap_##name(__VA_ARGS__) __asm__("__wrap_g_" #name);                                      \
    type wrap_##name(__VA_ARGS__)

WRAP(void, mutex_lock, GMutex *mutex)
{
    real_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(void, mutex_unlock, GMutex *mutex)
{
    __tsan_release(mutex);
    real_mutex_unlock(mutex);
}

WRAP(void, cond_wait, GCond *condition, GMutex *mutex)
{
    __tsan_release(mutex);
    real_cond_wait(condition, mutex);
    __tsan_acquire(mutex);
}

WRAP(gboolean, cond_wait_until, GCond *condition, GMutex *mutex, gint64 deadline)
{
    __tsan_release(mutex);
    gboolean was_signalled = real_cond_wait_until(condition, mutex, deadline);
    __tsan_acquire(mutex);
    return was_signalled;
}

WRAP(gboolean, once_init_enter, volatile void *location)
{
    gboolean is_first = real_once_init_enter(location);
    __tsan_acquire((void *)location);
    return is_first;
}

WRAP(void, once_init_leave, volatile void *location, gsize result)
{
    __tsan_release((void *)location);
    real_once_init_leave(location, result);
}

typedef struct {
    GSourceFunc function;
    void *data;
    GDestroyNotify destroy;
} Idle;

static gboolean run_idle(void *pointer)
{
    Idle *idle = pointer;
    __tsan_acquire(idle);
    return idle->function(idle->data);
}

static void free_idle(void *pointer)
{
    Idle *idle = pointer;
    if (idle->destroy)
        idle->destroy(idle->data);
    g_free(idle);
}

WRAP(guint, idle_add_full, int priority, GSourceFunc function, void *data, GDestroyNotify destroy)
{
    Idle *idle = g_new(Idle, 1);
    *idle = (Idle){.function = function, .data = data, .destroy = destroy};
    __tsan_release(idle);
    return real_idle_add_full(priority, run_idle, idle, free_idle);
}

static _Thread_local GDestroyNotify clear_box;

static void acquire_and_clear(void *box)
{
    __tsan_acquire(box);
    clear_box(box);
}

WRAP(void, atomic_rc_box_release_full, void *box, GDestroyNotify clear)
{
    __tsan_release(box);
    clear_box = clear;
    real_atomic_rc_box_release_full(box, acquire_and_clear);
}
