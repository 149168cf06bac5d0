/* ptxas moves, copies and joins blocks, so order holds only along straight code. Both the SASS and
 * the PTX are cut into runs at labels, branches and fences, and runs are paired. */
#include "listing/pairing.h"

#include "base/words.h"

#include <stdlib.h>
#include <string.h>

/* Of PTX that has makers, or of SASS that has instructions to pair. */
typedef struct Run {
    uint32_t first, end;
    GArray *members;   /* uint32_t: the line of each maker, or the index of each instruction */
    bool is_taken;     /* for PTX */
    struct Run *guess; /* for SASS */
} Run;

typedef struct {
    const Kernel *kernel;
    const Ptx *ptx;
    const Makers *makers;
    GPtrArray *ptx_runs;
    uint32_t *paired;
} Pairing;

static const Makers ptx_branches = {.ptx = WORDS("bra", "brx", "call", "ret", "exit")};
static const Makers ptx_anything = {.ptx = WORDS(NULL), .quality = LINES_COMMON};

static void run_free(void *run)
{
    g_array_unref(((Run *)run)->members);
    g_free(run);
}

/* Adds it unless it has no members. */
static void add_run(const Pairing *pairing, GPtrArray *runs, uint32_t first, uint32_t end)
{
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = first; i < end; i++) {
        unsigned count =
            runs == pairing->ptx_runs
                ? makers_count(pairing->makers, pairing->ptx, i)
                : makers_of(kernel_instruction(pairing->kernel, i)->text) == pairing->makers;
        while (count--)
            g_array_append_val(members, i);
    }
    if (!members->len)
        return;
    Run *run = g_new(Run, 1);
    *run = (Run){.first = first, .end = end, .members = g_steal_pointer(&members)};
    g_ptr_array_add(runs, run);
}

/* The PTX line of an instruction that is a fence, if nothing else is on that line; else 0. */
static uint32_t fence_line(const Pairing *pairing, uint32_t index)
{
    if (index >= pairing->kernel->length)
        return 0;
    const Instruction *instruction = kernel_instruction(pairing->kernel, index);
    const Makers *makers = makers_of(instruction->text);
    if (!makers || makers->quality != LINES_FENCE)
        return 0;
    uint32_t line = ptx_line(pairing->ptx, instruction->ptx_line)->statement;
    bool is_alone = makers_count(&ptx_anything, pairing->ptx, line) == 1;
    return is_alone && makers_count(makers, pairing->ptx, line) ? line : 0;
}

static void find_ptx_runs(Pairing *pairing)
{
    const Kernel *kernel = pairing->kernel;
    g_autoptr(GHashTable) fences = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < kernel->length; i++)
        g_hash_table_add(fences, GUINT_TO_POINTER(fence_line(pairing, i)));
    FOR_EACH(const PtxFunction, function, kernel->ptx_functions) {
        uint32_t first = function->first;
        for (uint32_t line = first + 1; line <= function->last + 1; line++) {
            if (line > function->last || ptx_line(pairing->ptx, line)->kind == PTX_LABEL ||
                g_hash_table_contains(fences, GUINT_TO_POINTER(line)) ||
                makers_count(&ptx_branches, pairing->ptx, line - 1)) {
                add_run(pairing, pairing->ptx_runs, first, line);
                first = line;
            }
        }
    }
}

static bool is_branch(const Instruction *instruction)
{
    return opcode_in(instruction->text, "BRA BRX BRXU JMP JMX CALL RET EXIT");
}

static bool has_label(const Kernel *kernel, uint32_t index)
{
    for (unsigned i = 0; i < kernel->labels->len; i++)
        if (g_array_index(kernel->labels, Label, i).instruction == index)
            return true;
    return false;
}

static GPtrArray *find_sass_runs(const Pairing *pairing)
{
    const Kernel *kernel = pairing->kernel;
    GPtrArray *runs = g_ptr_array_new_with_free_func(run_free);
    uint32_t first = 0;
    for (uint32_t i = 1; i <= kernel->length; i++) {
        if (i == kernel->length || has_label(kernel, i) || fence_line(pairing, i) ||
            is_branch(kernel_instruction(kernel, i - 1))) {
            add_run(pairing, runs, first, i);
            first = i;
        }
    }
    return runs;
}

static Run *run_at(const Pairing *pairing, uint32_t line)
{
    FOR_EACH(Run, run, pairing->ptx_runs)
        if (line >= run->first && line < run->end)
            return run;
    return NULL;
}

/* HGMMA.64x8x16 comes from an m64n8k16. */
static bool has_same_shape(const char *sass, const char *ptx)
{
    const char *shape = strstr(sass, ".64x");
    if (!shape)
        return true;
    g_autofree char *name = g_strdup_printf("m64n%luk", strtoul(shape + strlen(".64x"), NULL, 10));
    return strstr(ptx, name) != NULL;
}

/* Whether a run of SASS has the very instructions of one run of PTX, or of two in a row. */
static bool fits(const Pairing *pairing, const Run *run, const Run *head, const Run *tail)
{
    if (run->members->len != head->members->len + (tail ? tail->members->len : 0))
        return false;
    for (unsigned i = 0; i < run->members->len; i++) {
        uint32_t line = i < head->members->len
                            ? g_array_index(head->members, uint32_t, i)
                            : g_array_index(tail->members, uint32_t, i - head->members->len);
        uint32_t index = g_array_index(run->members, uint32_t, i);
        if (!has_same_shape(kernel_instruction(pairing->kernel, index)->text,
                            ptx_line(pairing->ptx, line)->text))
            return false;
    }
    return true;
}

/* Pairs a run of PTX with the members from `offset` on. */
static void take(Pairing *pairing, const Run *run, unsigned offset, Run *ptx)
{
    ptx->is_taken = true;
    for (unsigned i = 0; i < ptx->members->len; i++)
        pairing->paired[g_array_index(run->members, uint32_t, offset + i)] =
            g_array_index(ptx->members, uint32_t, i);
}

/* What follows a fence in the SASS follows it in the PTX, and likewise what leads up to one. */
static bool pair_by_fences(Pairing *pairing, const Run *run)
{
    const Kernel *kernel = pairing->kernel;
    Run *head = run_at(pairing, fence_line(pairing, run->first));
    bool runs_on = !is_branch(kernel_instruction(kernel, run->end - 1));
    uint32_t closing = runs_on ? fence_line(pairing, run->end) : 0;
    bool follows_on = closing && !has_label(kernel, run->end) &&
                      !makers_count(&ptx_branches, pairing->ptx, closing - 1);
    Run *tail = follows_on ? run_at(pairing, closing - 1) : NULL;
    if (head && fits(pairing, run, head, NULL)) {
        take(pairing, run, 0, head);
    } else if (tail && fits(pairing, run, tail, NULL)) {
        take(pairing, run, 0, tail);
    } else if (head && tail && head != tail && fits(pairing, run, head, tail)) {
        take(pairing, run, 0, head);
        take(pairing, run, head->members->len, tail);
    } else {
        return false;
    }
    return true;
}

/* The one free run of PTX that fits, of those that the run's other instructions come from. */
static Run *guess_by_neighbours(const Pairing *pairing, const Run *run)
{
    Run *found = NULL;
    for (uint32_t i = MAX(run->first, 1); i < run->end; i++) {
        uint32_t line = kernel_instruction(pairing->kernel, i)->ptx_line;
        Run *named = run_at(pairing, line);
        bool is_inherited = line == kernel_instruction(pairing->kernel, i - 1)->ptx_line;
        if (is_inherited || !named || named->is_taken || !fits(pairing, run, named, NULL))
            continue;
        if (found && found != named)
            return NULL;
        found = named;
    }
    return found;
}

/* Neighbours may have been moved here from afar, so they count only if every run then has a
 * partner of its own. A last run on either side needs none. */
static void pair_by_neighbours(Pairing *pairing, const GPtrArray *runs)
{
    g_autoptr(GPtrArray) free_runs = g_ptr_array_new();
    for (unsigned i = 0; i < pairing->ptx_runs->len; i++)
        if (!((Run *)pairing->ptx_runs->pdata[i])->is_taken)
            g_ptr_array_add(free_runs, pairing->ptx_runs->pdata[i]);
    if (free_runs->len != runs->len)
        return;
    Run *last = NULL;
    FOR_EACH(Run, run, runs) {
        run->guess = guess_by_neighbours(pairing, run);
        if (!run->guess && !last)
            last = run;
        else if (!run->guess || !g_ptr_array_remove(free_runs, run->guess))
            return;
    }
    if (last && !fits(pairing, last, free_runs->pdata[0], NULL))
        return;
    FOR_EACH(Run, run, runs)
        take(pairing, run, 0, run == last ? free_runs->pdata[0] : run->guess);
}

uint32_t *pair_in_order(const Kernel *kernel, const Makers *makers)
{
    g_autoptr(GPtrArray) ptx_runs = g_ptr_array_new_with_free_func(run_free);
    Pairing pairing = {.kernel = kernel,
                       .ptx = kernel->module->ptx,
                       .makers = makers,
                       .ptx_runs = ptx_runs,
                       .paired = g_new0(uint32_t, kernel->length)};
    find_ptx_runs(&pairing);
    g_autoptr(GPtrArray) runs = find_sass_runs(&pairing);
    g_autoptr(GPtrArray) unpaired = g_ptr_array_new();
    FOR_EACH(Run, run, runs)
        if (!pair_by_fences(&pairing, run))
            g_ptr_array_add(unpaired, run);
    pair_by_neighbours(&pairing, unpaired);
    return pairing.paired;
}
