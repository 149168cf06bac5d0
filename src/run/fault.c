#include "run/fault.h"

#include "base/path.h"
#include "base/words.h"
#include "listing/names/names.h"
#include "run/match.h"

#include <string.h>

/* A function that was copied into a kernel is "$kernel$function", or "[clone kernel] function". */
static char *owner_of(const char *function)
{
    const char *clone = after_prefix(function, "[clone ");
    if (*function == '$')
        return g_strndup(function + 1, strcspn(function + 1, "$"));
    return g_strdup(clone ? clone : function);
}

static const char *without_owner(const char *function)
{
    const char *end = *function == '$' ? strchr(function + 1, '$') : NULL;
    return end ? end + 1 : function;
}

typedef enum { FITS_NOT, FITS_INLINED, FITS_NAME, FITS_LINE, FITS_LINE_AND_DEPTH } Fit;

/* How well the instruction at the fault's offset in this kernel fits it. Only
 * the first frame's offset is an instruction's, and it counts from the start of the section. */
static Fit fit(const Fault *fault, const Kernel *kernel, const Sources *sources)
{
    const FaultFrame *frames = (const FaultFrame *)fault->frames->data;
    int index = kernel_find_address(kernel, frames[0].offset);
    if (index == NO_INSTRUCTION)
        return FITS_NOT;
    FrameId id = kernel_instruction(kernel, (uint32_t)index)->frame;
    const Frame *inner = sources_frame(sources, id);
    bool has_line =
        id && frames[0].file && inner->line == frames[0].line &&
        g_str_equal(path_name(sources_file(sources, inner->file)->path), path_name(frames[0].file));
    unsigned depth = 0;
    for (FrameId at = id; at; at = sources_frame(sources, at)->caller)
        depth++;
    for (unsigned i = 0; i < fault->frames->len; i++) {
        g_autofree char *owner = owner_of(frames[i].function);
        if (!kernel_answers_to(kernel, owner))
            continue;
        if (has_line)
            return depth == i + 1 ? FITS_LINE_AND_DEPTH : FITS_LINE;
        return fault->frames->len == 1 ? FITS_NAME : FITS_NOT;
    }
    /* racecheck names only the function that was inlined. */
    return has_line && depth > 1 && g_str_equal(fault->tool, "racecheck") ? FITS_INLINED : FITS_NOT;
}

void fault_place(Fault *fault, const Listing *listing)
{
    Fit best = FITS_NOT;
    fault->kernel = NULL;
    for (unsigned i = 0; fault->frames->len && i < listing->kernels->len; i++) {
        Fit score = fit(fault, listing_kernel(listing, i), listing->sources);
        if (score && score >= best)
            fault->kernel = score > best ? listing_kernel(listing, i) : NULL;
        best = MAX(best, score);
    }
    if (fault->kernel)
        fault->instruction = (uint32_t)kernel_find_address(
            fault->kernel, g_array_index(fault->frames, FaultFrame, 0).offset);
}

char *fault_describe_place(const Fault *fault, const Listing *listing, const char *arrow)
{
    FrameId id =
        fault->kernel ? kernel_instruction(fault->kernel, fault->instruction)->frame : NO_FRAME;
    if (id)
        return sources_describe(listing->sources, id, arrow);
    g_autoptr(GPtrArray) places = words_new();
    FOR_EACH_VALUE(const FaultFrame, frame, fault->frames) {
        g_autofree char *name = name_short(without_owner(frame->function));
        if (frame->file)
            words_add_printf(places, "%s:%u", path_name(frame->file), frame->line);
        else
            words_add_printf(places, "%s+0x%x", name, frame->offset);
    }
    return places->len ? words_join(places, arrow) : g_strdup("on the host");
}

char *fault_describe(const Fault *fault)
{
    return fault->count > 1 ? g_strdup_printf("%s (%u times)", fault->message, fault->count)
                            : g_strdup(fault->message);
}
