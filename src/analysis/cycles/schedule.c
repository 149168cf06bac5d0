#include "analysis/cycles/schedule.h"

#include <string.h>

/* In cycles, fitted to the loops of tests/data/h100/loops.cu. */
enum {
    BANK_SLACK = 1,    /* that a bank of registers may fall behind before a warp waits */
    BARRIER_ISSUE = 7, /* that a barrier costs each warp of a full scheduler */
    BARRIER_DELAY = 5, /* and a warp alone, beyond its stall count */
    TAKEN_DELAY = 5,   /* likewise, for a branch that is taken */
    NOT_TAKEN_DELAY = 4,
    QUEUE_LENGTH = 16,  /* that a warp may run ahead of a busy pipe */
    OPERANDS_READ = 10, /* until a read barrier is clear */
    LONE_WAVEFRONT = 2, /* a warp alone gets half the width of shared memory */
    LONE_ACCESS = 4,    /* and never more than one access in this time */
};

enum { REGISTER_BANKS = 2, OPERAND_SLOTS = 4, NO_REGISTER = -1 };

/* The operand's position, not counting the results. */
static unsigned slot_of(const char *text, const RegisterUse *use)
{
    unsigned commas = 0;
    for (const char *at = text; at < use->token.start; at++)
        commas += *at == ',';
    return commas ? MIN(commas - 1, OPERAND_SLOTS - 1) : 0;
}

/* Each bank of registers, the even and the odd, gives one word in a cycle. An operand that was
 * marked .reuse in the same position need not be read again. */
static void count_reads(const Step *step, int kept[REGISTER_BANKS][OPERAND_SLOTS],
                        unsigned reads[REGISTER_BANKS])
{
    const Operands *operands = &step->operands;
    int read[OPERAND_SLOTS] = {NO_REGISTER, NO_REGISTER, NO_REGISTER, NO_REGISTER};
    for (const RegisterUse *use = operands->uses; use < operands->uses + operands->count; use++) {
        if (use->is_written || use->bank != BANK_R)
            continue;
        unsigned slot = slot_of(step->text, use);
        int *cached = &kept[use->number % REGISTER_BANKS][slot];
        bool is_at_hand = *cached == (int)use->number;
        for (unsigned i = 0; i < OPERAND_SLOTS; i++)
            is_at_hand |= read[i] == (int)use->number;
        read[slot] = (int)use->number;
        for (unsigned i = 0; i < use->width && !is_at_hand; i++)
            reads[(use->number + i) % REGISTER_BANKS]++;
        const char *after = use->token.start + use->token.length;
        bool is_reused = strncmp(after + (*after == '|'), ".reuse", strlen(".reuse")) == 0;
        *cached = is_reused ? (int)use->number : NO_REGISTER;
    }
}

double schedule_issue(Step *steps, unsigned count)
{
    int kept[REGISTER_BANKS][OPERAND_SLOTS];
    memset(kept, NO_REGISTER, sizeof kept);
    double total = 0, debt[REGISTER_BANKS] = {0};
    for (Step *step = steps; step < steps + count; step++) {
        unsigned reads[REGISTER_BANKS] = {0};
        const float *pipes = step->cost.cycles;
        if (pipes[PIPE_FP32] > 0 || pipes[PIPE_MULTIPLIER] > 0 || pipes[PIPE_INTEGER] > 0)
            count_reads(step, kept, reads);
        double cycles = 1;
        for (unsigned bank = 0; bank < REGISTER_BANKS; bank++)
            cycles = MAX(cycles, debt[bank] + reads[bank] - BANK_SLACK);
        for (unsigned bank = 0; bank < REGISTER_BANKS; bank++)
            debt[bank] = MAX(debt[bank] + reads[bank] - cycles, 0);
        step->cost.cycles[PIPE_ISSUE] = (float)cycles;
        total += cycles + step->jumps + (opcode_in(step->text, "BAR") ? BARRIER_ISSUE : 0);
    }
    return total;
}

typedef struct {
    double now;
    double barriers[BARRIER_COUNT]; /* when each will be clear */
    double pipes[PIPE_COUNT];       /* when each will be free */
} Clock;

static void issue(Clock *clock, const Step *step)
{
    const InstructionCost *cost = &step->cost;
    for (unsigned barrier = 0; barrier < BARRIER_COUNT; barrier++)
        if (step->control.wait_mask >> barrier & 1)
            clock->now = MAX(clock->now, clock->barriers[barrier]);
    if (opcode_in(step->text, "WARPGROUP") && has_modifier(step->text, ".DEPBAR"))
        clock->now = MAX(clock->now, clock->pipes[PIPE_TENSOR]);

    /* What has a barrier waits in a queue, and the warp goes on meanwhile. */
    double start = clock->now, busy = 0;
    for (Pipe pipe = PIPE_FP32; pipe < PIPE_COUNT; pipe++) {
        if (!cost->cycles[pipe])
            continue;
        Pipe unit = pipe == PIPE_CONVERSION ? PIPE_SPECIAL : pipe;
        busy = cost->cycles[pipe];
        if (pipe == PIPE_SHARED)
            busy = MAX(busy / SCHEDULERS * LONE_WAVEFRONT, LONE_ACCESS);
        start = MAX(start, clock->pipes[unit]);
        clock->pipes[unit] = start + busy;
    }
    clock->now = MAX(clock->now, start - QUEUE_LENGTH);
    double wavefronts = cost->cycles[PIPE_TENSOR] ? 0 : cost->cycles[PIPE_SHARED] / SCHEDULERS;
    double extra = MAX(wavefronts - 1, 0) * LONE_WAVEFRONT;
    if (step->control.write_barrier != NO_BARRIER) {
        double *barrier = &clock->barriers[step->control.write_barrier % BARRIER_COUNT];
        *barrier = MAX(*barrier, start + cost->latency + extra);
    }
    if (step->control.read_barrier != NO_BARRIER) {
        double *barrier = &clock->barriers[step->control.read_barrier % BARRIER_COUNT];
        *barrier = MAX(*barrier, start + OPERANDS_READ);
    }
    clock->now += MAX(step->control.stall, cost->cycles[PIPE_ISSUE]);
    if (step->jumps)
        clock->now += TAKEN_DELAY;
    else if (opcode_in(step->text, "BRA BSYNC"))
        clock->now += NOT_TAKEN_DELAY;
    else if (opcode_in(step->text, "BAR"))
        clock->now += BARRIER_DELAY;
}

double schedule_alone(const Step *steps, unsigned count)
{
    enum { TURNS_TO_SETTLE = 3 };
    Clock clock = {0};
    double began = 0;
    for (unsigned turn = 0; turn < TURNS_TO_SETTLE; turn++) {
        began = clock.now;
        for (unsigned i = 0; i < count; i++)
            issue(&clock, &steps[i]);
    }
    return clock.now - began;
}

GArray *schedule_critical_chain(const Step *steps, unsigned count)
{
    /* Steps are numbered from 1 here, and 0 is what the turn begins with. */
    g_autofree unsigned *writers = g_new0(unsigned, BANK_COUNT *BANK_SIZE);
    g_autofree unsigned *ready = g_new0(unsigned, count + 1);
    g_autofree unsigned *before = g_new0(unsigned, count + 1);
    unsigned last = 0;
    for (unsigned step = 1; step <= count; step++) {
        const Operands *operands = &steps[step - 1].operands;
        for (int writes = 0; writes <= 1; writes++) {
            for (const RegisterUse *use = operands->uses; use < operands->uses + operands->count;
                 use++) {
                unsigned *writer = &writers[use->bank * BANK_SIZE + use->number];
                for (unsigned i = 0; i < use->width && use->is_written == writes; i++) {
                    if (writes)
                        writer[i] = step;
                    else if (ready[writer[i]] > ready[before[step]])
                        before[step] = writer[i];
                }
            }
        }
        ready[step] = ready[before[step]] + steps[step - 1].cost.latency;
        last = ready[step] > ready[last] ? step : last;
    }
    GArray *chain = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (; last; last = before[last])
        g_array_prepend_val(chain, steps[last - 1].instruction);
    return chain;
}
