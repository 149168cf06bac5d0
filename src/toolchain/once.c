#include "toolchain/once.h"

enum { CANCEL_CHECK_US = 20000 };

struct Answers {
    GMutex lock;
    GCond has_answered;
    GHashTable *by_key; /* NULL for a key that is being asked */
    GDestroyNotify free_answer;
};

Answers *answers_new(GDestroyNotify free_answer)
{
    Answers *answers = g_new0(Answers, 1);
    g_mutex_init(&answers->lock);
    g_cond_init(&answers->has_answered);
    answers->free_answer = free_answer;
    return answers;
}

void answers_free(Answers *answers)
{
    if (answers->by_key) {
        g_list_free_full(g_hash_table_get_values(answers->by_key), answers->free_answer);
        g_hash_table_unref(answers->by_key);
    }
    g_mutex_clear(&answers->lock);
    g_cond_clear(&answers->has_answered);
    g_free(answers);
}

void *answers_get(Answers *answers, const char *key, Query *query, const void *subject,
                  GCancellable *cancel, GError **error)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&answers->lock);
    if (!answers->by_key)
        answers->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    void *answer = NULL;
    while (g_hash_table_lookup_extended(answers->by_key, key, NULL, &answer)) {
        if (answer || g_cancellable_set_error_if_cancelled(cancel, error))
            return answer;
        g_cond_wait_until(&answers->has_answered, &answers->lock,
                          g_get_monotonic_time() + CANCEL_CHECK_US);
    }
    g_hash_table_insert(answers->by_key, g_strdup(key), NULL);
    g_mutex_unlock(&answers->lock);
    answer = query(subject, cancel, error);
    g_mutex_lock(&answers->lock);
    if (answer)
        g_hash_table_insert(answers->by_key, g_strdup(key), answer);
    else
        g_hash_table_remove(answers->by_key, key);
    g_cond_broadcast(&answers->has_answered);
    return answer;
}

const void *ask_once(const char *key, Query *query, const void *subject, GCancellable *cancel,
                     GError **error)
{
    static Answers answers;
    return answers_get(&answers, key, query, subject, cancel, error);
}
