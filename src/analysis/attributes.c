#include "analysis/attributes.h"

unsigned kernel_launch_bound(const Kernel *kernel)
{
    CubinAttribute size = {0};
    if (!kernel_next_attribute(kernel, ATTRIBUTE_REQUIRED_THREADS, &size) &&
        !kernel_next_attribute(kernel, ATTRIBUTE_MAX_THREADS, &size))
        return 0;
    return attribute_word(&size, 0) * attribute_word(&size, 1) * attribute_word(&size, 2);
}

/* For each branch: its address, a word of flags, a count, and so many targets. */
void kernel_branch_targets(const Kernel *kernel, uint32_t address, GArray *targets)
{
    for (CubinAttribute table = {0};
         kernel_next_attribute(kernel, ATTRIBUTE_BRANCH_TARGETS, &table);) {
        size_t words = table.size / sizeof(uint32_t);
        for (size_t at = 0, end; at + 3 <= words; at = end) {
            end = MIN(at + 3 + attribute_word(&table, at + 2), words);
            for (size_t i = at + 3; i < end && attribute_word(&table, at) == address; i++)
                g_array_append_vals(targets, &(uint32_t){attribute_word(&table, i)}, 1);
        }
    }
}

static bool is_parameter(const CubinAttribute *record)
{
    return record->code == ATTRIBUTE_PARAMETER || record->code == ATTRIBUTE_LARGE_PARAMETER;
}

unsigned kernel_parameter_count(const Kernel *kernel)
{
    unsigned count = 0;
    for (CubinAttribute record = {0}; kernel_next_attribute(kernel, ANY_ATTRIBUTE, &record);)
        count += is_parameter(&record);
    return count;
}

/* The second word of each of these records is two halves. */
bool kernel_parameter_at(const Kernel *kernel, uint32_t offset, unsigned *ordinal, unsigned *within)
{
    CubinAttribute record = {0};
    if (!kernel_next_attribute(kernel, ATTRIBUTE_PARAMETER_BANK, &record))
        return false;
    uint32_t base = attribute_word(&record, 1) & 0xffff, size = attribute_word(&record, 1) >> 16;
    *within = UINT_MAX;
    for (record.next = 0;
         offset - base < size && kernel_next_attribute(kernel, ANY_ATTRIBUTE, &record);) {
        uint32_t start = base + (attribute_word(&record, 1) >> 16);
        if (is_parameter(&record) && start <= offset && offset - start < *within) {
            *within = offset - start;
            *ordinal = attribute_word(&record, 1) & 0xffff;
        }
    }
    return *within != UINT_MAX;
}
