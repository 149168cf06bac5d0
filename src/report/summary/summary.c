#include "report/summary/summary.h"

#include "base/words.h"

#include <string.h>

#define KERNEL_TEXTS(kernel)                                                                       \
    {                                                                                              \
        &(kernel)->name, &(kernel)->label, &(kernel)->spellings, &(kernel)->symbol,                \
            &(kernel)->arch, &(kernel)->family, &(kernel)->remarks, &(kernel)->worse,              \
            &(kernel)->json, &(kernel)->details, NULL                                              \
    }
#define UNIT_TEXTS(unit)                                                                           \
    {                                                                                              \
        &(unit)->file, &(unit)->error, &(unit)->node, &(unit)->headings[OLD],                      \
            &(unit)->headings[NEW], &(unit)->json_sides[OLD], &(unit)->json_sides[NEW], NULL       \
    }
#define UNIT_LISTS(unit)                                                                           \
    {                                                                                              \
        (unit)->notes, (unit)->limits.failed, (unit)->limits.undecided, (unit)->limits.skipped     \
    }

static void set_all(char ***texts, const char *value)
{
    for (; *texts; texts++)
        set_string(*texts, value);
}

KernelSummary *kernel_summary_new(void)
{
    KernelSummary *kernel = g_new0(KernelSummary, 1);
    set_all((char **[])KERNEL_TEXTS(kernel), "");
    kernel->figures.group_size = 1;
    return kernel;
}

static void kernel_summary_free(KernelSummary *kernel)
{
    set_all((char **[])KERNEL_TEXTS(kernel), NULL);
    g_free(kernel);
}

UnitSummary *unit_summary_new(const char *file, UnitState state)
{
    UnitSummary *unit = g_atomic_rc_box_new(UnitSummary);
    *unit = (UnitSummary){.state = state,
                          .kernels =
                              g_ptr_array_new_with_free_func((GDestroyNotify)kernel_summary_free),
                          .notes = words_new(),
                          .limits = limit_results_new()};
    set_all((char **[])UNIT_TEXTS(unit), "");
    set_string(&unit->file, file);
    return unit;
}

static void unit_summary_clear(UnitSummary *unit)
{
    set_all((char **[])UNIT_TEXTS(unit), NULL);
    g_ptr_array_unref(unit->kernels);
    g_ptr_array_unref(unit->notes);
    limit_results_clear(&unit->limits);
}
DEFINE_SHARED(UnitSummary, unit_summary)

const char *unit_state_name(UnitState state)
{
    return WORDS("waiting", "untouched", "same-text", "built", "failed")[state];
}

static GVariant *pack_texts(char *const *const *texts)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (; *texts; texts++)
        g_ptr_array_add(values, **texts);
    return g_variant_new_bytestring_array((const char *const *)values->pdata, values->len);
}

GVariant *unit_summary_pack(const UnitSummary *unit)
{
    GVariantBuilder lists, kernels;
    g_variant_builder_init(&lists, G_VARIANT_TYPE("aaay"));
    const GPtrArray *each[] = UNIT_LISTS(unit);
    for (size_t i = 0; i < G_N_ELEMENTS(each); i++)
        g_variant_builder_add_value(&lists, g_variant_new_bytestring_array(
                                                (const char *const *)each[i]->pdata, each[i]->len));
    g_variant_builder_init(&kernels, G_VARIANT_TYPE("a(aayay)"));
    FOR_EACH(const KernelSummary, kernel, unit->kernels) {
        GVariant *figures = g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, &kernel->figures,
                                                      sizeof kernel->figures, 1);
        g_variant_builder_add(&kernels, "(@aay@ay)",
                              pack_texts((char *const *[])KERNEL_TEXTS(kernel)), figures);
    }
    return g_variant_new("(u@aayaaaya(aayay))", unit->state,
                         pack_texts((char *const *[])UNIT_TEXTS(unit)), &lists, &kernels);
}

static void unpack_texts(GVariant *parent, size_t child, char ***texts)
{
    g_autofree const char **values = NULL;
    g_variant_get_child(parent, child, "^a&ay", &values);
    for (const char **value = values; *value && *texts; value++, texts++)
        set_string(*texts, *value);
}

UnitSummary *unit_summary_unpack(GVariant *packed)
{
    guint32 state;
    g_variant_get_child(packed, 0, "u", &state);
    g_autoptr(GVariant) lists = g_variant_get_child_value(packed, 2);
    g_autoptr(GVariant) kernels = g_variant_get_child_value(packed, 3);
    g_autoptr(UnitSummary) unit = unit_summary_new("", state);
    GPtrArray *each[] = UNIT_LISTS(unit);
    if (state == UNIT_WAITING || state > UNIT_FAILED ||
        g_variant_n_children(lists) != G_N_ELEMENTS(each))
        return NULL;
    unpack_texts(packed, 1, (char **[])UNIT_TEXTS(unit));
    for (size_t i = 0; i < G_N_ELEMENTS(each); i++) {
        g_auto(GStrv) lines = NULL;
        g_variant_get_child(lists, i, "^aay", &lines);
        words_add_all(each[i], lines);
    }
    for (size_t i = 0; i < g_variant_n_children(kernels); i++) {
        g_autoptr(GVariant) child = g_variant_get_child_value(kernels, i);
        g_autoptr(GVariant) figures = g_variant_get_child_value(child, 1);
        if (g_variant_get_size(figures) != sizeof(KernelFigures))
            return NULL;
        KernelSummary *kernel = kernel_summary_new();
        g_ptr_array_add(unit->kernels, kernel);
        unpack_texts(child, 0, (char **[])KERNEL_TEXTS(kernel));
        memcpy(&kernel->figures, g_variant_get_data(figures), sizeof kernel->figures);
    }
    return g_steal_pointer(&unit);
}

static int compare_kernels(const void *a, const void *b, void *order)
{
    const KernelSummary *first = *(KernelSummary *const *)a, *second = *(KernelSummary *const *)b;
    const Metrics *metrics[] = {&first->figures.sides[NEW], &second->figures.sides[NEW]};
    return metric_order_compare(*(MetricOrder *)order, WORDS(first->label, second->label), metrics);
}

GPtrArray *kernel_summaries_sort(const GPtrArray *units, MetricOrder order)
{
    GPtrArray *kernels = g_ptr_array_new();
    FOR_EACH(const UnitSummary, unit, units) {
        FOR_EACH(KernelSummary, kernel, unit->kernels) {
            kernel->file = unit->file;
            g_ptr_array_add(kernels, kernel);
        }
    }
    g_ptr_array_sort_with_data(kernels, compare_kernels, &order);
    return kernels;
}
