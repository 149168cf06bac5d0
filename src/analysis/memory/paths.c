#include "analysis/memory/paths.h"

#include <string.h>

/* How hard to look, by the kernel's length. The turns are those of each round of trials. */
typedef struct {
    uint32_t longest_kernel;
    unsigned trials;
    unsigned long_turns[4], short_turns;
} Effort;

static const Effort efforts[] = {
    {400, 24, {10, 2, 3, 1}, 2},
    {8000, 12, {10, 2, 3, 1}, 1},
    {UINT32_MAX, 6, {3, 1, 2, 1}, 1},
};

/* A branch that went both ways. */
typedef struct Fork {
    const struct Fork *parent;
    unsigned depth;
    bool may_split; /* the lanes of a warp */
} Fork;

/* Some lanes, waiting at an instruction. */
typedef struct {
    uint32_t index;
    const Fork *fork;
    Registers registers;
} Path;

typedef struct {
    Machine *machine;
    const Flow *flow;
    const Loops *loops;
    AddressVisitor visit;
    void *data;
    GPtrArray *waiting; /* Path */
    GPtrArray *forks;
    unsigned long_depth; /* the loops of this depth make more turns than the others */
    unsigned long_turns, short_turns;
    const CodeLoop *ending; /* is in its last turn, or NULL */
    const Registers *before_ending;
    uint64_t steps_left;
    uint32_t choices;
} Walk;

/* Steps out of the forks up to the one that two paths share. Returns whether any may split. */
static bool leave_forks(const Fork **ours, const Fork *theirs)
{
    const Fork *fork = *ours;
    bool may_split = false;
    while (fork != theirs) {
        const Fork **deeper = !theirs || (fork && fork->depth >= theirs->depth) ? &fork : &theirs;
        may_split |= (*deeper)->may_split;
        *deeper = (*deeper)->parent;
    }
    *ours = fork ? fork->parent : NULL;
    return may_split || (fork && fork->may_split);
}

static const Value *merge_values(Machine *machine, const Value *ours, const Value *theirs,
                                 uint32_t their_lanes, unsigned on)
{
    if (ours->depends.on & IS_LOST || theirs->depends.on & IS_LOST) {
        const Value *lost = ours->depends.on & IS_LOST ? ours : theirs;
        const Value *other = lost == ours ? theirs : ours;
        return lost->depends.culprit ? lost : other;
    }
    Value *merged = value_new(&machine->pool);
    *merged = *ours;
    dependence_add(&merged->depends, &theirs->depends);
    if (memcmp(ours->lanes, theirs->lanes, sizeof ours->lanes) != 0)
        merged->depends.on |= on;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        if (their_lanes >> lane & 1)
            merged->lanes[lane] = theirs->lanes[lane];
    value_finish(merged);
    return merged;
}

/* A lane that may have come either way is taken to have come one, by chance. */
static void merge(Walk *walk, Path *path, const Path *other, uint32_t their_active)
{
    Registers *ours = &path->registers;
    const Registers *theirs = &other->registers;
    uint32_t both = ours->active & their_active;
    bool may_split = both && leave_forks(&path->fork, other->fork);
    uint32_t chance = random_word(walk->machine->trial.number, walk->choices++);
    if (!may_split || walk->machine->trial.number % 2)
        chance = chance % 2 ? ALL_LANES : 0;
    uint32_t their_lanes = (~ours->active & their_active) | (both & chance);
    unsigned on = both ? ON_PATH : 0;
    if (may_split || ours->active != their_active)
        on |= ON_THREAD;
    /* So that a value which is the same in all active lanes is so in the others too. */
    if (their_lanes == (ours->active | their_active))
        their_lanes = ALL_LANES;
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
        if (ours->slots[slot] == theirs->slots[slot])
            continue;
        uint32_t lanes = their_lanes;
        if (slot_is_uniform(slot))
            lanes = their_lanes >> __builtin_ctz(their_active) & 1 ? ALL_LANES : 0;
        ours->slots[slot] = merge_values(walk->machine, ours->slots[slot], theirs->slots[slot],
                                         lanes, slot_is_uniform(slot) ? on & ~ON_THREAD : on);
    }
    ours->active |= their_active;
}

static void wait_at(Walk *walk, const Path *path, uint32_t index, uint32_t lanes)
{
    if (!lanes)
        return;
    FOR_EACH(Path, other, walk->waiting) {
        if (other->index == index) {
            merge(walk, other, path, lanes);
            return;
        }
    }
    Path *copy = memcpy(g_new(Path, 1), path, sizeof *path);
    copy->index = index;
    copy->registers.active = lanes;
    g_ptr_array_add(walk->waiting, copy);
}

/* The loop would have gone on, so what it has changed is only made up. */
static void leave_early(Walk *walk, const Path *path, uint32_t index)
{
    Path cut = *path;
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
        const Value *value = cut.registers.slots[slot];
        if (value == walk->before_ending->slots[slot] || value->depends.on & (IS_LOST | ON_PATH))
            continue;
        Value *copy = value_new(&walk->machine->pool);
        *copy = *value;
        copy->depends.on |= ON_PATH;
        value_finish(copy);
        cut.registers.slots[slot] = copy;
    }
    wait_at(walk, &cut, index, cut.registers.active);
}

static void go_to(Walk *walk, const Path *path, uint32_t from, uint32_t index, uint32_t lanes,
                  uint32_t other_lanes)
{
    bool leaves = walk->ending && loop_at(walk->loops, from) == walk->ending &&
                  !loop_contains(walk->loops, walk->ending, index);
    if (leaves && other_lanes)
        leave_early(walk, path, index);
    else
        wait_at(walk, path, index, lanes);
}

static void fork_path(Walk *walk, Path *path, bool may_split)
{
    Fork *fork = g_new(Fork, 1);
    *fork = (Fork){.parent = path->fork,
                   .depth = path->fork ? path->fork->depth + 1 : 1,
                   .may_split = may_split};
    g_ptr_array_add(walk->forks, fork);
    path->fork = fork;
}

static void branch(Walk *walk, Path *path, uint32_t index)
{
    const Operation *operation = &walk->machine->operations[index];
    const Registers *registers = &path->registers;
    uint32_t taken = registers->active & lanes_where(registers, &operation->guard, true);
    uint32_t passed = registers->active & lanes_where(registers, &operation->guard, false);
    unsigned on = registers->slots[operation->guard.slot]->depends.on;
    if (operation->predicate_count) {
        passed |= taken & lanes_where(registers, &operation->predicates[0], false);
        taken &= lanes_where(registers, &operation->predicates[0], true);
        on |= registers->slots[operation->predicates[0].slot]->depends.on;
    }
    /* What follows BRA.DIV is a slower copy of the code, for a warp that has come apart. */
    if (operation->modifiers & MOD_DIVERGED) {
        passed |= taken;
        taken = 0;
    }
    if (operation->kind == OP_CALL)
        passed |= taken;
    const uint32_t *starts = &walk->flow->starts[FORWARD][index];
    bool is_table = operation->kind == OP_BRANCH_BY_TABLE;
    if (is_table || (taken & passed && starts[1] - starts[0] > 1))
        fork_path(walk, path, is_table || on & ON_THREAD);
    const uint32_t *nexts = &walk->flow->neighbours[FORWARD][starts[0]];
    /* A branch to the next instruction goes there either way. */
    if (operation->kind == OP_BRANCH && starts[1] > starts[0] && nexts[0] == index + 1)
        passed |= taken;
    for (uint32_t edge = starts[0]; edge < starts[1]; edge++) {
        uint32_t next = walk->flow->neighbours[FORWARD][edge];
        if (is_table)
            go_to(walk, path, index, next, registers->active, 0);
        else if (next == index + 1)
            go_to(walk, path, index, next, passed, taken);
        else
            go_to(walk, path, index, next, taken, passed);
    }
}

static void lose_range(Registers *registers, SlotRange range, const Value *lost)
{
    for (unsigned slot = range.first; slot < range.first + range.count; slot++)
        if (slot != 1) /* the stack pointer comes back as it was */
            registers->slots[slot] = lost;
}

static void call(Walk *walk, Registers *registers, uint32_t index)
{
    enum { FIRST_RESULT = 4, RESULT_REGISTERS = 32 };
    const Value *lost = value_lost(walk->machine, ON_INSTRUCTION, index);
    int callee = flow_callee(walk->flow, index);
    if (callee == NO_INSTRUCTION) {
        if (has_modifier(walk->machine->operations[index].text, ".ABS"))
            lose_range(registers, (SlotRange){FIRST_RESULT, RESULT_REGISTERS}, lost);
        return;
    }
    uint32_t first = (uint32_t)callee, end = flow_function_end(walk->flow, first);
    for (uint32_t i = first; i < end; i++) {
        const Operation *operation = &walk->machine->operations[i];
        for (unsigned k = 0; k < operation->write_count; k++)
            lose_range(registers, operation->writes[k], lost);
        /* It may call any of the functions that follow the kernel. */
        if (operation->kind == OP_CALL && end != walk->flow->count) {
            i = flow_function_end(walk->flow, 0) - 1;
            end = walk->flow->count;
        }
    }
}

static bool is_join(const Flow *flow, uint32_t index)
{
    return flow->starts[BACKWARD][index + 1] - flow->starts[BACKWARD][index] > 1;
}

/* As far as the next branch or join. */
static void run_straight(Walk *walk, Path *path)
{
    for (uint32_t index = path->index; walk->steps_left; index++, walk->steps_left--) {
        const Operation *operation = &walk->machine->operations[index];
        const uint32_t *starts = &walk->flow->starts[FORWARD][index];
        if (operation->address_count)
            walk->visit(walk->machine, &path->registers, index, walk->data);
        if (operation->kind == OP_CALL)
            call(walk, &path->registers, index);
        if (operation_jumps(operation)) {
            walk->steps_left--;
            branch(walk, path, index);
            return;
        }
        execute(walk->machine, &path->registers, index);
        if (starts[0] == starts[1])
            return;
        if (is_join(walk->flow, index + 1)) {
            wait_at(walk, path, index + 1, path->registers.active);
            return;
        }
    }
}

/* The earliest path in a loop, or in the kernel for NULL, that is not at the loop's header. */
static Path *earliest_in(const Walk *walk, const CodeLoop *loop)
{
    Path *earliest = NULL;
    FOR_EACH(Path, path, walk->waiting) {
        if (loop && (path->index == loop->header || !loop_contains(walk->loops, loop, path->index)))
            continue;
        if (!earliest || walk->loops->ranks[path->index] > walk->loops->ranks[earliest->index])
            earliest = path;
    }
    return earliest;
}

static Path *take_path_at(Walk *walk, uint32_t index)
{
    FOR_EACH(Path, path, walk->waiting)
        if (path->index == index)
            return g_ptr_array_steal_index_fast(walk->waiting, path_index);
    return NULL;
}

static void run_loop(Walk *walk, const CodeLoop *loop);

static void run_body(Walk *walk, const CodeLoop *loop)
{
    for (const Path *next; walk->steps_left && (next = earliest_in(walk, loop));) {
        const CodeLoop *inner = loop_at(walk->loops, next->index);
        if (inner && inner->header == next->index) {
            run_loop(walk, inner);
            continue;
        }
        g_autofree Path *path = take_path_at(walk, next->index);
        run_straight(walk, path);
    }
}

static void run_loop(Walk *walk, const CodeLoop *loop)
{
    enum { DEEPEST_TO_REPEAT = 3 };
    const CodeLoop *outer_ending = walk->ending;
    const Registers *outer_before = walk->before_ending;
    unsigned turns = loop->depth <= DEEPEST_TO_REPEAT ? walk->short_turns : 1;
    if (loop->depth == walk->long_depth)
        turns = walk->long_turns;
    for (unsigned turn = 0; turn <= turns; turn++) {
        g_autofree Path *path = take_path_at(walk, loop->header);
        if (!path || turn == turns)
            break;
        g_autofree Registers *before =
            memcpy(g_new(Registers, 1), &path->registers, sizeof *before);
        walk->ending = turn + 1 == turns ? loop : NULL;
        walk->before_ending = before;
        run_straight(walk, path);
        run_body(walk, loop);
    }
    walk->ending = outer_ending;
    walk->before_ending = outer_before;
}

bool paths_follow(Machine *machine, const Flow *flow, const Loops *loops, AddressVisitor visit,
                  void *data)
{
    enum { STEPS_PER_INSTRUCTION = 64 };
    unsigned deepest = 1;
    FOR_EACH(const CodeLoop, loop, loops->all)
        deepest = MAX(deepest, loop->depth);
    const Effort *effort = efforts;
    while (flow->count > effort->longest_kernel)
        effort++;
    unsigned trials = MAX(effort->trials, 2 * deepest);
    for (unsigned number = 0; number < trials; number++) {
        g_autoptr(GPtrArray) waiting = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GPtrArray) forks = g_ptr_array_new_with_free_func(g_free);
        unsigned round = number / deepest;
        Walk walk = {.machine = machine,
                     .flow = flow,
                     .loops = loops,
                     .visit = visit,
                     .data = data,
                     .waiting = waiting,
                     .forks = forks,
                     .long_depth = 1 + number % deepest,
                     .long_turns = effort->long_turns[round % G_N_ELEMENTS(effort->long_turns)],
                     .short_turns = 1 + round % effort->short_turns,
                     .steps_left = (uint64_t)STEPS_PER_INSTRUCTION * flow->count};
        machine->pool.used = 0;
        Path start = {0};
        registers_init(machine, &start.registers, trial_begin(&machine->trial, number));
        wait_at(&walk, &start, 0, start.registers.active);
        run_body(&walk, NULL);
        if (!walk.steps_left)
            return false;
    }
    return true;
}
