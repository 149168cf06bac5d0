#include "report/check.h"

#include "report/analysis.h"
#include "report/json.h"

static void print_fault(const Fault *fault, const Listing *listing)
{
    g_autofree char *place = fault_describe_place(fault, listing, " <- "),
                    *what = fault_describe(fault);
    print(stdout, INK_BOLD, "%s: ", place);
    print(stdout, INK_RED, "%s: ", fault->tool);
    print(stdout, INK_PLAIN, "%s\n", what);
    if (fault->kernel) {
        const Instruction *instruction = kernel_instruction(fault->kernel, fault->instruction);
        const char *line = report_source_text(listing->sources, instruction->frame);
        if (*line)
            print(stdout, INK_PLAIN, "    %s\n", line);
        print(stdout, INK_PLAIN, "    %s  %04x  %s\n", fault->kernel->label, instruction->address,
              instruction->text);
    }
    if (*fault->detail)
        print(stdout, INK_DIM, "    %s\n", fault->detail);
}

static json_t *json_fault(const Fault *fault, const Listing *listing)
{
    Instruction instruction = {0};
    if (fault->kernel)
        instruction = *kernel_instruction(fault->kernel, fault->instruction);
    json_t *source = json_chain(listing->sources, instruction.frame);
    FOR_EACH_VALUE(const FaultFrame, frame, fault->frames)
        if (!instruction.frame && frame->file)
            json_array_append_new(
                source, json_pack("{so si}", "file", json_text(frame->file), "line", frame->line));
    return json_pack("{so so so si so so so so}", "tool", json_text(fault->tool), "message",
                     json_text(fault->message), "detail", json_text(fault->detail), "count",
                     fault->count, "kernel", json_text(fault->kernel ? fault->kernel->name : NULL),
                     "address", json_integer_if(fault->kernel, instruction.address), "text",
                     json_text(instruction.text), "source", source);
}

void print_faults(const GPtrArray *faults, const Listing *listing, bool json)
{
    if (json) {
        json_t *list = json_array();
        for (unsigned i = 0; i < faults->len; i++)
            json_array_append_new(list, json_fault(faults->pdata[i], listing));
        json_print(json_pack("{so so}", "arch", json_text(listing->arch), "findings", list));
        return;
    }
    for (unsigned i = 0; i < faults->len; i++)
        print_fault(faults->pdata[i], listing);
    if (!faults->len)
        puts("no findings");
}
