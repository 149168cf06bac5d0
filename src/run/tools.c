#include "run/tools.h"

#include "base/error.h"
#include "toolchain/places.h"

char *tool_find(const Toolkit *toolkit, const char *name)
{
    g_autofree char *beside =
        toolkit && toolkit->compiler ? g_path_get_dirname(toolkit->compiler) : NULL;
    char *own = beside ? find_program_in(beside, name) : NULL;
    if (own)
        return own;
    g_autoptr(GPtrArray) others = find_cuda_programs(name);
    return others->len ? g_strdup(others->pdata[0]) : NULL;
}

bool tool_fail_missing(const char *name, const char *where, GError **error)
{
    const char *package = g_str_equal(name, "ncu")                 ? "nsight-compute"
                          : g_str_equal(name, "compute-sanitizer") ? "cuda-sanitizer-api"
                                                                   : name;
    return fail(error,
                "%s was not found%s; load your site's CUDA module, or install it with `conda "
                "install -c conda-forge %s`",
                name, where, package);
}
