#include "cli/json.h"

#include "cli/jsonanalysis.h"
#include <string.h>

json_t *json_amount(int amount)
{
    return amount == UNKNOWN_AMOUNT ? json_null() : json_integer(amount);
}

json_t *json_kernel(const Kernel *kernel)
{
    static const char *const keys[RESOURCE_COUNT] = {"registers", "shared_bytes", "stack_bytes",
                                                     "spill_store_bytes", "spill_load_bytes"};
    json_t *object =
        json_pack("{so so so sb so}", "name", json_text(kernel->name), "symbol",
                  json_text(kernel->symbol), "label", json_text(kernel->label), "entry",
                  kernel->is_entry, "instructions", json_amount(kernel_instruction_count(kernel)));
    for (int i = 0; i < RESOURCE_COUNT; i++)
        json_object_set_new(object, keys[i], json_amount(kernel->resources[i]));
    return object;
}

/* ASCII only, so that no character in a user's text can reach a terminal as a command. */
static void dump(json_t *value)
{
    json_dumpf(value, stdout, JSON_ENSURE_ASCII | JSON_PRESERVE_ORDER | JSON_ENCODE_ANY);
    json_decref(value);
}

void json_print(json_t *value)
{
    dump(value);
    putchar('\n');
}

json_t *json_chain(const Sources *sources, FrameId id)
{
    json_t *chain = json_array();
    for (; id; id = sources_frame(sources, id)->caller) {
        const Frame *frame = sources_frame(sources, id);
        json_array_append_new(chain, json_pack("{so si}", "file",
                                               json_text(sources_file(sources, frame->file)->path),
                                               "line", frame->line));
    }
    return chain;
}

static void print_ptx(const Listing *listing, const Kernel *kernel, bool explains)
{
    g_autoptr(GArray) numbers = kernel_ptx_lines(kernel);
    for (unsigned i = 0; i < numbers->len; i++) {
        uint32_t number = g_array_index(numbers, uint32_t, i);
        const PtxLine *line = ptx_line(kernel->module->ptx, number);
        g_autoptr(GString) text = g_string_new("");
        append_squeezed(text, line->text);
        printf("%s\n  ", i ? "," : "");
        json_t *object = json_pack("{si so so}", "line", number, "text", json_text(text->str),
                                   "source", json_chain(listing->sources, line->frame));
        if (explains)
            json_explain_ptx(object, kernel->module->ptx, number);
        dump(object);
    }
}

static void print_sass(Analysis *analysis, bool explains)
{
    const Kernel *kernel = analysis->kernel;
    for (uint32_t i = 0; i < kernel_listed_count(kernel); i++) {
        const Instruction *each = kernel_instruction(kernel, i);
        printf("%s\n  ", i ? "," : "");
        json_t *object =
            json_pack("{si so so so}", "address", each->address, "text", json_text(each->text),
                      "ptx_line", each->ptx_line ? json_integer(each->ptx_line) : json_null(),
                      "source", json_chain(analysis->listing->sources, each->frame));
        json_add_instruction_analysis(object, analysis, i);
        if (explains)
            json_explain_instruction(object, analysis, i);
        dump(object);
    }
}

/* Written piece by piece: as one value, a large listing would take gigabytes. */
void json_print_listing(const Subject *subject, Launch launch, unsigned forms)
{
    const Listing *listing = subject->build->listing;
    const GPtrArray *kernels = subject->kernels;
    fputs("{\"arch\": ", stdout);
    dump(json_text(listing->arch));
    fputs(listing->is_cut_short ? ", \"truncated\": true, \"kernels\": [" : ", \"kernels\": [",
          stdout);
    for (unsigned i = 0; i < kernels->len; i++) {
        g_autoptr(json_t) summary = json_kernel(kernels->pdata[i]);
        g_autoptr(Analysis) analysis = subject_analyse(subject, i);
        json_add_kernel_analysis(summary, analysis, launch, subject->build->diagnostics);
        printf("%s\n {", i ? "," : "");
        json_dumpf(summary, stdout, JSON_ENSURE_ASCII | JSON_PRESERVE_ORDER | JSON_EMBED);
        if (forms & WITH_PTX) {
            fputs(",\n  \"ptx\": [", stdout);
            print_ptx(listing, kernels->pdata[i], forms & WITH_EXPLANATIONS);
            putchar(']');
        }
        if (forms & WITH_SASS) {
            fputs(",\n  \"sass\": [", stdout);
            print_sass(analysis, forms & WITH_EXPLANATIONS);
            putchar(']');
        }
        putchar('}');
    }
    puts("]}");
}
