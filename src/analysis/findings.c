#include "analysis/findings.h"

#include "analysis/doubles.h"
#include "analysis/memory/remedy.h"
#include "base/words.h"
#include "listing/diagnostics.h"

#include <string.h>

static const struct {
    const char *name, *thing, *remedy;
} kinds[FINDING_KIND_COUNT] = {
    {"spill", "spill instruction",
     "keep fewer values alive, unroll less, or loosen __launch_bounds__ or -maxrregcount"},
    {"local-array", "local array load",
     "index it only by constants, unrolling if need be, or keep it in shared memory"},
    {"fp64", "FP64 instruction",
     "floats or integers pass through double here: unless that is meant, write literals as 1.0f "
     "and call the float functions"},
    {"slow-path", "call of a slow path",
     "multiply by a reciprocal, use __fdividef or --use_fast_math, or divide 32-bit integers"},
    {"trig-reduction", "instruction of the slow path of sin, cos or tan",
     "it runs only for huge arguments; sinpif, __sinf and --use_fast_math do without it"},
    {"generic", "generic access",
     "let the compiler see which memory the pointer is in: inline the function, or use "
     "__builtin_assume(__isGlobal(p))"},
    {"bank-conflict", "bank conflict",
     "no padding or swizzle that was tried clears all accesses to this array: let neighbouring "
     "threads take neighbouring words"},
    {"uncoalesced", "uncoalesced access",
     "let neighbouring threads take neighbouring addresses, or each take up to 16 bytes at once"},
    {"ptxas", NULL, "see what the note names"},
};

static void add_conflicts(Metrics *metrics, const Accesses *accesses)
{
    metrics->values[METRIC_CONFLICTS] = 0;
    FOR_EACH_VALUE(const MemoryAccess, access, accesses->all) {
        if (!access_is_shared(access))
            continue;
        bool is_clear =
            access->state <= COUNT_VARIES && access->most.transactions == access->most.ideal;
        if (access_is_wasteful(access))
            metrics->values[METRIC_CONFLICTS]++;
        else if (!is_clear)
            metrics->bounds[METRIC_CONFLICTS] = AT_LEAST;
    }
}

void metrics_add_analysis(Metrics *metrics, Analysis *analysis)
{
    if (!analysis->kernel->length)
        return;
    g_autoptr(GArray) findings = findings_find(analysis, NULL);
    metrics->values[METRIC_FINDINGS] = (int)findings->len;
    const Estimates *estimates = analysis_estimates(analysis);
    add_conflicts(metrics, estimates->accesses);
    const LoopCost *main_loop = estimates_main_loop(estimates);
    if (!main_loop)
        metrics->values[METRIC_CYCLES] = 0;
    else if (!main_loop->unknown)
        metrics->values[METRIC_CYCLES] = (int)main_loop->cycles;
}

Metrics metrics_with_analysis(const Listing *listing, const Kernel *kernel, Launch launch)
{
    Metrics metrics = metrics_at_launch(kernel, launch);
    if (!kernel)
        return metrics;
    g_autoptr(Analysis) analysis = analysis_new(listing, kernel);
    analysis->launch = launch;
    metrics_add_analysis(&metrics, analysis);
    return metrics;
}

const char *finding_name(FindingKind kind)
{
    return kinds[kind].name;
}

char *finding_remedy(Analysis *analysis, const Finding *finding)
{
    if (finding->kind != FINDING_BANK_CONFLICT)
        return g_strdup(kinds[finding->kind].remedy);
    if (!analysis->sampled)
        analysis->sampled =
            accesses_new(analysis_flow(analysis), analysis_loops(analysis), analysis->launch, true);
    const MemoryAccess *access = accesses_at(analysis->sampled, finding->instruction, 0);
    if (!access_is_shared(access))
        access = accesses_at(analysis->sampled, finding->instruction, 1);
    char *remedy = conflict_remedy(analysis->kernel, analysis->sampled, access);
    return remedy ? remedy : g_strdup(kinds[finding->kind].remedy);
}

char *finding_describe(const Finding *finding)
{
    if (finding->note)
        return g_strdup(finding->note);
    GString *text = g_string_new(kinds[finding->kind].thing);
    if (finding->access.ideal)
        g_string_append_printf(text, " of %u %s, not %u", finding->access.transactions,
                               finding->kind == FINDING_BANK_CONFLICT ? "wavefronts" : "sectors",
                               finding->access.ideal);
    if (finding->count > 1)
        g_string_append_printf(text, " (%u times)", finding->count);
    if (finding->callee)
        g_string_append_printf(text, " in %s", finding->callee->label);
    if (finding->loop_depth)
        g_string_append_printf(text, ", %sin a loop of depth %u", finding->count > 1 ? "some " : "",
                               finding->loop_depth);
    return g_string_free(text, FALSE);
}

/* A function that is being searched, and how the kernel gets there. */
typedef struct {
    const Kernel *function;
    uint32_t first; /* where it begins in that section */
    int entry;      /* the kernel's own call that leads to another section, or NO_INSTRUCTION */
    FrameId frame;  /* of the last call that has a line in the project */
    unsigned loop_depth;
    bool is_stray; /* a library function whose doubles are stray at the call */
} Visit;

/* What is worked out once for a section. */
typedef struct {
    Analysis *analysis;
    bool owns_analysis;
    uint8_t *doubles; /* DoubleUse */
    uint8_t *counted; /* by instruction */
    uint8_t *visited; /* by a function's first instruction: 1 + whether as stray */
} Section;

typedef struct {
    const Listing *listing;
    GArray *findings;
    GQueue visits;        /* Visit */
    GHashTable *sections; /* by Kernel */
} Search;

static Section *section_new(Analysis *analysis, bool owns_analysis)
{
    Section *section = g_new(Section, 1);
    *section = (Section){.analysis = analysis,
                         .owns_analysis = owns_analysis,
                         .doubles = doubles_classify(analysis->listing, analysis->kernel),
                         .counted = g_new0(uint8_t, analysis->kernel->length + 1),
                         .visited = g_new0(uint8_t, analysis->kernel->length + 1)};
    return section;
}

static void section_free(Section *section)
{
    if (section->owns_analysis)
        analysis_free(section->analysis);
    g_free(section->doubles);
    g_free(section->counted);
    g_free(section->visited);
    g_free(section);
}

/* The symbol that an instruction calls, or NULL. A copy in a kernel is named $kernel$function. */
static char *called_symbol(const char *text)
{
    const char *name = strstr(text, " `(");
    if (!name || !opcode_in(text, "CALL CAL JCAL"))
        return NULL;
    name += strlen(" `(");
    if (*name == '$' && strchr(name + 1, '$'))
        name = strchr(name + 1, '$') + 1;
    return g_strndup(name, strcspn(name, ")"));
}

/* Stores are no sign of an array: printf's arguments go the same way. */
static bool loads_local_array(const Analysis *analysis, uint32_t index)
{
    const Instruction *instruction = kernel_instruction(analysis->kernel, index);
    if (!opcode_in(instruction->text, "LDL") || analysis_spill(analysis, index) != NO_SPILL)
        return false;
    const char *ptx = ptx_line(analysis->kernel->module->ptx, instruction->ptx_line)->text;
    return opcode_in(ptx, "ld") && has_modifier(ptx, ".local");
}

/* FINDING_KIND_COUNT for none. */
static FindingKind classify(const Analysis *analysis, uint32_t index, DoubleUse use)
{
    const char *text = kernel_instruction(analysis->kernel, index)->text;
    if (analysis_spill(analysis, index) == SPILL)
        return FINDING_SPILL;
    if (loads_local_array(analysis, index))
        return use == DOUBLE_TRIG ? FINDING_TRIG_REDUCTION : FINDING_LOCAL_ARRAY;
    if (use >= DOUBLE_STRAY && class_of(text) == CLASS_FP64)
        return use == DOUBLE_TRIG ? FINDING_TRIG_REDUCTION : FINDING_FP64;
    /* ptxas's own routines are named like __cuda_sm20_div_s64. */
    g_autofree char *callee = called_symbol(text);
    if (callee && after_prefix(callee, "__cuda_sm") &&
        (strstr(callee, "_div_") || strstr(callee, "_rem_") || strstr(callee, "rcp_")))
        return FINDING_SLOW_PATH;
    return opcode_in(text, "LD ST") ? FINDING_GENERIC : FINDING_KIND_COUNT;
}

static void count(GArray *findings, Finding one)
{
    for (unsigned i = findings->len; i-- > 0;) {
        Finding *known = &g_array_index(findings, Finding, i);
        if (known->kind != one.kind || known->frame != one.frame || known->callee != one.callee)
            continue;
        known->count++;
        if (one.loop_depth > known->loop_depth) {
            known->loop_depth = one.loop_depth;
            known->instruction = one.instruction;
            known->access = one.access;
        }
        return;
    }
    g_array_append_val(findings, one);
}

/* Code with no line in the project is put down to the call that leads to it. */
static FrameId frame_in(const Search *search, const Visit *visit, uint32_t index)
{
    const Sources *sources = search->listing->sources;
    FrameId frame =
        sources_resting_frame(sources, kernel_instruction(visit->function, index)->frame);
    bool is_own = frame && frame_file(sources, frame)->in_project;
    return is_own || !visit->frame ? frame : visit->frame;
}

static void follow_call(Search *search, const Visit *caller, const Section *section, uint32_t index,
                        DoubleUse use)
{
    const Kernel *function = caller->function;
    g_autofree char *symbol = called_symbol(kernel_instruction(function, index)->text);
    if (!symbol)
        return;
    Visit visit = *caller;
    visit.frame = frame_in(search, caller, index);
    visit.loop_depth += loop_depth(analysis_loops(section->analysis), index);
    visit.is_stray =
        use == DOUBLE_STRAY && is_library_function(search->listing, function->module, symbol);
    int first = flow_callee(analysis_flow(section->analysis), index);
    visit.first = first == NO_INSTRUCTION ? 0 : (uint32_t)first;
    if (first == NO_INSTRUCTION) {
        visit.function = listing_find_symbol(search->listing, symbol);
        visit.entry = caller->entry == NO_INSTRUCTION ? (int)index : caller->entry;
    }
    if (visit.function)
        g_queue_push_tail(&search->visits, memcpy(g_new(Visit, 1), &visit, sizeof visit));
}

static void search_function(Search *search, const Visit *visit)
{
    Section *section = g_hash_table_lookup(search->sections, visit->function);
    if (!section) {
        section = section_new(analysis_new(search->listing, visit->function), true);
        g_hash_table_insert(search->sections, (void *)visit->function, section);
    }
    if (section->visited[visit->first] > visit->is_stray)
        return;
    section->visited[visit->first] = 1 + visit->is_stray;
    Analysis *analysis = section->analysis;
    uint32_t end = flow_function_end(analysis_flow(analysis), visit->first);
    for (uint32_t i = visit->first; i < end; i++) {
        DoubleUse use = section->doubles[i];
        if (visit->is_stray && use != DOUBLE_TRIG)
            use = DOUBLE_STRAY;
        follow_call(search, visit, section, i, use);
        FindingKind kind = classify(analysis, i, use);
        if (kind == FINDING_KIND_COUNT || section->counted[i])
            continue;
        section->counted[i] = true;
        Finding finding = {.kind = kind,
                           .instruction = i,
                           .count = 1,
                           .loop_depth =
                               visit->loop_depth + loop_depth(analysis_loops(analysis), i),
                           .frame = frame_in(search, visit, i)};
        if (visit->entry != NO_INSTRUCTION) {
            finding.instruction = (uint32_t)visit->entry;
            finding.callee = visit->function;
        }
        count(search->findings, finding);
    }
}

static void add_accesses(GArray *findings, Analysis *analysis)
{
    FOR_EACH_VALUE(const MemoryAccess, access, analysis_estimates(analysis)->accesses->all) {
        if (!access_is_wasteful(access))
            continue;
        FrameId frame = kernel_instruction(analysis->kernel, access->instruction)->frame;
        Finding finding = {.kind = access_is_shared(access) ? FINDING_BANK_CONFLICT
                                                            : FINDING_UNCOALESCED,
                           .instruction = access->instruction,
                           .count = 1,
                           .loop_depth = loop_depth(analysis_loops(analysis), access->instruction),
                           .frame = sources_resting_frame(analysis->listing->sources, frame),
                           .access = access->least};
        count(findings, finding);
    }
}

static void add_notes(GArray *findings, const Analysis *analysis, const GPtrArray *diagnostics)
{
    const Kernel *kernel = analysis->kernel;
    for (unsigned i = 0; diagnostics && i < diagnostics->len; i++) {
        const Diagnostic *diagnostic = diagnostics->pdata[i];
        bool is_about_kernel = g_strcmp0(diagnostic->symbol, kernel->symbol) == 0;
        if (!is_about_kernel || diagnostic->code != DIAGNOSTIC_SLOW_CODE)
            continue;
        FrameId frame = kernel_first_frame(kernel, analysis->listing->sources);
        Finding note = {
            .kind = FINDING_PTXAS_NOTE, .count = 1, .frame = frame, .note = diagnostic->message};
        g_array_append_val(findings, note);
    }
}

static int compare(const void *a, const void *b)
{
    const Finding *left = a, *right = b;
    return left->kind != right->kind ? (int)left->kind - (int)right->kind
                                     : (int)right->loop_depth - (int)left->loop_depth;
}

GArray *findings_find(Analysis *analysis, const GPtrArray *diagnostics)
{
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(Finding));
    g_autoptr(GHashTable) sections =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)section_free);
    g_hash_table_insert(sections, (void *)analysis->kernel, section_new(analysis, false));
    Search search = {.listing = analysis->listing, .findings = findings, .sections = sections};
    /* Functions that are called only through pointers come last. */
    FOR_EACH_VALUE(const uint32_t, root, analysis_flow(analysis)->roots) {
        search_function(
            &search,
            &(Visit){.function = analysis->kernel, .first = *root, .entry = NO_INSTRUCTION});
        for (Visit *visit; (visit = g_queue_pop_head(&search.visits)); g_free(visit))
            search_function(&search, visit);
    }
    add_accesses(findings, analysis);
    add_notes(findings, analysis, diagnostics);
    g_array_sort(findings, compare);
    return findings;
}
