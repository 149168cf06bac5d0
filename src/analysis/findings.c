#include "analysis/findings.h"

#include "analysis/operands.h"
#include "base/words.h"
#include "listing/diagnostics.h"

#include <string.h>

static const struct {
    const char *name, *thing, *remedy;
} kinds[FINDING_KIND_COUNT] = {
    {"spill", "spill instruction",
     "keep fewer values alive, unroll less, or loosen __launch_bounds__ or -maxrregcount"},
    {"local-array", "local array load",
     "index it only by constants, unrolling if need be, or keep it in shared memory; "
     "sinf and its kin use one for huge arguments"},
    {"fp64", "FP64 instruction",
     "a float is widened here: write literals as 1.0f, and call the float functions"},
    {"slow-path", "call of a slow path",
     "multiply by a reciprocal, use __fdividef or --use_fast_math, or divide 32-bit integers"},
    {"generic", "generic access",
     "let the compiler see which memory the pointer is in: inline the function, or use "
     "__builtin_assume(__isGlobal(p))"},
    {"ptxas", NULL, "see what the note names"},
};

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
    if (finding->loop_depth)
        g_string_append_printf(text, ", %sin a loop of depth %u", finding->count > 1 ? "some " : "",
                               finding->loop_depth);
    return g_string_free(text, FALSE);
}

/* By resting frame: whether a float is widened there. None counts if the kernel takes doubles,
 * or if the line asks for them by name. */
static bool *find_widenings(const Analysis *analysis)
{
    const Kernel *kernel = analysis->kernel;
    const Sources *sources = analysis->listing->sources;
    bool *widens = g_new0(bool, sources->frames->len);
    for (uint32_t i = 0; i < kernel->length && !strstr(kernel->name, "double"); i++) {
        const Instruction *instruction = kernel_instruction(kernel, i);
        if (!strstr(instruction->text, "F2F.F64.F32") || !instruction->frame)
            continue;
        FrameId id = sources_resting_frame(sources, instruction->frame);
        const Frame *frame = sources_frame(sources, id);
        widens[id] =
            !strstr(text_line(sources_file(sources, frame->file)->text, frame->line), "double");
    }
    return widens;
}

static bool calls_slow_path(const char *text)
{
    const char *name = strstr(text, "__cuda_sm");
    return name && (strstr(name, "_div_") || strstr(name, "_rem_") || strstr(name, "rcp_"));
}

/* FINDING_KIND_COUNT for none. Stores are no sign of an array: printf's arguments go the same way.
 */
static FindingKind classify(const Analysis *analysis, uint32_t index, bool is_widened)
{
    const Instruction *instruction = kernel_instruction(analysis->kernel, index);
    Token opcode = scan_opcode(instruction->text);
    const Term *term = glossary_find(&sass_opcodes, NULL, opcode);
    if (analysis_spill(analysis, index) == SPILL)
        return FINDING_SPILL;
    if (token_is(opcode, "LDL") && analysis_spill(analysis, index) == NO_SPILL &&
        strstr(ptx_line(analysis->kernel->module->ptx, instruction->ptx_line)->text, "ld.local"))
        return FINDING_LOCAL_ARRAY;
    if (is_widened && term && term->class == CLASS_FP64)
        return FINDING_FP64;
    if (token_is(opcode, "CALL") && calls_slow_path(instruction->text))
        return FINDING_SLOW_PATH;
    return token_is(opcode, "LD") || token_is(opcode, "ST") ? FINDING_GENERIC : FINDING_KIND_COUNT;
}

static void add_notes(GArray *findings, const Analysis *analysis, const GPtrArray *diagnostics)
{
    const Kernel *kernel = analysis->kernel;
    for (unsigned i = 0; diagnostics && i < diagnostics->len; i++) {
        const Diagnostic *diagnostic = diagnostics->pdata[i];
        const char *message = diagnostic->message;
        if (strstr(message, "Performance Loss") &&
            g_strcmp0(diagnostic->symbol, kernel->symbol) == 0)
            g_array_append_vals(findings,
                                &(Finding){FINDING_PTXAS_NOTE, 0, 1, 0,
                                           kernel_first_frame(kernel, analysis->listing->sources),
                                           message},
                                1);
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
    const Sources *sources = analysis->listing->sources;
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(Finding));
    g_autofree bool *widens = find_widenings(analysis);
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < analysis->kernel->length; i++) {
        FrameId frame =
            sources_resting_frame(sources, kernel_instruction(analysis->kernel, i)->frame);
        FindingKind kind = classify(analysis, i, widens[frame]);
        if (kind == FINDING_KIND_COUNT)
            continue;
        void *key = GSIZE_TO_POINTER((size_t)frame * FINDING_KIND_COUNT + kind);
        if (!g_hash_table_contains(positions, key)) {
            g_hash_table_insert(positions, key, GUINT_TO_POINTER(findings->len));
            g_array_append_vals(findings, &(Finding){kind, i, .frame = frame}, 1);
        }
        Finding *finding = &g_array_index(findings, Finding,
                                          GPOINTER_TO_UINT(g_hash_table_lookup(positions, key)));
        unsigned depth = loop_depth(analysis_loops(analysis), i);
        finding->instruction = depth > finding->loop_depth ? i : finding->instruction;
        finding->loop_depth = MAX(finding->loop_depth, depth);
        finding->count++;
    }
    add_notes(findings, analysis, diagnostics);
    g_array_sort(findings, compare);
    return findings;
}
