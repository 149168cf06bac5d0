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

enum { ABSENT = -1 };

/* What the driver puts ahead of the parameters, in the order of driver_constant_at. */
static const struct {
    unsigned first_sm, last_sm;
    int64_t offsets[DRIVER_CONSTANTS];
} driver_layouts[] = {
    {50, 62, {0x8, 0xc, 0x10, 0x14, 0x18, 0x1c, 0x20, ABSENT}},
    {70, 75, {0x0, 0x4, 0x8, 0xc, 0x10, 0x14, 0x28, ABSENT}},
    {80, 89, {0x0, 0x4, 0x8, 0xc, 0x10, 0x14, 0x28, 0x118}},
    {90, 90, {0x0, 0x4, 0x8, 0xc, 0x10, 0x14, 0x28, 0x208}},
    {100, 121, {0x360, 0x364, 0x368, 0x370, 0x374, 0x378, 0x37c, 0x358}},
};

int driver_constant_at(const Kernel *kernel, uint32_t offset)
{
    unsigned sm = kernel->module->cubin->sm;
    for (size_t row = 0; row < G_N_ELEMENTS(driver_layouts); row++) {
        if (sm < driver_layouts[row].first_sm || sm > driver_layouts[row].last_sm)
            continue;
        for (int i = 0; i < DRIVER_CONSTANTS; i++)
            if (driver_layouts[row].offsets[i] == offset)
                return i;
    }
    return ABSENT;
}
