#include "base/file.h"

#include "base/path.h"
#include "base/words.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_with_errno(GError **error, const char *verb, const char *path)
{
    int number = errno;
    ErrorCode code = number == ENOSPC || number == EDQUOT ? ERROR_NO_ROOM : ERROR_OTHER;
    return fail_with(error, code, "cannot %s %s: %s", verb, path_for_display(path),
                     g_strerror(number));
}

GBytes *file_read(const char *path, size_t limit, GError **error)
{
    struct stat status;
    char *content;
    size_t size;
    if (stat(path, &status) != 0)
        fail_with_errno(error, "read", path);
    else if (!S_ISREG(status.st_mode))
        fail(error, "%s is not a regular file", path_for_display(path));
    else if ((size_t)status.st_size > limit)
        fail(error, "%s is larger than the limit of %zu MiB", path_for_display(path), limit / MIB);
    else if (g_file_get_contents(path, &content, &size, error))
        return g_bytes_new_take(content, size);
    return NULL;
}

GBytes *file_map(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

size_t file_peek(const char *path, void *buffer, size_t size)
{
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ssize_t count = descriptor < 0 ? 0 : pread(descriptor, buffer, size, 0);
    if (descriptor >= 0)
        close(descriptor);
    return (size_t)MAX(count, 0);
}

static bool make_parents(const char *path, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(path);
    return g_mkdir_with_parents(parent, 0700) == 0 || fail_with_errno(error, "create", parent);
}

static bool write_and_close(FILE *stream, GBytes *content)
{
    if (!stream)
        return false;
    size_t size = g_bytes_get_size(content);
    bool written = fwrite(bytes_text(content), 1, size, stream) == size;
    return fclose(stream) == 0 && written;
}

bool file_write(const char *path, GBytes *content, GError **error)
{
    return make_parents(path, error) &&
           (write_and_close(fopen(path, "we"), content) || fail_with_errno(error, "write", path));
}

char *file_write_in(const char *folder, const char *name, GBytes *content, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return file_write(path, content, error) ? g_steal_pointer(&path) : NULL;
}

char *file_write_text_in(const char *folder, const char *name, const char *text, GError **error)
{
    g_autoptr(GBytes) content = g_bytes_new_static(text, strlen(text));
    return file_write_in(folder, name, content, error);
}

bool file_replace(const char *path, GBytes *content, GError **error)
{
    if (!make_parents(path, error))
        return false;
    /* g_file_set_contents would fsync, which takes longer than a cached build. */
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0600);
    if (descriptor >= 0 && write_and_close(fdopen(descriptor, "w"), content) &&
        rename(draft, path) == 0)
        return true;
    fail_with_errno(error, "write", path);
    unlink(draft);
    return false;
}

bool file_copy(const char *from, const char *to, GError **error)
{
    g_autoptr(GFile) source = g_vfs_get_file_for_path(g_vfs_get_local(), from);
    g_autoptr(GFile) target = g_vfs_get_file_for_path(g_vfs_get_local(), to);
    return make_parents(to, error) &&
           g_file_copy(source, target, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, error);
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *walk G_GNUC_UNUSED)
{
    g_remove(path);
    return 0;
}

void file_remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

bool file_is_program(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && access(path, X_OK) == 0;
}

char *file_stamp(const char *path, gint64 *changed_at)
{
    /* On NFS, stat may answer from a stale cache, while open asks the server. */
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    struct stat status;
    bool known = fstat(descriptor, &status) == 0;
    close(descriptor);
    if (!known)
        return NULL;
    gint64 time = status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000;
    if (changed_at)
        *changed_at = S_ISDIR(status.st_mode) ? 0 : time;
    if (S_ISDIR(status.st_mode))
        return g_strdup(FOLDER_STAMP);
    return g_strdup_printf("%jx:%jx:%jx.%lx:%jx.%lx", (uintmax_t)status.st_ino,
                           (uintmax_t)status.st_size, (uintmax_t)status.st_mtim.tv_sec,
                           status.st_mtim.tv_nsec, (uintmax_t)status.st_ctim.tv_sec,
                           status.st_ctim.tv_nsec);
}

const char *bytes_text(GBytes *bytes)
{
    const char *text = bytes ? g_bytes_get_data(bytes, NULL) : NULL;
    return text ? text : "";
}

GBytes *bytes_from_data(const void *data, size_t size)
{
    return g_string_free_to_bytes(g_string_new_len(size ? data : "", (gssize)size));
}

GBytes *bytes_from_text(const char *text)
{
    return bytes_from_data(text, strlen(text));
}

void bytes_replace(GBytes **text, const char *from, const char *to)
{
    if (!strstr(bytes_text(*text), from))
        return;
    char *replaced = replace_all(bytes_text(*text), from, to);
    g_bytes_unref(*text);
    *text = g_bytes_new_take(replaced, strlen(replaced));
}
