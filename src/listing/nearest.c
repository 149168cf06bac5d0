#include "listing/nearest.h"

/* Distances, in ascending order. Those to code on other lines follow the last. */
enum { HAS_SASS, HAS_PTX, SPANS_LINE };
#define NOT_IN_FILE UINT64_MAX

bool kernel_spans_line(const Kernel *kernel, uint32_t file, uint32_t line)
{
    bool before = false, after = false;
    for (unsigned i = 0; i < kernel->costs->len; i++) {
        const LineCost *cost = &g_array_index(kernel->costs, LineCost, i);
        before |= cost->is_outermost && cost->file == file && cost->line <= line;
        after |= cost->is_outermost && cost->file == file && cost->line >= line;
    }
    return before && after;
}

static uint64_t distance_to(const Kernel *kernel, uint32_t file, uint32_t line)
{
    const LineCost *own = kernel_line_cost(kernel, file, line);
    if (own)
        return own->instructions ? HAS_SASS : HAS_PTX;
    if (kernel_spans_line(kernel, file, line))
        return SPANS_LINE;
    uint64_t least = NOT_IN_FILE;
    for (unsigned i = 0; i < kernel->costs->len; i++) {
        const LineCost *cost = &g_array_index(kernel->costs, LineCost, i);
        if (cost->file != file)
            continue;
        /* Code below wins a tie: a comment is about what follows it. */
        uint64_t lines = MAX(cost->line, line) - MIN(cost->line, line);
        least = MIN(least, SPANS_LINE + 2 * lines + (cost->line < line));
    }
    return least;
}

GPtrArray *kernels_nearest(const GPtrArray *kernels, uint32_t file, uint32_t line)
{
    GPtrArray *nearest = g_ptr_array_new();
    uint64_t least = NOT_IN_FILE - 1;
    for (unsigned i = 0; i < kernels->len; i++) {
        uint64_t distance = distance_to(kernels->pdata[i], file, line);
        if (distance < least)
            g_ptr_array_set_size(nearest, 0);
        if (distance <= least)
            g_ptr_array_add(nearest, kernels->pdata[i]);
        least = MIN(least, distance);
    }
    return nearest;
}

const Kernel *kernel_nearest(const GPtrArray *kernels, uint32_t file, uint32_t line)
{
    g_autoptr(GPtrArray) nearest = kernels_nearest(kernels, file, line);
    return nearest->len ? nearest->pdata[0] : NULL;
}
