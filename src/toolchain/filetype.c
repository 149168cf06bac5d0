#include "toolchain/filetype.h"

#include "base/path.h"
#include "base/words.h"

static bool has_extension(const char *path, const char *const *extensions)
{
    g_autofree char *extension = g_ascii_strdown(path_extension(path), -1);
    return word_in(extension, extensions);
}

bool is_header_name(const char *path)
{
    return has_extension(path, WORDS(".cuh", ".h", ".hh", ".hpp", ".hxx", ".inl", ".inc", ".ipp",
                                     ".tpp", ".txx", ".cuinc"));
}

bool is_source_name(const char *path)
{
    return has_extension(path, WORDS(".cu", ".cpp", ".cc", ".cxx", ".c")) || is_header_name(path);
}
