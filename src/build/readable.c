#include "build/readable.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "toolchain/filetype.h"

#include <string.h>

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

bool check_readable(const char *path, Tree *tree, GError **error)
{
    const char *shown = path_for_display(path);
    g_autofree char *stamp = tree_stamp(tree, path, NULL);
    if (g_strcmp0(stamp, FOLDER_STAMP) == 0)
        return fail(error, "%s is a folder; name a .cu file, or run cupane inside it to pick one",
                    shown);
    if (stamp && !is_source_name(path))
        return fail(error, "%s is not CUDA source; cupane opens .cu files and their headers",
                    shown);
    return check_encoding(path, tree, error);
}

bool check_encodings(const Inputs *inputs, Tree *tree, GError **error)
{
    for (unsigned i = 0; i < inputs->all->len; i++)
        if (inputs_at(inputs, i)->kind < INPUT_SYSTEM &&
            !check_encoding(inputs_at(inputs, i)->path, tree, error))
            return false;
    return true;
}
