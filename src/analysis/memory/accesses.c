#include "analysis/memory/accesses.h"

#include "analysis/memory/paths.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SAMPLES = 128, FIRST_SM = 70 };

/* What the trials have shown of one access, with all lanes active or else with some. */
typedef struct {
    AccessCount least, most;
    WarpAccess example, last;
    bool has_sample, varies;
} Tally;

typedef struct {
    unsigned address; /* which of the instruction's */
    bool is_copy;
    Tally full, partial;
} Observation;

typedef struct {
    Accesses *accesses;
    Observation *observations; /* as many */
    uint32_t *places;          /* by instruction: 1 + the index of its first access, or 0 */
} Recorder;

static double excess(AccessCount count)
{
    return (double)count.transactions / MAX(count.ideal, 1);
}

static void tally(Tally *tally, const AccessType *type, const WarpAccess *sample)
{
    AccessCount count = access_count(type, sample);
    if (!tally->has_sample)
        *tally = (Tally){.least = count, .most = count, .example = *sample, .has_sample = true};
    tally->varies |= count.transactions != tally->most.transactions;
    if (excess(count) < excess(tally->least) ||
        (excess(count) == excess(tally->least) && count.transactions < tally->least.transactions))
        tally->least = count;
    if (excess(count) > excess(tally->most) ||
        (excess(count) == excess(tally->most) && count.transactions > tally->most.transactions)) {
        tally->most = count;
        tally->example = *sample;
    }
    tally->last = *sample;
}

/* Moving all lanes by a multiple of 32 bytes changes no count. */
static bool is_shift_of(const WarpAccess *sample, const WarpAccess *earlier)
{
    uint32_t shift = sample->addresses[0] - earlier->addresses[0], differences = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        differences |= (sample->addresses[lane] - earlier->addresses[lane]) ^ shift;
    return !differences && shift % SECTOR_BYTES == 0 && sample->active == earlier->active;
}

static void keep_sample(GArray *samples, const WarpAccess *sample)
{
    FOR_EACH_VALUE(const WarpAccess, known, samples)
        if (memcmp(known, sample, sizeof *sample) == 0)
            return;
    if (samples->len < MOST_SAMPLES)
        g_array_append_vals(samples, sample, 1);
}

static void observe(const Machine *machine, const Registers *registers, uint32_t index, void *data)
{
    const Recorder *recorder = data;
    const Operation *operation = &machine->operations[index];
    const GArray *all = recorder->accesses->all;
    WarpAccess sample;
    sample.active = registers->active & lanes_where(registers, &operation->guard, true);
    for (uint32_t place = recorder->places[index]; sample.active && place && place <= all->len;
         place++) {
        MemoryAccess *access = &g_array_index(all, MemoryAccess, place - 1);
        Observation *observation = &recorder->observations[place - 1];
        if (access->instruction != index)
            break;
        Value address = address_value(registers, operation, observation->address);
        dependence_add(&access->depends, &address.depends);
        if (access->depends.on & IS_LOST)
            continue;
        /* Any other address would be a fault. */
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            sample.addresses[lane] = address.lanes[lane] & ~(access->type.bytes - 1);
        bool is_full = (sample.active & access->type.lanes) == access->type.lanes;
        Tally *fitting = is_full ? &observation->full : &observation->partial;
        if (!fitting->has_sample || !is_shift_of(&sample, &fitting->last))
            tally(fitting, &access->type, &sample);
        if (access->samples)
            keep_sample(access->samples, &sample);
    }
}

static CountState state_of(const MemoryAccess *access, const Tally *tally, const Kernel *kernel)
{
    const Dependence *depends = &access->depends;
    if (depends->on & IS_LOST) {
        bool is_load = strchr(kernel_instruction(kernel, depends->culprit)->text, '[') != NULL;
        return depends->on & ON_DATA && is_load ? COUNT_NEEDS_DATA : COUNT_NOT_FOLLOWED;
    }
    if (!tally->has_sample)
        return COUNT_NOT_REACHED;
    if (!tally->varies)
        return COUNT_IS_KNOWN;
    if (depends->on & ON_SHAPE)
        return COUNT_NEEDS_SHAPE;
    if (depends->strides)
        return COUNT_NEEDS_STRIDE;
    if (depends->on & ON_DATA && tally->most.transactions > tally->least.transactions + 1)
        return COUNT_NEEDS_DATA;
    if (depends->on & (ON_PARAMETER | ON_DATA))
        return COUNT_NEEDS_OFFSET;
    return depends->on & ON_INSTRUCTION ? COUNT_NOT_FOLLOWED : COUNT_VARIES;
}

static void conclude(MemoryAccess *access, const Observation *observation, const Kernel *kernel)
{
    const Tally *tally = observation->full.has_sample ? &observation->full : &observation->partial;
    access->state = state_of(access, tally, kernel);
    if (access->depends.on & IS_LOST)
        return;
    access->is_partial = tally == &observation->partial;
    access->least = tally->least;
    access->most = tally->most;
    access->example = tally->example;
    bool is_copy = access_is_shared(access) && observation->is_copy;
    if (is_copy && access->state == COUNT_IS_KNOWN)
        access->state = COUNT_IS_FLOOR;
    /* How idle lanes let the phases of a 128-bit load merge is not known in full. */
    bool may_merge = access->is_partial && access->type.rule == SHARED_LOAD &&
                     access->type.bytes > 8 && tally->most.ideal > 1;
    if (may_merge && access->state == COUNT_IS_KNOWN && excess(tally->most) == 1) {
        access->state = COUNT_VARIES;
        access->least = (AccessCount){1, 1};
    }
}

static void access_clear(MemoryAccess *access)
{
    g_clear_pointer(&access->samples, g_array_unref);
}

static void list_accesses(Recorder *recorder, GArray *observations, const Machine *machine,
                          bool keeps_samples)
{
    GArray *all = recorder->accesses->all;
    for (uint32_t i = 0; i < machine->trial.kernel->length; i++) {
        const Operation *operation = &machine->operations[i];
        for (unsigned address = operation->address_count; address-- > 0;) {
            MemoryAccess access = {.instruction = i};
            /* "@!PT LDS RZ, [RZ]" only keeps other accesses apart. */
            bool never_runs = operation->guard.slot == SLOT_TRUE && operation->guard.is_inverted;
            if (never_runs || !access_type_of(operation->text, address, &access.type))
                continue;
            if (keeps_samples && access_is_shared(&access))
                access.samples = g_array_new(FALSE, FALSE, sizeof(WarpAccess));
            g_array_append_val(all, access);
            g_array_append_vals(
                observations,
                &(Observation){.address = address, .is_copy = operation->address_count > 1}, 1);
            if (!recorder->places[i])
                recorder->places[i] = all->len;
        }
    }
}

Accesses *accesses_new(const Flow *flow, const Loops *loops, Launch launch, bool keeps_samples)
{
    const Kernel *kernel = flow->kernel;
    g_autofree Operation *operations = decode_kernel(kernel);
    Machine machine = {.operations = operations};
    trial_init(&machine.trial, kernel, launch);
    Accesses *accesses = g_new(Accesses, 1);
    *accesses = (Accesses){g_array_new(FALSE, FALSE, sizeof(MemoryAccess)), machine.trial.shape};
    g_array_set_clear_func(accesses->all, (GDestroyNotify)access_clear);

    g_autofree uint32_t *places = g_new0(uint32_t, kernel->length + 1);
    g_autoptr(GArray) observations = g_array_new(FALSE, FALSE, sizeof(Observation));
    Recorder recorder = {.accesses = accesses, .places = places};
    list_accesses(&recorder, observations, &machine, keeps_samples);
    recorder.observations = (Observation *)observations->data;
    const Cubin *cubin = kernel->module->cubin;
    bool is_followed = accesses->all->len && kernel->is_entry && cubin && cubin->sm >= FIRST_SM &&
                       paths_follow(&machine, flow, loops, observe, &recorder);
    FOR_EACH_VALUE(MemoryAccess, access, accesses->all) {
        access->state = COUNT_NOT_REACHED;
        if (is_followed)
            conclude(access, &recorder.observations[access_index], kernel);
    }
    trial_clear(&machine.trial);
    value_pool_clear(&machine.pool);
    return accesses;
}

void accesses_free(Accesses *accesses)
{
    if (!accesses)
        return;
    g_array_unref(accesses->all);
    g_free(accesses);
}

const MemoryAccess *accesses_at(const Accesses *accesses, uint32_t instruction, unsigned which)
{
    const MemoryAccess *all = (const MemoryAccess *)accesses->all->data;
    unsigned low = 0, high = accesses->all->len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (all[middle].instruction < instruction)
            low = middle + 1;
        else
            high = middle;
    }
    low += which;
    return low < accesses->all->len && all[low].instruction == instruction ? &all[low] : NULL;
}

bool access_is_wasteful(const MemoryAccess *access)
{
    if (access->state == COUNT_NEEDS_SHAPE || !access->least.transactions)
        return false;
    return access_is_shared(access) ? excess(access->least) > 1 : excess(access->least) >= 2;
}
