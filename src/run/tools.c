#include "run/tools.h"

#include "toolchain/locate.h"

char *tool_find(const Toolkit *toolkit, const char *name)
{
    g_autoptr(GPtrArray) found = find_cuda_programs(name);
    if (found->len)
        return g_strdup(found->pdata[0]);
    g_autofree char *beside =
        toolkit && toolkit->compiler ? g_path_get_dirname(toolkit->compiler) : NULL;
    return beside ? find_program_in(beside, name) : NULL;
}

bool tool_fail_missing(const char *name, const char *where, GError **error)
{
    const char *package = name;
    if (g_str_equal(name, "ncu"))
        package = "nsight-compute";
    else if (g_str_equal(name, "compute-sanitizer"))
        package = "cuda-sanitizer-api";
    return fail(error,
                "%s was not found%s; load your site's CUDA module, or install it with `conda "
                "install -c conda-forge %s`",
                name, where, package);
}
