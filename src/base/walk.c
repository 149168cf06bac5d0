#include "base/walk.h"

#include "base/words.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

enum { NAME_LIMIT = 200000 };

static bool is_folder(DIR *parent, const struct dirent *entry)
{
    struct stat status;
    if (entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_DIR;
    return fstatat(dirfd(parent), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISDIR(status.st_mode);
}

GPtrArray *walk_files(const char *folder, bool (*wanted)(const char *name), GCancellable *cancel)
{
    GPtrArray *files = words_new();
    g_autoptr(GPtrArray) folders = words_new();
    words_add(folders, "");
    unsigned seen = 0;
    for (unsigned i = 0;
         i < folders->len && seen < NAME_LIMIT && !g_cancellable_is_cancelled(cancel); i++) {
        const char *relative = folders->pdata[i];
        g_autofree char *path = g_build_filename(folder, relative, NULL);
        DIR *directory = opendir(path);
        if (!directory)
            continue;
        for (const struct dirent *entry; (entry = readdir(directory)); seen++) {
            if (entry->d_name[0] == '.')
                continue;
            if (is_folder(directory, entry))
                words_add_printf(folders, "%s%s/", relative, entry->d_name);
            else if (wanted(entry->d_name))
                words_add_printf(files, "%s%s", relative, entry->d_name);
        }
        closedir(directory);
    }
    g_ptr_array_sort(files, words_compare);
    return files;
}
