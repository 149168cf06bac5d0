#include "analysis/findings.h"

#include "analysis/doubles.h"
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
    {"ptxas", NULL, "see what the note names"},
};

void metrics_add_findings(Metrics *metrics, const Listing *listing, const Kernel *kernel)
{
    if (!kernel || !kernel->length)
        return;
    g_autoptr(Analysis) analysis = analysis_new(listing, kernel);
    g_autoptr(GArray) findings = findings_find(analysis, NULL);
    metrics->values[METRIC_FINDINGS] = (int)findings->len;
}

const char *finding_name(FindingKind kind)
{
    return kinds[kind].name;
}

const char *finding_remedy(FindingKind kind)
{
    return kinds[kind].remedy;
}

char *finding_describe(const Finding *finding)
{
    if (finding->note)
        return g_strdup(finding->note);
    GString *text = g_string_new(kinds[finding->kind].thing);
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
    add_notes(findings, analysis, diagnostics);
    g_array_sort(findings, compare);
    return findings;
}
