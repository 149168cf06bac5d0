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

bool is_python_name(const char *path)
{
    return has_extension(path, WORDS(".py"));
}

bool is_fortran_name(const char *path)
{
    return has_extension(path, WORDS(".cuf", ".f90", ".f95", ".f03", ".f08", ".f", ".for"));
}

bool is_artifact(const char *path)
{
    char start[SELFMAG];
    return has_extension(path, WORDS(".ptx", ".cubin", ".fatbin", ".o", ".a", ".so")) ||
           g_file_test(path, G_FILE_TEST_IS_DIR) ||
           (!is_source_name(path) && file_peek(path, start, sizeof start) == sizeof start &&
            memcmp(start, ELFMAG, SELFMAG) == 0);
}

enum { CUPY_HASH_LENGTH = 40 };

size_t cubin_file_offset(const char *path)
{
    char start[CUPY_HASH_LENGTH + SELFMAG] = "";
    file_peek(path, start, sizeof start);
    bool has_hash = memcmp(start + CUPY_HASH_LENGTH, ELFMAG, SELFMAG) == 0 &&
                    strspn(start, "0123456789abcdef") == CUPY_HASH_LENGTH;
    return has_hash ? CUPY_HASH_LENGTH : 0;
}

bool file_is_cubin(const char *path)
{
    char start[CUPY_HASH_LENGTH + sizeof(Elf64_Ehdr)] = "";
    file_peek(path, start, sizeof start);
    Elf64_Ehdr header;
    memcpy(&header, start + cubin_file_offset(path), sizeof header);
    return memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_machine == EM_CUDA;
}
