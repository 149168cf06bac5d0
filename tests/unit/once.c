#include "toolchain/once.h"

#include "unit.h"

static void *count_calls(const void *subject, GCancellable *cancel, GError **error)
{
    int *calls = (int *)subject;
    ++*calls;
    return g_cancellable_set_error_if_cancelled(cancel, error) ? NULL : calls;
}

TEST(an_answer_is_kept_unless_its_query_was_cancelled)
{
    static int calls;
    g_autoptr(GCancellable) cancel = g_cancellable_new();
    g_cancellable_cancel(cancel);
    assert_null(ask_once("counted", count_calls, &calls, cancel, NULL));
    assert_ptr_equal(ask_once("counted", count_calls, &calls, NULL, NULL), &calls);
    assert_ptr_equal(ask_once("counted", count_calls, &calls, NULL, NULL), &calls);
    assert_int_equal(calls, 2);
}

/* Stands for a second thread that comes while the first is asking. */
static void *ask_meanwhile(const void *key, GCancellable *cancel, GError **error G_GNUC_UNUSED)
{
    static int calls;
    assert_non_null(ask_once("another", count_calls, &calls, NULL, NULL));
    g_cancellable_cancel(cancel);
    g_autoptr(GError) reason = NULL;
    assert_null(ask_once(key, count_calls, &calls, cancel, &reason));
    assert_true(error_is_cancellation(reason));
    assert_int_equal(calls, 1);
    return &calls;
}

TEST(a_query_under_way_blocks_no_other_and_no_one_who_is_cancelled)
{
    g_autoptr(GCancellable) cancel = g_cancellable_new();
    assert_non_null(ask_once("slow", ask_meanwhile, "slow", cancel, NULL));
}
