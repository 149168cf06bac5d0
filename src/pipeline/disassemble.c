#include "pipeline/disassemble.h"

#include "base/file.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/words.h"
#include "toolchain/toolkit.h"

void products_explain_no_sass(Products *products, const char *reason)
{
    set_string(&products->no_sass_reason, reason);
    g_strdelimit(products->no_sass_reason, "\n", ' ');
}

GBytes *disassembler_run(char **programs, GBytes *cubin, const char *const *options,
                         const char *functions, GCancellable *cancel, GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(error);
    g_autofree char *path = scratch ? file_write_in(scratch, "unit.cubin", cubin, error) : NULL;
    if (!path)
        return NULL;
    g_autoptr(GError) first = NULL;
    for (char **program = programs; *program; program++) {
        g_autoptr(GPtrArray) words = words_new();
        words_add_all(words, (char *[]){*program, "-c", path, functions ? "-fun" : NULL,
                                        (char *)functions, NULL});
        words_add_all(words, (char *const *)options);
        GBytes *text = process_capture(&(Command){.words = words}, cancel, first ? NULL : &first);
        if (text || g_cancellable_set_error_if_cancelled(cancel, error))
            return text;
    }
    if (first)
        g_set_error(
            error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
            "%s cannot read this code (%s); it takes the nvdisasm of the toolkit that compiled it",
            *programs, first->message);
    else
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                    "nvdisasm was not found; " HOW_TO_GET_NVDISASM);
    return NULL;
}

char *disassembler_functions(const GPtrArray *kernels, const Module *module)
{
    GString *list = g_string_new("");
    FOR_EACH(const Kernel, kernel, kernels) {
        const CubinSymbol *symbol =
            kernel->module == module ? cubin_symbol(module->cubin, kernel->symbol) : NULL;
        if (symbol)
            g_string_append_printf(list, "%s%td", list->len ? "," : "",
                                   symbol - (const CubinSymbol *)module->cubin->symbols->data);
    }
    return g_string_free(list, FALSE);
}

bool disassemble(char **programs, Products *products, const char *functions, GCancellable *cancel,
                 GError **error)
{
    g_autoptr(GError) refusal = NULL;
    products->sass = disassembler_run(programs, products->cubin,
                                      WORDS("-gp", ptx_has_places(products->ptx) ? NULL : "-gi"),
                                      functions, cancel, &refusal);
    if (g_error_matches(refusal, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED)) {
        products_explain_no_sass(products, refusal->message);
    } else if (refusal) {
        g_propagate_error(error, g_steal_pointer(&refusal));
        return false;
    }
    return true;
}
