#include "listing/origins.h"

#include "listing/pairing.h"

#include <string.h>

/* How far a wait loop's try may lie from its branch, and from its label. */
enum { RETRY_REACH = 32 };

typedef struct {
    uint32_t ptx_line;
    FrameId frame;
} Origin;

/* ptxas names a statement by its last line. */
static Origin origin_at(const Ptx *ptx, uint32_t line)
{
    uint32_t statement = line;
    while (ptx_line(ptx, line + 1)->statement == statement &&
           !strchr(ptx_line(ptx, line)->text, ';'))
        line++;
    return (Origin){.ptx_line = line, .frame = ptx_line(ptx, line)->frame};
}

static FrameId shared_frame(const Sources *sources, FrameId a, FrameId b)
{
    while (a != b) {
        FrameId *inner = a > b ? &a : &b;
        *inner = sources_frame(sources, *inner)->caller;
    }
    return a;
}

/* What is true of the instruction, whichever of the kernel's makers made it. */
static Origin shared_origin(const Kernel *kernel, const Sources *sources, const Makers *makers)
{
    Origin shared = {0};
    if (makers->quality == LINES_FENCE || makers->quality == LINES_COMMON)
        return shared;
    const Ptx *ptx = kernel->module->ptx;
    g_autoptr(GArray) lines = kernel_ptx_lines(kernel);
    bool is_first = true;
    FOR_EACH_VALUE(const uint32_t, line, lines) {
        if (!makers_count(makers, ptx, *line))
            continue;
        Origin origin = origin_at(ptx, *line);
        if (!is_first)
            origin = (Origin){.frame = shared_frame(sources, shared.frame, origin.frame)};
        shared = origin;
        is_first = false;
    }
    return shared;
}

static bool has_sound_line(const Kernel *kernel, const Instruction *instruction,
                           const Makers *makers)
{
    if (makers->quality == LINES_MISSING || makers->quality == LINES_ORDERED)
        return false;
    return !instruction->ptx_line ||
           makers_include(makers, kernel->module->ptx, instruction->ptx_line);
}

/* The same try in the loop to which the next branch leads, or NULL. */
static const Instruction *find_retry(const Kernel *kernel, uint32_t index)
{
    int loop = NO_INSTRUCTION;
    for (uint32_t i = index + 1; loop < 0 && i < MIN(index + RETRY_REACH, kernel->length); i++)
        if (strstr(kernel_instruction(kernel, i)->text, "BRA `("))
            loop = kernel_find_target(kernel, kernel_instruction(kernel, i)->text);
    if (loop <= (int)index)
        return NULL;
    for (uint32_t i = (uint32_t)loop; i < MIN((uint32_t)loop + RETRY_REACH, kernel->length); i++) {
        const Instruction *retry = kernel_instruction(kernel, i);
        if (g_str_equal(retry->text, kernel_instruction(kernel, index)->text))
            return retry;
        if (strstr(retry->text, "BRA"))
            break;
    }
    return NULL;
}

typedef struct {
    const Kernel *kernel;
    const Sources *sources;
    uint32_t *paired;   /* from pair_in_order, once needed */
    GHashTable *shared; /* Makers -> Origin */
} Corrector;

static Origin find_origin(Corrector *corrector, uint32_t index, const Makers *makers)
{
    const Kernel *kernel = corrector->kernel;
    const Instruction *own = kernel_instruction(kernel, index);
    bool is_sound = has_sound_line(kernel, own, makers);
    bool may_be_first_try = makers->quality == LINES_RETRIED && !(is_sound && own->ptx_line);
    const Instruction *retry = may_be_first_try ? find_retry(kernel, index) : NULL;
    if (retry && has_sound_line(kernel, retry, makers))
        return (Origin){.ptx_line = retry->ptx_line, .frame = retry->frame};
    if (is_sound)
        return (Origin){.ptx_line = own->ptx_line, .frame = own->frame};

    if (makers->quality == LINES_ORDERED) {
        if (!corrector->paired)
            corrector->paired = pair_in_order(kernel, makers);
        if (corrector->paired[index])
            return origin_at(kernel->module->ptx, corrector->paired[index]);
    }
    Origin *shared = g_hash_table_lookup(corrector->shared, makers);
    if (!shared) {
        shared = g_new(Origin, 1);
        *shared = shared_origin(kernel, corrector->sources, makers);
        g_hash_table_insert(corrector->shared, (void *)makers, shared);
    }
    return *shared;
}

void origins_correct(Kernel *kernel, const Sources *sources)
{
    g_autoptr(GHashTable) shared = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Corrector corrector = {.kernel = kernel, .sources = sources, .shared = shared};
    for (uint32_t i = 0; i < kernel->length; i++) {
        Instruction *instruction = &g_array_index(kernel->instructions, Instruction, i);
        bool has_place = instruction->ptx_line || instruction->frame;
        const Makers *makers = has_place ? makers_of(instruction->text) : NULL;
        if (!makers)
            continue;
        Origin origin = find_origin(&corrector, i, makers);
        instruction->ptx_line = origin.ptx_line;
        instruction->frame = origin.frame;
    }
    g_free(corrector.paired);
}
