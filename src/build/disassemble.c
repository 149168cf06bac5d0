#include "build/disassemble.h"

#include "base/file.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/words.h"
#include "toolchain/toolkit.h"

static void add_warning(Products *products, const char *reason)
{
    g_autofree char *line = g_strdelimit(g_strdup(reason), "\n", ' ');
    g_autofree char *log =
        g_strdup_printf("%scupane: warning: no SASS: %s\n", bytes_text(products->log), line);
    g_bytes_unref(products->log);
    products->log = bytes_from_text(log);
}

bool disassemble(char **programs, Products *products, const char *functions, GCancellable *cancel,
                 GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(error);
    g_autofree char *path = scratch ? g_build_filename(scratch, "unit.cubin", NULL) : NULL;
    if (!scratch || !file_write(path, products->cubin, error))
        return false;

    g_autofree char *reason = NULL;
    for (; *programs && !products->sass; programs++) {
        g_autoptr(GError) refusal = NULL;
        g_autoptr(GPtrArray) words = words_new();
        words_add_all(words, (char *[]){*programs, "-c", "-gp", path,
                                        ptx_has_places(products->ptx) ? NULL : "-gi", NULL});
        if (functions)
            words_add_all(words, (char *[]){"-fun", (char *)functions, NULL});
        g_auto(GStrv) argv = words_to_strv(words);
        Command command = {.argv = (const char *const *)argv};
        products->sass = process_capture(&command, cancel, &refusal);
        if (g_cancellable_set_error_if_cancelled(cancel, error))
            return false;
        if (refusal && !reason)
            reason = g_strdup_printf("%s cannot read this code (%s); it takes the nvdisasm of the "
                                     "toolkit that compiled it",
                                     *programs, refusal->message);
    }
    if (!products->sass)
        add_warning(products, reason ? reason : "nvdisasm was not found; " HOW_TO_GET_NVDISASM);
    return true;
}
