#include "analysis/memory/trial.h"

#include "analysis/attributes.h"
#include "analysis/occupancy.h"
#include "analysis/parameters.h"
#include "base/words.h"

#include <string.h>

enum { POINTER_ALIGNMENT = 256, PARAMETER_SEED = 1 << 24, INDEX_SEED = 2 << 24 };

BlockShape block_shape_of(const Kernel *kernel, Launch launch)
{
    launch = launch_complete(launch, kernel->launch);
    BlockShape shape = {
        .size = launch.block_size, .width = launch.block_width, .height = launch.block_height};
    for (uint32_t i = 0; i < kernel->length; i++) {
        const char *index = strstr(kernel_instruction(kernel, i)->text, "SR_TID.");
        shape.reads_y |= index && index[strlen("SR_TID.")] != 'X';
        shape.reads_z |= index && index[strlen("SR_TID.")] == 'Z';
    }
    CubinAttribute required = {0};
    if (!shape.size && kernel_next_attribute(kernel, ATTRIBUTE_REQUIRED_THREADS, &required)) {
        shape.width = attribute_word(&required, 0);
        shape.height = attribute_word(&required, 1);
    }
    if (!shape.size) {
        shape.size = MIN(kernel_launch_bound(kernel), LARGEST_BLOCK);
        shape.is_bound = shape.size > 0;
    }
    if (!shape.width && !shape.reads_y) {
        shape.width = shape.size;
        shape.height = 1;
    }
    if (!shape.height || shape.width * shape.height > shape.size)
        shape.width = 0;
    return shape;
}

char *block_shape_describe(const BlockShape *shape)
{
    GString *text = g_string_new("");
    unsigned depth = shape->width ? shape->size / shape->width / shape->height : 0;
    if (shape->width && shape->size == shape->width)
        g_string_printf(text, "blocks of %u threads", shape->size);
    else if (depth > 1)
        g_string_printf(text, "blocks of %ux%ux%u", shape->width, shape->height, depth);
    else if (shape->width)
        g_string_printf(text, "blocks of %ux%u", shape->width, shape->height);
    else if (shape->reads_y)
        g_string_append(text, "blocks of any shape");
    else
        g_string_append(text, "blocks whose width is a multiple of 32");
    if (shape->is_bound && shape->width)
        g_string_append(text, " (launch bounds)");
    g_string_append(text, ", and pointers aligned to 256 bytes");
    return g_string_free(text, FALSE);
}

void trial_init(Trial *trial, const Kernel *kernel, Launch launch)
{
    *trial = (Trial){.kernel = kernel,
                     .shape = block_shape_of(kernel, launch),
                     .pointers = parameters_find_pointers(kernel)};
}

void trial_clear(Trial *trial)
{
    g_hash_table_unref(trial->pointers);
}

static void choose_dimensions(Trial *trial)
{
    static const unsigned sizes[] = {256, 1024, 128, 64, 512, 32, 96};
    static const unsigned widths[] = {32, 16, 8, 64, 1, 1024, 4, 2};
    const BlockShape *shape = &trial->shape;
    unsigned size = shape->size ? shape->size : sizes[trial->number % G_N_ELEMENTS(sizes)];
    unsigned width = shape->width, height = shape->height;
    if (!width) {
        width = shape->reads_y ? widths[trial->number % G_N_ELEMENTS(widths)] : size;
        width = size % width ? size : width;
        height = size / width;
        if (shape->reads_z && trial->number % 3 == 1 && height % 2 == 0)
            height = 2;
    }
    trial->dimensions[0] = width;
    trial->dimensions[1] = height;
    trial->dimensions[2] = size / width / height;
}

uint32_t trial_begin(Trial *trial, unsigned number)
{
    trial->number = number;
    choose_dimensions(trial);
    unsigned size = trial->dimensions[0] * trial->dimensions[1] * trial->dimensions[2];
    unsigned warps = (size + WARP_SIZE - 1) / WARP_SIZE;
    /* The first warp often has work of its own, so it gets every third trial. */
    if (number % 3 == 0)
        trial->warp = 0;
    else if (number % 12 == 11)
        trial->warp = warps - 1;
    else
        trial->warp = (number - number / 3) % warps;
    unsigned count = size - trial->warp * WARP_SIZE;
    return count >= WARP_SIZE ? ALL_LANES : (1U << count) - 1;
}

uint32_t trial_number(const Trial *trial, uint32_t identity)
{
    enum { ONE, ROUND, ODD, EVEN, SMALL, MIXED, STYLE_COUNT };
    uint32_t random = random_word(trial->number, identity);
    unsigned style = (trial->number + trial->number / STYLE_COUNT) % STYLE_COUNT;
    if (style == MIXED || trial->number >= STYLE_COUNT + 2)
        style = (random >> 20) % MIXED;
    switch (style) {
    case ONE:
        return 1;
    case ROUND:
        return 1024 * (1 + random % 4);
    case ODD:
        return 33 + 2 * (random % 1000);
    case EVEN:
        return 34 + 2 * (random % 1000);
    default:
        return random % 16;
    }
}

static Value pointer_word(const Trial *trial, uint32_t offset)
{
    enum { HIGH_WORD = 0x7f00, PLACES = 1 << 20 };
    uint32_t low = random_word(trial->number, offset) % PLACES * POINTER_ALIGNMENT;
    return value_of_number(offset % 8 ? HIGH_WORD : low, (Dependence){.on = ON_POINTER});
}

static Value parameter_word(const Trial *trial, uint32_t offset, unsigned ordinal, unsigned within)
{
    if (g_hash_table_contains(trial->pointers, parameter_key(ordinal, within / 8 * 8)))
        return pointer_word(trial, offset);
    Dependence depends = {.on = ON_PARAMETER, .parameters = (uint64_t)1 << MIN(ordinal, 63)};
    /* The upper half of a size is zero. */
    bool is_upper = within == 4 && trial->number % 4 != 3;
    return value_of_number(is_upper ? 0 : trial_number(trial, PARAMETER_SEED + offset), depends);
}

Value trial_constant(const Trial *trial, unsigned bank, uint32_t offset, uint32_t instruction)
{
    enum { BANK_OF_ADDRESSES = 4, DIMENSIONS = 3 };
    if (bank == BANK_OF_ADDRESSES)
        return pointer_word(trial, offset);
    if (bank != 0)
        return value_of_number(trial_number(trial, bank << 16 | offset),
                               (Dependence){.on = ON_DATA, .culprit = instruction});
    unsigned ordinal, within;
    if (kernel_parameter_at(trial->kernel, offset, &ordinal, &within))
        return parameter_word(trial, offset, ordinal, within);
    int which = driver_constant_at(trial->kernel, offset);
    if (which >= 0 && which < DIMENSIONS)
        return value_of_number(trial->dimensions[which],
                               (Dependence){.on = trial->shape.width ? 0 : ON_SHAPE});
    if (which >= 0 && which < 2 * DIMENSIONS)
        return value_of_number(trial_number(trial, offset), (Dependence){.on = ON_BLOCK_INDEX});
    return value_of_number(trial_number(trial, offset),
                           (Dependence){.on = ON_INSTRUCTION, .culprit = instruction});
}

static bool lane_special(const Trial *trial, const char *name, unsigned lane, uint32_t *word)
{
    unsigned thread = trial->warp * WARP_SIZE + lane;
    const unsigned *dimensions = trial->dimensions;
    const struct {
        const char *name;
        uint32_t word;
    } specials[] = {
        {"TID.X", thread % dimensions[0]},
        {"TID.Y", thread / dimensions[0] % dimensions[1]},
        {"TID.Z", thread / dimensions[0] / dimensions[1]},
        {"LANEID", lane},
        {"EQMASK", 1U << lane},
        {"LTMASK", (1U << lane) - 1},
        {"LEMASK", (2U << lane) - 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(specials); i++) {
        *word = specials[i].word;
        if (g_str_equal(name, specials[i].name))
            return true;
    }
    return false;
}

bool trial_special(const Trial *trial, const char *text, Value *value)
{
    const char *name = strstr(text, "SR_") ? strstr(text, "SR_") + strlen("SR_") : "Z";
    if (word_in(name, WORDS("Z", "CgaCtaId"))) {
        *value = value_of_number(0, (Dependence){0});
        return true;
    }
    if (after_prefix(name, "CTAID.")) {
        uint32_t index = trial_number(trial, INDEX_SEED + (uint8_t)name[strlen("CTAID.")]);
        /* Most trials take an early block, which passes the tests of bounds. */
        if (trial->number % 3 != 2)
            index = trial->number ? random_word(trial->number, index) % 4 : 0;
        *value = value_of_number(index, (Dependence){.on = ON_BLOCK_INDEX});
        return true;
    }
    bool needs_shape = trial->shape.reads_y && !trial->shape.width && after_prefix(name, "TID");
    *value = (Value){.depends.on = ON_THREAD | (needs_shape ? ON_SHAPE : 0)};
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        if (!lane_special(trial, name, lane, &value->lanes[lane]))
            return false;
    value_finish(value);
    return true;
}
