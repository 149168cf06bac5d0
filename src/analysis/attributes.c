#include "analysis/attributes.h"

bool kernel_next_attribute(const Kernel *kernel, uint8_t code, size_t *offset,
                           CubinAttribute *attribute)
{
    const Cubin *cubin = kernel->module->cubin;
    const CubinSection *info = cubin ? cubin_section(cubin, ".nv.info.", kernel->symbol) : NULL;
    while (cubin_next_attribute(info, offset, attribute))
        if (attribute->code == code)
            return true;
    return false;
}

unsigned kernel_launch_bound(const Kernel *kernel)
{
    CubinAttribute size;
    if (!kernel_next_attribute(kernel, ATTRIBUTE_REQUIRED_THREADS, &(size_t){0}, &size) &&
        !kernel_next_attribute(kernel, ATTRIBUTE_MAX_THREADS, &(size_t){0}, &size))
        return 0;
    return attribute_word(&size, 0) * attribute_word(&size, 1) * attribute_word(&size, 2);
}

/* For each branch: its address, a word of flags, a count, and so many targets. */
void kernel_branch_targets(const Kernel *kernel, uint32_t address, GArray *targets)
{
    CubinAttribute table;
    for (size_t offset = 0;
         kernel_next_attribute(kernel, ATTRIBUTE_BRANCH_TARGETS, &offset, &table);) {
        size_t words = table.size / sizeof(uint32_t);
        for (size_t at = 0, end; at + 3 <= words; at = end) {
            end = MIN(at + 3 + attribute_word(&table, at + 2), words);
            for (size_t i = at + 3; i < end && attribute_word(&table, at) == address; i++)
                g_array_append_vals(targets, &(uint32_t){attribute_word(&table, i)}, 1);
        }
    }
}

static const uint8_t parameter_codes[] = {ATTRIBUTE_PARAMETER, ATTRIBUTE_LARGE_PARAMETER};

unsigned kernel_parameter_count(const Kernel *kernel)
{
    unsigned count = 0;
    CubinAttribute record;
    for (size_t i = 0; i < G_N_ELEMENTS(parameter_codes); i++)
        for (size_t at = 0; kernel_next_attribute(kernel, parameter_codes[i], &at, &record);)
            count++;
    return count;
}

/* The second word of each of these records is two halves. */
bool kernel_parameter_at(const Kernel *kernel, uint32_t offset, unsigned *ordinal, unsigned *within)
{
    CubinAttribute record;
    if (!kernel_next_attribute(kernel, ATTRIBUTE_PARAMETER_BANK, &(size_t){0}, &record))
        return false;
    uint32_t base = attribute_word(&record, 1) & 0xffff, size = attribute_word(&record, 1) >> 16;
    *within = UINT_MAX;
    for (size_t i = 0; i < G_N_ELEMENTS(parameter_codes) && offset >= base && offset - base < size;
         i++) {
        for (size_t at = 0; kernel_next_attribute(kernel, parameter_codes[i], &at, &record);) {
            uint32_t start = base + (attribute_word(&record, 1) >> 16);
            if (start <= offset && offset - start < *within) {
                *within = offset - start;
                *ordinal = attribute_word(&record, 1) & 0xffff;
            }
        }
    }
    return *within != UINT_MAX;
}
