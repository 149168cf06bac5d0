#include "analysis/cycles/loop_cost.h"

#include "analysis/cycles/schedule.h"
#include "analysis/cycles/turn.h"
#include "analysis/mix.h"

#include <math.h>

/* A guess at how many turns a loop makes, only to tell which matters most. */
enum { USUAL_TURNS = 8, LONGEST_SPIN = 16 };

static bool is_spin(const Kernel *kernel, const CodeLoop *loop)
{
    bool waits = false;
    for (uint32_t i = loop->first; i < loop->end; i++) {
        const char *text = kernel_instruction(kernel, i)->text;
        waits |= opcode_in(text, "SYNCS NANOSLEEP YIELD") || has_modifier(text, ".CAS .CAST");
    }
    return waits && loop->size <= LONGEST_SPIN;
}

static double weight_of(const Kernel *kernel, const Loops *loops, const CodeLoop *loop,
                        const Rates *rates, const bool *is_rare)
{
    double weight = 0;
    for (uint32_t i = loop->first; i < loop->end; i++) {
        const char *text = kernel_instruction(kernel, i)->text;
        if (loop_at(loops, i) != loop)
            continue;
        if (is_rare[i] && loop->is_innermost && !opcode_in(text, "CALL"))
            return 0;
        InstructionCost cost = {0};
        bool is_tensor = class_of(text) == CLASS_TENSOR;
        if (is_tensor && !(rates && instruction_cost(rates, text, &cost)))
            cost.cycles[PIPE_TENSOR] = 64;
        weight += MAX(cost.cycles[PIPE_TENSOR], 1);
    }
    return weight * pow(USUAL_TURNS, loop->depth);
}

static void add_accesses(LoopCost *cost, Step *step, const Accesses *accesses)
{
    OpcodeClass class = class_of(step->text);
    cost->is_floor |= class == CLASS_GLOBAL || class == CLASS_LOCAL || class == CLASS_GENERIC ||
                      class == CLASS_TEXTURE || class == CLASS_BULK;
    const MemoryAccess *access;
    for (unsigned which = 0; (access = accesses_at(accesses, step->instruction, which)); which++) {
        unsigned bytes = access->type.bytes * (unsigned)__builtin_popcount(access->type.lanes);
        if (!access_is_shared(access)) {
            cost->global_bytes += bytes;
            continue;
        }
        cost->shared_bytes += bytes;
        cost->is_floor |= access->state != COUNT_IS_KNOWN;
        step->cost.cycles[PIPE_SHARED] += (float)(SCHEDULERS * MAX(access->least.transactions, 1));
    }
}

/* Pipes that are nearly as busy as the busiest get in each other's way, so the cycles are a norm of
 * this order over them all: two that are equal take 9% longer than either. */
enum { CONTENTION = 8 };

static void find_bound(LoopCost *cost, const double pipes[PIPE_COUNT], double alone)
{
    for (Pipe pipe = 0; pipe < SHOWN_PIPES; pipe++)
        cost->pipes[pipe] = pipes[pipe];
    cost->pipes[PIPE_INTEGER] =
        MAX(MAX(pipes[PIPE_INTEGER], pipes[PIPE_MULTIPLIER]), pipes[PIPE_UNIFORM]);
    double most = alone / WARPS_OF_FULL_SCHEDULER;
    cost->bound = "latency";
    double powers = pow(most, CONTENTION);
    for (Pipe pipe = 0; pipe < SHOWN_PIPES; pipe++) {
        double cycles = cost->pipes[pipe];
        Pipe other = pipe == PIPE_SPECIAL ? PIPE_CONVERSION : PIPE_SPECIAL;
        if ((pipe == PIPE_SPECIAL || pipe == PIPE_CONVERSION) && cycles >= pipes[other])
            cycles += pipes[other];
        if (pipe != PIPE_FP32 || cycles > pipes[PIPE_ISSUE])
            powers += pow(cycles, CONTENTION);
        if (cycles > most) {
            most = cycles;
            cost->bound = pipe_name(pipe);
        }
    }
    cost->cycles = (unsigned)lround(pow(powers, 1.0 / CONTENTION));
    cost->cycles_alone = (unsigned)lround(alone);
}

static void estimate(LoopCost *cost, const Kernel *kernel, const GArray *turn, const Rates *rates,
                     const Accesses *accesses)
{
    g_autofree Step *steps = g_new(Step, turn->len);
    double pipes[PIPE_COUNT] = {0};
    FOR_EACH_VALUE(const uint32_t, index, turn) {
        Step *step = &steps[index_index];
        step->instruction = *index;
        step->text = kernel_instruction(kernel, *index)->text;
        step->control = control_decode(kernel_encoding(kernel, *index));
        step->jumps = index_index + 1 == turn->len || index[1] != *index + 1;
        operands_read(step->text, &step->operands);
        if (!instruction_cost(rates, step->text, &step->cost)) {
            Token opcode = scan_opcode(step->text);
            cost->unknown =
                g_strdup_printf("the cost of %.*s is not known", (int)opcode.length, opcode.start);
            return;
        }
        add_accesses(cost, step, accesses);
        cost->flops += step->cost.flops;
        for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
            pipes[pipe] += step->cost.cycles[pipe];
    }
    pipes[PIPE_ISSUE] = schedule_issue(steps, turn->len);
    find_bound(cost, pipes, schedule_alone(steps, turn->len));
    cost->chain = schedule_critical_chain(steps, turn->len);
}

LoopCost loop_cost_of(const Flow *flow, const Loops *loops, const CodeLoop *loop,
                      const Accesses *accesses, const bool *is_rare)
{
    const Kernel *kernel = flow->kernel;
    const Rates *rates = control_is_known(kernel) ? rates_of(kernel->module->cubin->sm) : NULL;
    LoopCost cost = {.header = loop->header, .is_spin = is_spin(kernel, loop)};
    cost.weight = cost.is_spin ? 0 : weight_of(kernel, loops, loop, rates, is_rare);
    if (!rates) {
        cost.unknown = g_strdup("the rates of this architecture are not known");
        return cost;
    }
    Turn turn = turn_of(flow, loops, loop, is_rare);
    cost.is_measured = rates_are_measured(rates);
    cost.has_other_paths = turn.has_other_paths;
    FOR_EACH_VALUE(const uint32_t, index, turn.instructions)
        cost.has_inner_loops |= loop_at(loops, *index) != loop;
    cost.is_floor = cost.has_inner_loops;
    estimate(&cost, kernel, turn.instructions, rates, accesses);
    g_array_unref(turn.instructions);
    return cost;
}

void loop_cost_clear(LoopCost *cost)
{
    g_free(cost->unknown);
    g_clear_pointer(&cost->chain, g_array_unref);
}
