#include "pipeline/readable.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "toolchain/filetype.h"

static bool check_encoding(const char *path, Tree *tree, GError **error)
{
    g_autoptr(GBytes) content = tree_read(tree, path, error);
    if (!content)
        return false;
    const char *text = bytes_text(content);
    size_t size = g_bytes_get_size(content);
    if (after_prefix(text, "\xFF\xFE") || after_prefix(text, "\xFE\xFF") ||
        (size >= 4 && (!text[0] != !text[1]) && (!text[2] != !text[3])))
        return fail(error,
                    "%s is saved as UTF-16, which nvcc cannot read; save it as UTF-8 "
                    "(iconv -f UTF-16 -t UTF-8)",
                    path_for_display(path));
    return true;
}

bool check_compilable(const char *path, GError **error)
{
    if (is_fortran_name(path))
        return fail(error, "%s is Fortran; give its build with --build 'COMMAND' --artifact PATH",
                    path_for_display(path));
    if (!is_source_name(path))
        return fail(error,
                    "%s is not CUDA source; cupane opens .cu files, their "
                    "headers, Triton's .py files, and built code (.ptx, .cubin, .o, .so, programs)",
                    path_for_display(path));
    return true;
}

bool check_readable(const char *path, const Request *request, Tree *tree, GError **error)
{
    g_autofree char *stamp = tree_stamp(tree, path, NULL);
    /* The user's command may have yet to make it. */
    if (g_strcmp0(path, request->artifact) == 0 || (stamp && is_artifact(path)))
        return true;
    bool may_have_own_build = request->build || is_fortran_name(path) || is_python_name(path);
    return (!stamp || may_have_own_build || check_compilable(path, error)) &&
           check_encoding(path, tree, error);
}

bool check_sizes(const Inputs *inputs, Tree *tree, GError **error)
{
    FOR_EACH_VALUE(const Input, input, inputs->all)
        if (input->kind < INPUT_SYSTEM && input->stamp && !input->hash &&
            !check_encoding(input->path, tree, error))
            return false;
    return true;
}

bool check_encodings(const Inputs *inputs, Tree *tree, GError **error)
{
    FOR_EACH_VALUE(const Input, input, inputs->all)
        if (input->kind < INPUT_SYSTEM && !check_encoding(input->path, tree, error))
            return false;
    return true;
}
