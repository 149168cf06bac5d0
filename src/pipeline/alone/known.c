#include "pipeline/alone/known.h"

#include "base/words.h"

void known_kernels_init(KnownKernels *known)
{
    *known = (KnownKernels){.symbols = words_new(),
                            .marks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_mutex_init(&known->lock);
}

void known_kernels_clear(KnownKernels *known)
{
    g_mutex_clear(&known->lock);
    g_free(known->toolchain);
    g_ptr_array_unref(known->symbols);
    g_hash_table_unref(known->marks);
}

void known_kernels_set(KnownKernels *known, const char *toolchain, GPtrArray *symbols,
                       uint64_t host_hash)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&known->lock);
    if (g_strcmp0(known->toolchain, toolchain) != 0)
        g_hash_table_remove_all(known->marks);
    set_string(&known->toolchain, toolchain);
    g_ptr_array_ref(symbols);
    g_ptr_array_unref(known->symbols);
    known->symbols = symbols;
    known->host_hash = host_hash;
}

GPtrArray *known_kernels_get(KnownKernels *known, const char *toolchain, uint64_t *host_hash)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&known->lock);
    *host_hash = known->host_hash;
    return g_strcmp0(known->toolchain, toolchain) == 0 ? g_ptr_array_ref(known->symbols) : NULL;
}

void known_kernels_mark(KnownKernels *known, const char *symbol, unsigned mark)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&known->lock);
    mark |= GPOINTER_TO_UINT(g_hash_table_lookup(known->marks, symbol));
    g_hash_table_insert(known->marks, g_strdup(symbol), GUINT_TO_POINTER(mark));
}

unsigned known_kernels_marks(KnownKernels *known, const char *symbol)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&known->lock);
    return GPOINTER_TO_UINT(g_hash_table_lookup(known->marks, symbol));
}
