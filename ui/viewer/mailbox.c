#include "ui/viewer/mailbox.h"

#include "base/path.h"
#include "base/scratch.h"
#include "base/words.h"
#include "toolchain/project/project.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

enum { NAME_DIGITS = 24 };

struct Mailbox {
    Scratch *folder;
    int socket;
    unsigned source;
    PlaceReader take;
    void *data;
};

typedef struct {
    unsigned line;
    char path[PATH_MAX];
} Message;

static char *project_name(const char *file)
{
    g_autofree char *real = path_resolve(file, NULL);
    g_autofree char *root = project_root(real);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, root, -1);
    return g_strdup_printf("viewer-%.*s", NAME_DIGITS, hash);
}

/* A socket's address is short, so it is reached through the descriptor of its folder. */
static int open_socket(const char *path, bool listens)
{
    g_autofree char *parent = g_path_get_dirname(path);
    int folder = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct stat status;
    if (folder < 0)
        return -1;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", folder,
               path_name(path));
    bool is_ours = fstat(folder, &status) == 0 && status.st_uid == geteuid();
    int descriptor = is_ours ? socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0) : -1;
    const struct sockaddr *name = (struct sockaddr *)&address;
    if (descriptor >= 0 && (listens ? bind(descriptor, name, sizeof address)
                                    : connect(descriptor, name, sizeof address)) != 0) {
        close(descriptor);
        descriptor = -1;
    }
    close(folder);
    return descriptor;
}

/* Of several that wait, only the last counts. */
static gboolean on_message(int descriptor, GIOCondition condition G_GNUC_UNUSED, void *data)
{
    const Mailbox *mailbox = data;
    Message message = {0};
    while (recv(descriptor, &message, sizeof message, 0) > 0)
        continue;
    message.path[sizeof message.path - 1] = '\0';
    if (g_path_is_absolute(message.path))
        mailbox->take(message.path, message.line, mailbox->data);
    return G_SOURCE_CONTINUE;
}

Mailbox *mailbox_open(const char *file, PlaceReader take, void *data)
{
    g_autoptr(Scratch) folder = scratch_new(NULL);
    g_autofree char *name = project_name(file);
    g_autofree char *path = folder ? g_build_filename(folder, name, NULL) : NULL;
    int descriptor = path ? open_socket(path, true) : -1;
    if (descriptor < 0)
        return NULL;
    Mailbox *mailbox = g_new(Mailbox, 1);
    *mailbox = (Mailbox){
        .folder = g_steal_pointer(&folder), .socket = descriptor, .take = take, .data = data};
    mailbox->source = g_unix_fd_add(descriptor, G_IO_IN, on_message, mailbox);
    return mailbox;
}

void mailbox_close(Mailbox *mailbox)
{
    if (!mailbox)
        return;
    g_source_remove(mailbox->source);
    close(mailbox->socket);
    scratch_free(mailbox->folder);
    g_free(mailbox);
}

static gint64 made_at(const char *path)
{
    struct stat status = {0};
    lstat(path, &status);
    return status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
}

static int newest_first(const void *left, const void *right)
{
    gint64 a = made_at(*(char *const *)left), b = made_at(*(char *const *)right);
    return (a < b) - (a > b);
}

bool mailbox_send(const char *path, unsigned line, GError **error)
{
    g_autofree char *name = project_name(path);
    g_autofree char *pattern = g_strconcat("cupane-*/*/", name, NULL);
    g_autoptr(GPtrArray) sockets = path_glob(g_get_tmp_dir(), pattern);
    g_ptr_array_sort(sockets, newest_first);
    Message message = {.line = line};
    g_strlcpy(message.path, path, sizeof message.path);
    for (unsigned i = 0; i < sockets->len; i++) {
        int descriptor = open_socket(sockets->pdata[i], false);
        if (descriptor < 0)
            continue;
        bool is_sent = send(descriptor, &message, sizeof message, 0) > 0;
        close(descriptor);
        return is_sent || fail(error, "the viewer does not listen; it may be suspended");
    }
    return fail(error, "no viewer of the project of %s runs on this machine",
                path_for_display(path));
}
