#include "analysis/memory/remedy.h"

#include "analysis/memory/arrays.h"

enum { ROW_OF_BANKS = BANK_COUNT_OF_SHARED * BANK_BYTES, LONGEST_ROW = 4096 };

/* Where the byte at an offset of the array goes. */
typedef struct {
    uint32_t row, padding; /* in bytes */
    uint32_t unit;         /* bytes that stay together */
    uint32_t shift, bits;  /* a swizzle of the units' index: i ^ (i >> shift & bits) */
} Layout;

typedef struct {
    GPtrArray *accesses; /* the one with the conflict first */
    uint32_t base, unit;
    unsigned unchecked;
} Subject;

static uint32_t place_in(const Layout *layout, uint32_t offset)
{
    if (layout->row)
        return offset + offset / layout->row * layout->padding;
    uint32_t index = offset / layout->unit;
    return offset ^ (index >> layout->shift & layout->bits) * layout->unit;
}

static bool clears_all(const Subject *subject, const Layout *layout)
{
    FOR_EACH(const MemoryAccess, access, subject->accesses) {
        FOR_EACH_VALUE(const WarpAccess, sample, access->samples) {
            WarpAccess moved = {.active = sample->active};
            for (unsigned lane = 0; lane < WARP_SIZE; lane++)
                moved.addresses[lane] =
                    subject->base + place_in(layout, sample->addresses[lane] - subject->base);
            AccessCount count = access_count(&access->type, &moved);
            if (count.transactions > count.ideal)
                return false;
        }
    }
    return true;
}

static bool find_padding_of_row(const Subject *subject, uint32_t row, Layout *layout)
{
    if (row <= subject->unit || row % subject->unit || row > LONGEST_ROW)
        return false;
    for (uint32_t padding = subject->unit; padding < MIN(row, ROW_OF_BANKS);
         padding += subject->unit) {
        *layout = (Layout){.row = row, .padding = padding};
        if (clears_all(subject, layout))
            return true;
    }
    return false;
}

/* The array's own row is likely the distance from the first lane to some other. */
static bool find_padding(const Subject *subject, Layout *layout)
{
    const WarpAccess *example = &((const MemoryAccess *)subject->accesses->pdata[0])->example;
    for (unsigned lane = 1; lane < WARP_SIZE; lane *= 2)
        if (find_padding_of_row(subject, example->addresses[lane] - example->addresses[0], layout))
            return true;
    for (uint32_t row = ROW_OF_BANKS; row <= LONGEST_ROW; row *= 2)
        if (find_padding_of_row(subject, row, layout))
            return true;
    return false;
}

static bool find_swizzle(const Subject *subject, Layout *layout)
{
    enum { LARGEST_SHIFT = 10 };
    for (uint32_t ones = 1; ones < ROW_OF_BANKS / subject->unit; ones = ones * 2 + 1)
        for (uint32_t bits = ones; bits < ROW_OF_BANKS / subject->unit; bits *= 2)
            for (uint32_t shift = 1; shift <= LARGEST_SHIFT; shift++) {
                *layout = (Layout){.unit = subject->unit, .shift = shift, .bits = bits};
                if (!(bits & bits << shift) && clears_all(subject, layout))
                    return true;
            }
    return false;
}

static void gather(Subject *subject, const SharedArrays *arrays, const Accesses *accesses,
                   const MemoryAccess *conflict)
{
    const SharedArray *array = shared_array_of(arrays, conflict->instruction);
    g_ptr_array_add(subject->accesses, (void *)conflict);
    uint32_t lowest = UINT32_MAX;
    FOR_EACH_VALUE(const MemoryAccess, access, accesses->all) {
        if (!access_is_shared(access))
            continue;
        const SharedArray *its_array = shared_array_of(arrays, access->instruction);
        if (array && its_array && its_array != array)
            continue;
        subject->unit = MAX(subject->unit, access->type.bytes);
        bool is_counted = access->state <= COUNT_VARIES;
        subject->unchecked += !is_counted && access != conflict;
        if (is_counted && access != conflict)
            g_ptr_array_add(subject->accesses, (void *)access);
        FOR_EACH_VALUE(const WarpAccess, sample, access->samples)
            for (unsigned lane = 0; is_counted && lane < WARP_SIZE; lane++)
                if (sample->active >> lane & 1)
                    lowest = MIN(lowest, sample->addresses[lane]);
    }
    subject->base = array && array->address <= lowest ? array->address : lowest;
}

char *conflict_remedy(const Kernel *kernel, const Accesses *accesses, const MemoryAccess *access)
{
    g_autoptr(SharedArrays) arrays = shared_arrays_new(kernel);
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    Subject subject = {.accesses = members, .unit = BANK_BYTES};
    gather(&subject, arrays, accesses, access);
    const SharedArray *array = shared_array_of(arrays, access->instruction);
    const char *name = array ? array->name : "shared memory";

    Layout padded, swizzled;
    bool has_padding = find_padding(&subject, &padded);
    bool has_swizzle = find_swizzle(&subject, &swizzled);
    if (!has_padding && !has_swizzle)
        return NULL;
    GString *text = g_string_new("");
    if (has_padding)
        g_string_printf(text, "pad each %u bytes of %s by %u%s", padded.row, name, padded.padding,
                        has_swizzle ? ", or " : "");
    if (has_swizzle)
        g_string_append_printf(
            text, "swizzle %s: i ^ (i >> %u & %u), where i counts units of %u bytes",
            has_padding ? "it" : name, swizzled.shift, swizzled.bits, swizzled.unit);
    if (subject.unchecked)
        g_string_append_printf(text, "; %u of its accesses could not be checked",
                               subject.unchecked);
    return g_string_free(text, FALSE);
}
