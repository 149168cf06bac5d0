/* Loops over GLib's arrays, and the functions of a reference-counted value. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): these take types and names. */

#define FOR_EACH_INDEX(Type, item, array, element)                                                 \
    for (unsigned item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                 \
        for (Type * item; item##_index < (array)->len && (item = (element), true); item##_index++)

/* `item` is each pointer of a GPtrArray; or points to each value of a GArray. The array may grow
 * meanwhile. */
#define FOR_EACH(Type, item, array) FOR_EACH_INDEX(Type, item, array, (array)->pdata[item##_index])
#define FOR_EACH_VALUE(Type, item, array)                                                          \
    FOR_EACH_INDEX(Type, item, array, &g_array_index(array, Type, item##_index))

/* prefix_ref and prefix_unref, for a value from g_atomic_rc_box_new0. Both take NULL. */
#define DECLARE_SHARED(Type, prefix)                                                               \
    Type *prefix##_ref(Type *shared);                                                              \
    void prefix##_unref(Type *shared);                                                             \
    G_DEFINE_AUTOPTR_CLEANUP_FUNC(Type, prefix##_unref)

/* The last reference calls prefix_clear. */
#define DEFINE_SHARED(Type, prefix)                                                                \
    Type *prefix##_ref(Type *shared)                                                               \
    {                                                                                              \
        return shared ? g_atomic_rc_box_acquire(shared) : NULL;                                    \
    }                                                                                              \
    void prefix##_unref(Type *shared)                                                              \
    {                                                                                              \
        if (shared)                                                                                \
            g_atomic_rc_box_release_full(shared, (GDestroyNotify)prefix##_clear);                  \
    }

/* NOLINTEND(bugprone-macro-parentheses) */
