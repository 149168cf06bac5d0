#include "analysis/memory/execute.h"

#include "analysis/memory/arithmetic.h"

#include <string.h>

static const Value *keep(Machine *machine, Value value)
{
    Value *kept = value_new(&machine->pool);
    *kept = value;
    kept->condition = NULL;
    return kept;
}

const Value *value_lost(Machine *machine, unsigned on, uint32_t culprit)
{
    Value *value = value_new(&machine->pool);
    value->depends = (Dependence){.on = on | IS_LOST | ON_THREAD, .culprit = culprit};
    value->may_be[false] = value->may_be[true] = ALL_LANES;
    value->is_same = false;
    memset(value->lanes, 0, sizeof value->lanes);
    return value;
}

void registers_init(Machine *machine, Registers *registers, uint32_t active)
{
    const Value *unset = value_lost(machine, ON_INSTRUCTION, 0);
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
        registers->slots[slot] = unset;
    registers->slots[SLOT_ZERO] = keep(machine, value_of_number(0, (Dependence){0}));
    registers->slots[SLOT_TRUE] = keep(machine, value_of_number(1, (Dependence){0}));
    registers->active = active;
}

static bool is_lost(const Value *value)
{
    return value->depends.on & IS_LOST;
}

/* Under a guard, the other lanes keep what they had. */
static const Value *blend(Machine *machine, const Registers *registers, const Argument *guard,
                          const Value *before, const Value *after)
{
    const Value *condition = registers->slots[guard->slot];
    if (!(registers->active & lanes_where(registers, guard, false)))
        return after;
    if (!(registers->active & lanes_where(registers, guard, true)))
        return before;
    /* As in "@P0 MOV R2, a" and then "@!P0 MOV R2, b". */
    if (before->condition == condition && before->is_condition_inverted != guard->is_inverted)
        before = before->written;
    Value *mixed = value_new(&machine->pool);
    *mixed = *after;
    dependence_add(&mixed->depends, &before->depends);
    dependence_add(&mixed->depends, &condition->depends);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        if (!condition->lanes[lane] != guard->is_inverted)
            mixed->lanes[lane] = before->lanes[lane];
    value_finish(mixed);
    mixed->condition = condition;
    mixed->is_condition_inverted = guard->is_inverted;
    mixed->written = after;
    return mixed;
}

/* An instruction under the same guard as the one that wrote a register sees only what that wrote.
 */
static const Value *read_slot(const Registers *registers, const Argument *guard, unsigned slot)
{
    const Value *value = registers->slots[slot];
    bool has_same_guard = value->condition == registers->slots[guard->slot] &&
                          value->is_condition_inverted == guard->is_inverted;
    return has_same_guard ? value->written : value;
}

/* The results of one instruction, which are stored together: one may be its guard. */
typedef struct {
    unsigned count;
    uint16_t slots[4];
    const Value *values[4];
} Results;

static void add_result(Results *results, unsigned slot, const Value *value)
{
    if (slot == SLOT_ZERO || slot >= SLOT_TRUE || results->count == G_N_ELEMENTS(results->slots))
        return;
    results->slots[results->count] = (uint16_t)slot;
    results->values[results->count++] = value;
}

static void store(Machine *machine, Registers *registers, const Operation *operation,
                  Results *results)
{
    for (unsigned i = 0; i < results->count; i++)
        results->values[i] = blend(machine, registers, &operation->guard,
                                   registers->slots[results->slots[i]], results->values[i]);
    for (unsigned i = 0; i < results->count; i++)
        registers->slots[results->slots[i]] = results->values[i];
}

/* With `lost` NULL, each result is made up, and is the same in all lanes. */
static void store_unknown(Machine *machine, Registers *registers, uint32_t index, const Value *lost,
                          Dependence depends)
{
    const Operation *operation = &machine->operations[index];
    for (unsigned i = 0; i < operation->write_count; i++) {
        SlotRange range = operation->writes[i];
        for (unsigned slot = range.first; slot < range.first + range.count; slot++) {
            const Value *value = lost;
            if (!lost || slot_is_uniform(slot)) {
                uint32_t number = trial_number(&machine->trial, (uint32_t)machine->pool.used);
                if (slot >= FIRST_PREDICATE_SLOT)
                    number = random_word(machine->trial.number, index) % 2;
                value = keep(machine, value_of_number(number, depends));
            }
            registers->slots[slot] =
                blend(machine, registers, &operation->guard, registers->slots[slot], value);
        }
    }
}

static void execute_other(Machine *machine, Registers *registers, uint32_t index)
{
    const Operation *operation = &machine->operations[index];
    const Value *lost = NULL;
    bool varies = false;
    for (unsigned i = 0; i < operation->read_count && !lost; i++) {
        SlotRange range = operation->reads[i];
        for (unsigned slot = range.first; slot < range.first + range.count && !lost; slot++) {
            const Value *value = read_slot(registers, &operation->guard, slot);
            varies |= value->depends.on & ON_THREAD;
            /* Behind a guarded one there may be a value that is not lost. */
            if (is_lost(value))
                lost = value->condition
                           ? value_lost(machine, value->depends.on, value->depends.culprit)
                           : value;
        }
    }
    if (varies && !lost)
        lost = value_lost(machine, ON_INSTRUCTION, index);
    store_unknown(machine, registers, index, lost,
                  (Dependence){.on = ON_INSTRUCTION, .culprit = index});
}

static void execute_per_thread(Machine *machine, Registers *registers, uint32_t index, unsigned on)
{
    store_unknown(machine, registers, index, value_lost(machine, on, index),
                  (Dependence){.on = on, .culprit = index});
}

Value address_value(const Registers *registers, const Operation *operation, unsigned which)
{
    const Address *address = &operation->addresses[which];
    Value value = *read_slot(registers, &operation->guard, address->slot);
    const Value *uniform = read_slot(registers, &operation->guard, address->uniform_slot);
    dependence_add(&value.depends, &uniform->depends);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        value.lanes[lane] =
            value.lanes[lane] * address->scale + uniform->lanes[0] + address->offset;
    return value;
}

/* All lanes get the same from one address. */
static void execute_load(Machine *machine, Registers *registers, uint32_t index)
{
    const Operation *operation = &machine->operations[index];
    const Value *base = read_slot(registers, &operation->guard, operation->addresses[0].slot);
    if (operation->address_count && base->is_same)
        store_unknown(
            machine, registers, index, NULL,
            (Dependence){.on = ON_DATA | (base->depends.on & ON_THREAD), .culprit = index});
    else
        execute_per_thread(machine, registers, index, ON_DATA);
}

/* `part` is 1 for the upper register of a pair. `room` may be used for the result. */
static const Value *argument_value(Machine *machine, const Registers *registers, uint32_t index,
                                   const Argument *argument, unsigned part, Value *room)
{
    if (argument->kind == FROM_SLOT)
        return read_slot(registers, &machine->operations[index].guard,
                         argument->slot == SLOT_ZERO ? SLOT_ZERO : argument->slot + part);
    if (argument->kind == FROM_NUMBER) {
        uint32_t sign = (int32_t)argument->number < 0 ? UINT32_MAX : 0;
        *room = value_of_number(part ? sign : argument->number, (Dependence){0});
        return room;
    }
    const Value *offset = registers->slots[argument->slot];
    if (!offset->is_same || argument->kind != FROM_CONSTANT)
        return value_lost(machine, ON_DATA, index);
    uint32_t place = argument->number + offset->lanes[0] + part * REGISTER_BYTES;
    *room = trial_constant(&machine->trial, argument->bank, place, index);
    dependence_add(&room->depends, &offset->depends);
    return room;
}

static void execute_constant(Machine *machine, Registers *registers, uint32_t index)
{
    const Operation *operation = &machine->operations[index];
    Results results = {0};
    for (unsigned part = 0; operation->write_count && part < operation->writes[0].count; part++) {
        Value room;
        const Value *value =
            argument_value(machine, registers, index, &operation->arguments[0], part, &room);
        add_result(&results, operation->writes[0].first + part, keep(machine, *value));
    }
    store(machine, registers, operation, &results);
}

static void execute_special(Machine *machine, Registers *registers, uint32_t index)
{
    const Operation *operation = &machine->operations[index];
    Value value;
    if (!trial_special(&machine->trial, operation->text, &value)) {
        execute_per_thread(machine, registers, index, ON_INSTRUCTION);
        return;
    }
    Results results = {0};
    for (unsigned part = 0; operation->write_count && part < operation->writes[0].count; part++)
        add_result(&results, operation->writes[0].first + part, keep(machine, value));
    store(machine, registers, operation, &results);
}

/* R2UR, and a shuffle that gives every lane the value of one. */
static void execute_broadcast(Machine *machine, Registers *registers, uint32_t index)
{
    const Operation *operation = &machine->operations[index];
    const Argument *arguments = operation->arguments;
    unsigned lane = (unsigned)__builtin_ctz(registers->active);
    if (operation->kind == OP_SHUFFLE) {
        bool is_fixed = arguments[1].kind == FROM_NUMBER || arguments[1].slot == SLOT_ZERO;
        if (operation->modifiers || !is_fixed || arguments[2].number != WARP_SIZE - 1) {
            execute_per_thread(machine, registers, index, ON_INSTRUCTION);
            return;
        }
        lane = arguments[1].number % WARP_SIZE;
    }
    const Value *source = registers->slots[arguments[0].slot];
    Dependence depends = source->depends;
    depends.on &= ~(ON_THREAD | IS_LOST);
    uint32_t number = is_lost(source) ? trial_number(&machine->trial, index) : source->lanes[lane];
    Results results = {0};
    add_result(&results, operation->result, keep(machine, value_of_number(number, depends)));
    add_result(&results, operation->result_predicates[0],
               value_lost(machine, ON_INSTRUCTION, index));
    store(machine, registers, operation, &results);
}

static void execute_elect(Machine *machine, Registers *registers, uint32_t index)
{
    Value chosen = {.depends.on = ON_THREAD};
    chosen.lanes[__builtin_ctz(registers->active)] = 1;
    value_finish(&chosen);
    execute_per_thread(machine, registers, index, ON_INSTRUCTION);
    Results results = {0};
    add_result(&results, machine->operations[index].result_predicates[0], keep(machine, chosen));
    store(machine, registers, &machine->operations[index], &results);
}

typedef struct {
    const Value *words[MOST_ARGUMENTS], *highs[MOST_ARGUMENTS], *predicates[MOST_PREDICATES];
    Value rooms[2 * MOST_ARGUMENTS];
    Dependence depends;
    const Value *lost; /* any of them that is */
    bool is_same;
} Gathered;

static const Value *take_input(Gathered *inputs, const Value *value)
{
    dependence_add(&inputs->depends, &value->depends);
    inputs->is_same &= value->is_same;
    if (is_lost(value))
        inputs->lost = value;
    return value;
}

/* A parameter that meets the thread's index in anything but a sum is a stride. */
static void note_strides(const Operation *operation, Gathered *inputs)
{
    uint64_t factors = 0;
    bool varies = false;
    for (unsigned i = 0; i < operation->argument_count; i++) {
        const Dependence *depends = &inputs->words[i]->depends;
        if (argument_is_addend(operation, i))
            continue;
        varies |= depends->on & ON_THREAD;
        factors |= depends->on & ON_THREAD ? 0 : depends->parameters;
    }
    inputs->depends.strides |= varies ? factors : 0;
}

/* The predicates before `first_predicate` do not count towards the dependence. */
static void gather(Machine *machine, const Registers *registers, uint32_t index,
                   unsigned first_predicate, Gathered *inputs)
{
    const Operation *operation = &machine->operations[index];
    inputs->depends = (Dependence){0};
    inputs->lost = NULL;
    inputs->is_same = true;
    for (unsigned i = 0; i < operation->argument_count; i++) {
        const Argument *argument = &operation->arguments[i];
        Value *rooms = &inputs->rooms[2 * i];
        inputs->words[i] =
            take_input(inputs, argument_value(machine, registers, index, argument, 0, rooms));
        inputs->highs[i] = registers->slots[SLOT_ZERO];
        if (argument_is_pair(operation, i))
            inputs->highs[i] = take_input(
                inputs, argument_value(machine, registers, index, argument, 1, rooms + 1));
    }
    for (unsigned i = 0; i < operation->predicate_count; i++) {
        inputs->predicates[i] = registers->slots[operation->predicates[i].slot];
        if (i >= first_predicate)
            take_input(inputs, inputs->predicates[i]);
    }
    note_strides(operation, inputs);
}

static LaneInput lane_input(const Operation *operation, const Gathered *inputs, unsigned lane)
{
    LaneInput input = {0};
    for (unsigned i = 0; i < operation->argument_count; i++) {
        input.words[i] = inputs->words[i]->lanes[lane];
        input.highs[i] = inputs->highs[i]->lanes[lane];
    }
    for (unsigned i = 0; i < operation->predicate_count; i++)
        input.predicates[i] =
            (inputs->predicates[i]->lanes[lane] != 0) != operation->predicates[i].is_inverted;
    return input;
}

static void execute_arithmetic(Machine *machine, Registers *registers, uint32_t index)
{
    enum { LOW, HIGH, FIRST_PREDICATE, SECOND_PREDICATE, PART_COUNT };
    const Operation *operation = &machine->operations[index];
    Gathered inputs;
    gather(machine, registers, index, 0, &inputs);
    LaneResult lanes[WARP_SIZE];
    for (unsigned lane = 0; lane < WARP_SIZE && !inputs.lost; lane++) {
        if (lane && inputs.is_same) {
            lanes[lane] = lanes[0];
            continue;
        }
        LaneInput input = lane_input(operation, &inputs, lane);
        lanes[lane] = lane_compute(operation, &input);
    }
    bool is_pair = result_is_pair(operation) && operation->result != SLOT_ZERO;
    const unsigned slots[] = {operation->result, is_pair ? operation->result + 1 : SLOT_ZERO,
                              operation->result_predicates[0], operation->result_predicates[1]};
    Results results = {0};
    for (unsigned part = LOW; part < PART_COUNT; part++) {
        if (inputs.lost && inputs.lost->condition)
            inputs.lost = value_lost(machine, inputs.depends.on, inputs.depends.culprit);
        if (inputs.lost || slots[part] == SLOT_ZERO || slots[part] == SLOT_TRUE) {
            add_result(&results, slots[part], inputs.lost);
            continue;
        }
        Value *value = value_new(&machine->pool);
        value->depends = inputs.depends;
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            value->lanes[lane] = part < FIRST_PREDICATE
                                     ? (uint32_t)(lanes[lane].value >> 32 * part)
                                     : lanes[lane].predicates[part - FIRST_PREDICATE];
        value_finish(value);
        add_result(&results, slots[part], value);
    }
    store(machine, registers, operation, &results);
}

/* `lane == 0 && i < n` is false in 31 lanes, whatever n is. */
static const Value *combine_predicates(Machine *machine, unsigned table,
                                       const Value *const inputs[3])
{
    Value *value = value_new(&machine->pool);
    value->depends = (Dependence){0};
    for (unsigned i = 0; i < 3; i++)
        dependence_add(&value->depends, &inputs[i]->depends);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        value->lanes[lane] = table >> (!!inputs[0]->lanes[lane] << 2 |
                                       !!inputs[1]->lanes[lane] << 1 | !!inputs[2]->lanes[lane]) &
                             1;
    value_finish(value);
    value->may_be[false] = value->may_be[true] = 0;
    for (unsigned row = 0; row < 8; row++)
        value->may_be[table >> row & 1] |= inputs[0]->may_be[row >> 2 & 1] &
                                           inputs[1]->may_be[row >> 1 & 1] &
                                           inputs[2]->may_be[row & 1];
    return value;
}

/* A truth table's columns: its first, second and third input. */
enum { COLUMN_A = 0xf0, COLUMN_B = 0xcc, COLUMN_C = 0xaa };

static unsigned column(unsigned plain, const Argument *predicate)
{
    return predicate->is_inverted ? ~plain & 0xff : plain;
}

static void execute_compare(Machine *machine, Registers *registers, uint32_t index)
{
    const Operation *operation = &machine->operations[index];
    Gathered inputs;
    gather(machine, registers, index, 1, &inputs);
    Value comparison = {.depends = inputs.depends};
    for (unsigned lane = 0; lane < WARP_SIZE && !inputs.lost; lane++) {
        if (lane && inputs.is_same) {
            comparison.lanes[lane] = comparison.lanes[0];
            continue;
        }
        LaneInput input = lane_input(operation, &inputs, lane);
        comparison.lanes[lane] = lane_compare(operation, &input);
    }
    value_finish(&comparison);
    Argument joined =
        operation->predicate_count ? operation->predicates[0] : (Argument){.slot = SLOT_TRUE};
    const Value *parts[] = {&comparison, registers->slots[joined.slot],
                            registers->slots[SLOT_TRUE]};
    Results results = {0};
    for (unsigned i = 0; i < 2 && operation->result_predicates[i] != SLOT_TRUE; i++) {
        unsigned own = i ? ~COLUMN_A : COLUMN_A, other = column(COLUMN_B, &joined);
        unsigned table = own & other;
        if (operation->modifiers & (MOD_OR | MOD_XOR))
            table = operation->modifiers & MOD_OR ? own | other : own ^ other;
        add_result(&results, operation->result_predicates[i],
                   combine_predicates(machine, table, parts));
    }
    if (operation->result_predicates[0] == SLOT_TRUE)
        execute_other(machine, registers, index);
    store(machine, registers, operation, &results);
}

static void execute_predicate_logic(Machine *machine, Registers *registers, uint32_t index)
{
    const Operation *operation = &machine->operations[index];
    const Argument *predicates = operation->predicates;
    if (operation->predicate_count != 3 || operation->result_predicates[1] != SLOT_TRUE) {
        execute_other(machine, registers, index);
        return;
    }
    const Value *parts[3];
    for (unsigned i = 0; i < 3; i++)
        parts[i] = registers->slots[predicates[i].slot];
    unsigned table =
        apply_truth_table(operation->arguments[0].number, column(COLUMN_A, &predicates[0]),
                          column(COLUMN_B, &predicates[1]), column(COLUMN_C, &predicates[2]));
    Results results = {0};
    add_result(&results, operation->result_predicates[0],
               combine_predicates(machine, table, parts));
    store(machine, registers, operation, &results);
}

void execute(Machine *machine, Registers *registers, uint32_t index)
{
    if (!machine->operations[index].write_count)
        return;
    switch (machine->operations[index].kind) {
    case OP_OTHER:
        execute_other(machine, registers, index);
        break;
    case OP_PER_THREAD:
        execute_per_thread(machine, registers, index,
                           machine->operations[index].address_count ? ON_DATA : ON_INSTRUCTION);
        break;
    case OP_LOAD:
        execute_load(machine, registers, index);
        break;
    case OP_SPECIAL:
        execute_special(machine, registers, index);
        break;
    case OP_CONSTANT:
        execute_constant(machine, registers, index);
        break;
    case OP_SHUFFLE:
    case OP_TO_UNIFORM:
        execute_broadcast(machine, registers, index);
        break;
    case OP_ELECT:
        execute_elect(machine, registers, index);
        break;
    case OP_COMPARE:
        execute_compare(machine, registers, index);
        break;
    case OP_PREDICATE_LOGIC:
        execute_predicate_logic(machine, registers, index);
        break;
    default:
        execute_arithmetic(machine, registers, index);
    }
}
