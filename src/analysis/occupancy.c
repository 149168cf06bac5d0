#include "analysis/occupancy.h"

#include "analysis/attributes.h"
#include "listing/token.h"

#include <stdlib.h>
#include <string.h>

enum {
    PARTITIONS = 4,
    REGISTERS_PER_PARTITION = 16384,
    REGISTER_STEP = 8,
    ALL_BARRIERS = 16,
    KIB = 1024
};

static const Multiprocessor machines[] = {
    {70, 64, 32, 0, 96},    {72, 64, 32, 0, 96},    {75, 32, 16, 0, 64},    {80, 64, 32, 0, 164},
    {86, 48, 16, 0, 100},   {87, 48, 16, 0, 164},   {88, 48, 16, 0, 100},   {89, 48, 24, 0, 100},
    {90, 64, 32, 64, 228},  {100, 64, 32, 64, 228}, {101, 48, 24, 24, 228}, {103, 64, 32, 64, 228},
    {110, 48, 24, 24, 228}, {120, 48, 24, 24, 100}, {121, 48, 24, 24, 100}};

const Multiprocessor *multiprocessor_of(unsigned sm)
{
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++)
        if (machines[i].sm == sm)
            return &machines[i];
    return NULL;
}

bool launch_parse(const char *text, Launch *launch, GError **error)
{
    enum { X = 1, Y, Z, SHARED, UNIT };
    g_autoptr(GRegex) pattern = g_regex_new(
        "^ *(\\d{1,4})(?:x(\\d{1,4}))?(?:x(\\d{1,4}))?(?:[, ]+(\\d{1,6}) *(k?)(?:i?b)?)? *$",
        G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    uint64_t threads = g_regex_match(pattern, text, 0, &match), shared = 0;
    for (int part = X; threads && part <= UNIT; part++) {
        g_autofree char *found = g_match_info_fetch(match, part);
        if (found && *found && part <= Z)
            threads *= strtoul(found, NULL, 10);
        else if (found && *found)
            shared = part == SHARED ? strtoul(found, NULL, 10) : shared * KIB;
    }
    if (!threads || threads > LARGEST_BLOCK)
        return fail(error, "write a block of 1 to 1024 threads, then any dynamic shared memory: "
                           "256, 16x16 or 128,48K");
    *launch = (Launch){(unsigned)threads, (unsigned)shared};
    return true;
}

/* Not every toolkit records the number. A barrier named by a register could be any. */
static unsigned count_barriers(const Kernel *kernel)
{
    unsigned count = 0;
    for (uint32_t i = 0; i < kernel->length; i++) {
        const char *text = kernel_instruction(kernel, i)->text, *name = strstr(text, "BAR.");
        const char *operand = name && token_is(scan_opcode(text), "BAR") ? strchr(name, ' ') : NULL;
        if (operand)
            count =
                MAX(count, g_ascii_isdigit(operand[1]) ? (unsigned)strtoul(operand, NULL, 16) + 1
                                                       : ALL_BARRIERS);
    }
    return count;
}

bool demand_of(const Kernel *kernel, Launch launch, Demand *demand)
{
    const Cubin *cubin = kernel->module->cubin;
    const Multiprocessor *machine = cubin ? multiprocessor_of(cubin->sm) : NULL;
    int registers = kernel->resources[RESOURCE_REGISTERS],
        shared = kernel->resources[RESOURCE_SHARED_BYTES];
    if (!machine || !kernel->is_entry || registers == UNKNOWN_AMOUNT || shared == UNKNOWN_AMOUNT)
        return false;
    unsigned bound = kernel_launch_bound(kernel);
    *demand = (Demand){machine,
                       (unsigned)registers,
                       (unsigned)shared + launch.dynamic_shared,
                       machine->barriers ? count_barriers(kernel) : 0,
                       launch.block_size ? launch.block_size
                       : bound           ? bound
                                         : ASSUMED_BLOCK,
                       bound};
    return true;
}

static unsigned round_up(unsigned amount, unsigned step)
{
    return (amount + step - 1) / step * step;
}

Occupancy occupancy_of(const Demand *demand)
{
    const Multiprocessor *machine = demand->machine;
    unsigned warps = MAX(round_up(demand->block_size, WARP_SIZE) / WARP_SIZE, 1);
    unsigned warp_registers = round_up(MAX(demand->registers, 1), REGISTER_STEP) * WARP_SIZE;
    /* From sm_80 on, the system keeps 1 KiB of each block's shared memory. */
    unsigned shared =
        machine->sm >= 80 ? round_up(demand->shared + KIB, 128) : round_up(demand->shared, 256);
    const struct {
        const char *name;
        unsigned blocks;
    } limits[] = {
        {"launch bounds", demand->bound && demand->block_size > demand->bound ? 0 : UINT_MAX},
        {"warps", machine->warps / warps},
        {"blocks", machine->blocks},
        {"registers", REGISTERS_PER_PARTITION / warp_registers * PARTITIONS / warps},
        {"shared memory", shared ? machine->shared_kib * KIB / shared : UINT_MAX},
        {"barriers",
         machine->barriers && demand->barriers ? machine->barriers / demand->barriers : UINT_MAX},
    };
    size_t least = 0;
    for (size_t i = 1; i < G_N_ELEMENTS(limits); i++)
        least = limits[i].blocks < limits[least].blocks ? i : least;
    unsigned blocks = limits[least].blocks;
    return (Occupancy){blocks, blocks * warps, 100.0 * blocks * warps / machine->warps,
                       limits[least].name};
}

unsigned occupancy_next_step(const Demand *demand)
{
    unsigned blocks = occupancy_of(demand).blocks;
    Demand leaner = *demand;
    while (leaner.registers > 0 && occupancy_of(&leaner).blocks == blocks)
        leaner.registers--;
    return leaner.registers;
}
