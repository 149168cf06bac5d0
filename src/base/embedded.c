#include "base/embedded.h"

#include "base/file.h"

const EmbeddedFile embedded_files[] = {
#include "embedded.inc"
    {NULL, NULL},
};

GBytes *embedded_file(const char *path)
{
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_equal(file->path, path))
            return bytes_from_text(file->text);
    return NULL;
}
