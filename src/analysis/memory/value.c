#include "analysis/memory/value.h"

#include "base/digest.h"

enum { VALUES_IN_CHUNK = 512 };

void dependence_add(Dependence *dependence, const Dependence *other)
{
    bool is_worse = other->on & IS_LOST && !(dependence->on & IS_LOST);
    if (is_worse || !(dependence->on & (ON_DATA | ON_INSTRUCTION)))
        dependence->culprit = other->culprit;
    dependence->on |= other->on;
    dependence->parameters |= other->parameters;
    dependence->strides |= other->strides;
}

Value *value_new(ValuePool *pool)
{
    if (!pool->chunks)
        pool->chunks = g_ptr_array_new_with_free_func(g_free);
    size_t chunk = pool->used / VALUES_IN_CHUNK;
    if (chunk == pool->chunks->len)
        g_ptr_array_add(pool->chunks, g_new(Value, VALUES_IN_CHUNK));
    Value *values = pool->chunks->pdata[chunk];
    Value *value = &values[pool->used++ % VALUES_IN_CHUNK];
    value->condition = NULL;
    return value;
}

void value_pool_clear(ValuePool *pool)
{
    g_clear_pointer(&pool->chunks, g_ptr_array_unref);
}

Value value_of_number(uint32_t number, Dependence depends)
{
    Value value = {.depends = depends, .is_same = !(depends.on & IS_LOST)};
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        value.lanes[lane] = number;
    value.may_be[false] = depends.on & MADE_UP || !number ? ALL_LANES : 0;
    value.may_be[true] = depends.on & MADE_UP || number ? ALL_LANES : 0;
    return value;
}

void value_finish(Value *value)
{
    uint32_t differences = 0, truths = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        differences |= value->lanes[lane] ^ value->lanes[0];
        truths |= (uint32_t)(value->lanes[lane] != 0) << lane;
    }
    value->condition = NULL;
    bool is_made_up = value->depends.on & MADE_UP;
    value->is_same = !differences && !(value->depends.on & IS_LOST);
    value->may_be[false] = is_made_up ? ALL_LANES : ~truths;
    value->may_be[true] = is_made_up ? ALL_LANES : truths;
    /* As threadIdx.x / 32 is. */
    if (value->is_same && !is_made_up)
        value->depends.on &= ~ON_THREAD;
}

uint32_t random_word(uint32_t seed, uint32_t more)
{
    return (uint32_t)(hash_combine(hash_combine(seed, more), 0) >> 16);
}
