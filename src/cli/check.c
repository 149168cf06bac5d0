#include "run/check.h"
#include "cli/commands.h"
#include "cli/run_console.h"
#include "report/json.h"
#include "report/print.h"

#include <string.h>

static void print_fault(const Fault *fault, const Listing *listing)
{
    g_autofree char *place = fault_describe_place(fault, listing, " <- "),
                    *what = fault_describe(fault);
    print(stdout, INK_BOLD, "%s: ", place);
    print(stdout, INK_RED, "%s: ", fault->tool);
    print(stdout, INK_PLAIN, "%s\n", what);
    if (fault->kernel) {
        const Sources *sources = listing->sources;
        const Instruction *instruction = kernel_instruction(fault->kernel, fault->instruction);
        const Frame *frame =
            sources_frame(sources, sources_resting_frame(sources, instruction->frame));
        const char *line = instruction->frame
                               ? text_line(sources_file(sources, frame->file)->text, frame->line)
                               : "";
        if (*line)
            print(stdout, INK_PLAIN, "    %s\n", line + strspn(line, " \t"));
        print(stdout, INK_PLAIN, "    %s  %04x  %s\n", fault->kernel->label, instruction->address,
              instruction->text);
    }
    if (*fault->detail)
        print(stdout, INK_DIM, "    %s\n", fault->detail);
}

static json_t *json_reported_chain(const Fault *fault)
{
    json_t *chain = json_array();
    for (unsigned i = 0; i < fault->frames->len; i++) {
        const FaultFrame *frame = &g_array_index(fault->frames, FaultFrame, i);
        if (frame->file)
            json_array_append_new(
                chain, json_pack("{so si}", "file", json_text(frame->file), "line", frame->line));
    }
    return chain;
}

static json_t *json_fault(const Fault *fault, const Listing *listing)
{
    const Instruction *instruction =
        fault->kernel ? kernel_instruction(fault->kernel, fault->instruction) : NULL;
    return json_pack("{so so so si so so so so}", "tool", json_text(fault->tool), "message",
                     json_text(fault->message), "detail", json_text(fault->detail), "count",
                     fault->count, "kernel", json_text(fault->kernel ? fault->kernel->name : NULL),
                     "address", instruction ? json_integer(instruction->address) : json_null(),
                     "text", json_text(instruction ? instruction->text : NULL), "source",
                     instruction && instruction->frame
                         ? json_chain(listing->sources, instruction->frame)
                         : json_reported_chain(fault));
}

ExitStatus command_check(const Options *options)
{
    g_auto(Subject) subject = {0};
    if (!subject_build(options, options->request, &subject))
        return EXIT_TROUBLE;
    GpuRun gpu_run = gpu_run_for_shell(options, subject.build, true);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) faults = check_run(&gpu_run, &error);
    if (!faults)
        return report_trouble(error);
    g_autoptr(json_t) list = json_array();
    for (unsigned i = 0; i < faults->len; i++) {
        if (options->json)
            json_array_append_new(list, json_fault(faults->pdata[i], subject.build->listing));
        else
            print_fault(faults->pdata[i], subject.build->listing);
    }
    if (options->json)
        json_print(json_pack("{so sO}", "arch", json_text(subject.build->listing->arch), "findings",
                             list));
    else if (!faults->len)
        puts("no findings");
    return faults->len ? EXIT_DIFFERENT : EXIT_OK;
}
