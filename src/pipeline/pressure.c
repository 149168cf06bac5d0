#include "pipeline/pressure.h"

GHashTable *pressure_measure(const Recipe *recipe, const GPtrArray *kernels, GCancellable *cancel)
{
    GHashTable *counts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) analyses = g_ptr_array_new_with_free_func((GDestroyNotify)analysis_free);
    for (unsigned i = 0; i < kernels->len; i++)
        g_ptr_array_add(analyses, analysis_new(NULL, kernels->pdata[i]));
    live_registers_count(analyses, recipe, cancel);
    for (unsigned i = 0; i < kernels->len; i++)
        g_hash_table_insert(counts, kernels->pdata[i],
                            g_steal_pointer(&((Analysis *)analyses->pdata[i])->live));
    return counts;
}

uint8_t *pressure_take(GHashTable *counts, const Kernel *kernel)
{
    uint8_t *live = g_hash_table_lookup(counts, kernel);
    g_hash_table_steal(counts, kernel);
    return live;
}
