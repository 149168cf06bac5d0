#include "analysis/occupancy.h"

#include "analysis/attributes.h"

#include <stdlib.h>

enum { PARTITIONS = 4, REGISTERS_PER_PARTITION = 16384, REGISTER_STEP = 8, KIB = 1024 };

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
    bool has_shared = false;
    unsigned sides[Z + 1] = {0};
    for (int part = X; threads && part <= UNIT; part++) {
        g_autofree char *found = g_match_info_fetch(match, part);
        if (!found || !*found)
            continue;
        has_shared = part >= SHARED;
        if (part <= Z)
            threads *= sides[part] = (unsigned)strtoul(found, NULL, 10);
        else
            shared = part == SHARED ? strtoul(found, NULL, 10) : shared * KIB;
    }
    if (!threads || threads > LARGEST_BLOCK)
        return fail(error, "write a block of 1 to 1024 threads, then any dynamic shared memory: "
                           "256, 16x16 or 128,48K");
    *launch = (Launch){.block_size = (unsigned)threads,
                       .block_width = sides[Y] ? sides[X] : 0,
                       .block_height = sides[Y],
                       .dynamic_shared = (unsigned)shared,
                       .knows_dynamic_shared = has_shared};
    return true;
}

Launch launch_complete(Launch launch, Launch fallback)
{
    if (!launch.block_size)
        launch.block_size = fallback.block_size;
    if (!launch.block_width && launch.block_size == fallback.block_size) {
        launch.block_width = fallback.block_width;
        launch.block_height = fallback.block_height;
    }
    if (!launch.knows_dynamic_shared) {
        launch.dynamic_shared = fallback.dynamic_shared;
        launch.knows_dynamic_shared = fallback.knows_dynamic_shared;
    }
    return launch;
}

bool launch_lacks_shared_size(const Kernel *kernel, Launch launch)
{
    return kernel->uses_dynamic_shared &&
           !launch_complete(launch, kernel->launch).knows_dynamic_shared;
}

bool block_needs_of(const Kernel *kernel, Launch launch, BlockNeeds *needs)
{
    const Cubin *cubin = kernel->module->cubin;
    const Multiprocessor *machine = cubin ? multiprocessor_of(cubin->sm) : NULL;
    int registers = kernel->resources[RESOURCE_REGISTERS],
        shared = kernel->resources[RESOURCE_SHARED_BYTES];
    if (!machine || !kernel->is_entry || registers == UNKNOWN_AMOUNT || shared == UNKNOWN_AMOUNT)
        return false;
    unsigned bound = kernel_launch_bound(kernel);
    launch = launch_complete(launch, kernel->launch);
    launch = launch_complete(launch, (Launch){.block_size = bound ? bound : ASSUMED_BLOCK});
    *needs = (BlockNeeds){.machine = machine,
                          .registers = (unsigned)registers,
                          .shared = (unsigned)shared + launch.dynamic_shared,
                          .barriers = kernel->barriers,
                          .block_size = launch.block_size,
                          .bound = bound,
                          .is_partial = kernel->bounds[RESOURCE_REGISTERS] != EXACTLY ||
                                        kernel->bounds[RESOURCE_SHARED_BYTES] != EXACTLY ||
                                        launch_lacks_shared_size(kernel, launch)};
    return true;
}

static unsigned round_up(unsigned amount, unsigned step)
{
    return (amount + step - 1) / step * step;
}

/* 0 for either means that there is no limit. */
static unsigned how_many_fit(unsigned each, unsigned room)
{
    return each && room ? room / each : UINT_MAX;
}

Occupancy occupancy_of(const BlockNeeds *needs)
{
    const Multiprocessor *machine = needs->machine;
    unsigned warps = MAX(round_up(needs->block_size, WARP_SIZE) / WARP_SIZE, 1);
    unsigned warp_registers = round_up(MAX(needs->registers, 1), REGISTER_STEP) * WARP_SIZE;
    /* From sm_80 on, the system keeps 1 KiB of each block's shared memory. */
    unsigned shared =
        machine->sm >= 80 ? round_up(needs->shared + KIB, 128) : round_up(needs->shared, 256);
    bool exceeds_bound = needs->bound && needs->block_size > needs->bound;
    const struct {
        const char *name;
        unsigned blocks;
    } limits[] = {
        {"launch bounds", exceeds_bound ? 0 : UINT_MAX},
        {"warps", machine->warps / warps},
        {"blocks", machine->blocks},
        {"registers", REGISTERS_PER_PARTITION / warp_registers * PARTITIONS / warps},
        {"shared memory", how_many_fit(shared, machine->shared_kib * KIB)},
        {"barriers", how_many_fit(needs->barriers, machine->barriers)},
    };
    size_t least = 0;
    for (size_t i = 1; i < G_N_ELEMENTS(limits); i++)
        least = limits[i].blocks < limits[least].blocks ? i : least;
    unsigned blocks = limits[least].blocks;
    return (Occupancy){.blocks = blocks,
                       .warps = blocks * warps,
                       .percent = 100.0 * blocks * warps / machine->warps,
                       .limit = limits[least].name,
                       .bound = needs->is_partial && blocks ? AT_MOST : EXACTLY};
}

int occupancy_percent(const BlockNeeds *needs)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return (int)strtol(g_ascii_formatd(digits, sizeof digits, "%.0f", occupancy_of(needs).percent),
                       NULL, 10);
}

unsigned occupancy_next_step(const BlockNeeds *needs)
{
    unsigned blocks = occupancy_of(needs).blocks;
    BlockNeeds leaner = *needs;
    while (leaner.registers > 0 && occupancy_of(&leaner).blocks == blocks)
        leaner.registers--;
    return leaner.registers;
}
