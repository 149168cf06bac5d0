#include "listing/nearest.h"

/* Distances, in ascending order. Those to code on other lines follow the last. */
enum { HAS_SASS, HAS_PTX, SPANS_LINE };
#define NOT_IN_FILE UINT64_MAX

static bool is_defined_in(const Kernel *kernel, uint32_t file)
{
    return kernel->definition.frame && kernel->definition.file == file;
}

bool kernel_spans_line(const Kernel *kernel, uint32_t file, uint32_t line)
{
    if (is_defined_in(kernel, file) && line >= kernel->definition.first &&
        line <= kernel->definition.last)
        return true;
    bool before = false, after = false;
    FOR_EACH_VALUE(const LineCost, cost, kernel->costs) {
        before |= cost->is_outermost && cost->file == file && cost->line <= line;
        after |= cost->is_outermost && cost->file == file && cost->line >= line;
    }
    return before && after;
}

/* Code below wins a tie: a comment is about what follows it. */
static uint64_t distance_between(uint32_t line, uint32_t code)
{
    uint64_t lines = MAX(code, line) - MIN(code, line);
    return SPANS_LINE + 2 * lines + (code < line);
}

static uint64_t distance_to(const Kernel *kernel, uint32_t file, uint32_t line)
{
    const LineCost *own = kernel_line_cost(kernel, file, line);
    if (own)
        return own->instructions ? HAS_SASS : HAS_PTX;
    if (kernel_spans_line(kernel, file, line))
        return SPANS_LINE;
    uint64_t least = NOT_IN_FILE;
    FOR_EACH_VALUE(const LineCost, cost, kernel->costs)
        if (cost->file == file)
            least = MIN(least, distance_between(line, cost->line));
    if (is_defined_in(kernel, file)) {
        uint32_t edge = CLAMP(line, kernel->definition.first, kernel->definition.last);
        least = MIN(least, distance_between(line, edge));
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
