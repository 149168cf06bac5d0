#include "pipeline/frontend/assemble.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/words.h"
#include "pipeline/disassemble.h"
#include "toolchain/flags/builtflags.h"

#include <string.h>

static bool run_assembler(const char *program, const Recipe *recipe, bool is_relocatable,
                          Products *products, GCancellable *cancel, GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(error);
    g_autofree char *input =
        scratch ? file_write_in(scratch, "unit.ptx", products->ptx, error) : NULL;
    if (!input)
        return false;
    g_autofree char *result = g_build_filename(scratch, "unit.cubin", NULL);
    g_autofree char *arch = target_name(&recipe->target);
    g_autoptr(GPtrArray) words = words_new();
    words_add_all(words, (char *[]){(char *)program, "-v", "-arch", arch, NULL});
    if (!recipe->flags.debug)
        words_add(words, "-lineinfo");
    if (is_relocatable)
        words_add(words, "--compile-only");
    g_autoptr(GPtrArray) flags = flags_for_ptxas(&recipe->flags);
    words_extend(words, flags);
    words_add_all(words, (char *[]){input, "-o", result, NULL});
    g_auto(Output) output = {0};
    if (!process_run(&(Command){.words = words, .directory = scratch}, cancel, &output, error))
        return false;
    g_bytes_unref(products->log);
    products->log = g_steal_pointer(&output.err);
    bytes_replace(&products->log, input, path_for_display(recipe->artifact));
    products->cubin = output.succeeded ? file_read(result, PRODUCT_SIZE_LIMIT, NULL) : NULL;
    return true;
}

/* ptxas's complaint, if that is about its own age and not about the code; else NULL. */
static char *find_refusal(GBytes *log)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "(Unsupported \\.(?:version|target) .*|Value '.*' is not defined for option 'gpu-name')",
        bytes_text(log), G_REGEX_RAW, 0);
    return g_strv_length(parts) > 1 ? g_strdup(parts[1]) : NULL;
}

bool assemble_ptx(const Recipe *recipe, Products *products, GCancellable *cancel, GError **error)
{
    g_auto(GStrv) programs = toolkit_programs(recipe->toolkit, "ptxas");
    g_autofree char *first_refusal = NULL;
    for (unsigned i = 0; programs[i]; i++) {
        if (!run_assembler(programs[i], recipe, false, products, cancel, error))
            return false;
        /* PTX does not say that it was made with -rdc, other than by calling what it lacks. */
        if (!products->cubin && strstr(bytes_text(products->log), "Unresolved extern function") &&
            !run_assembler(programs[i], recipe, true, products, cancel, error))
            return false;
        if (products->cubin && first_refusal) {
            g_autofree char *note = g_strdup_printf(
                "%s made this SASS, as the usual ptxas cannot (%s)", programs[i], first_refusal);
            words_add_once(recipe->notes, note);
        }
        if (products->cubin)
            return true;
        g_autofree char *refusal = find_refusal(products->log);
        if (!refusal)
            return fail_with(error,
                             blames_room(bytes_text(products->log)) ? ERROR_NO_ROOM : ERROR_OTHER,
                             "%s does not assemble: %.1000s", path_for_display(recipe->artifact),
                             bytes_text(products->log));
        if (!first_refusal)
            first_refusal = g_steal_pointer(&refusal);
    }
    g_clear_pointer(&products->log, g_bytes_unref);
    g_autofree char *reason =
        first_refusal ? g_strdup_printf("no ptxas here can assemble this PTX for sm_%s (%s); name "
                                        "a toolkit that can with --cuda, "
                                        "or for an old .target a newer --arch",
                                        recipe->target.sass, first_refusal)
                      : g_strdup("ptxas was not found; it comes with nvcc, so see cupane doctor");
    products_explain_no_sass(products, reason);
    return true;
}
