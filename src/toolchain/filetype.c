#include "toolchain/filetype.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"

#include <elf.h>
#include <string.h>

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

bool is_unit_name(const char *path)
{
    return has_extension(path, WORDS(".cu"));
}

bool is_fortran_name(const char *path)
{
    return has_extension(path, WORDS(".cuf", ".f90", ".f95", ".f03", ".f08", ".f", ".for"));
}

bool is_artifact(const char *path)
{
    char start[SELFMAG];
    return has_extension(path, WORDS(".ptx", ".cubin", ".fatbin", ".o", ".a", ".so")) ||
           (!is_source_name(path) && file_peek(path, start, sizeof start) == sizeof start &&
            memcmp(start, ELFMAG, SELFMAG) == 0);
}

bool file_is_cubin(const char *path)
{
    Elf64_Ehdr header;
    return file_peek(path, &header, sizeof header) == sizeof header &&
           memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_machine == EM_CUDA;
}
