#include "toolchain/once.h"

enum { CANCEL_CHECK_US = 20000 };

static GMutex lock;
static GCond has_answered;
static GHashTable *answers; /* NULL for a key that is being asked */

const void *ask_once(const char *key, Query *query, const void *subject, GCancellable *cancel,
                     GError **error)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    if (!answers)
        answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    void *answer = NULL;
    while (g_hash_table_lookup_extended(answers, key, NULL, &answer)) {
        if (answer || g_cancellable_set_error_if_cancelled(cancel, error))
            return answer;
        g_cond_wait_until(&has_answered, &lock, g_get_monotonic_time() + CANCEL_CHECK_US);
    }
    g_hash_table_insert(answers, g_strdup(key), NULL);
    g_mutex_unlock(&lock);
    answer = query(subject, cancel, error);
    g_mutex_lock(&lock);
    if (answer)
        g_hash_table_insert(answers, g_strdup(key), answer);
    else
        g_hash_table_remove(answers, key);
    g_cond_broadcast(&has_answered);
    return answer;
}
