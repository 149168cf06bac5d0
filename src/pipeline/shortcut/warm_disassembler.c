#include "pipeline/shortcut/warm_disassembler.h"

#include "base/file.h"
#include "base/words.h"
#include "pipeline/shortcut/rawsass.h"
#include "pipeline/shortcut/standby.h"

#include <stdio.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

struct WarmDisassembler {
    Standby *standby;
    char *kind;
    char *input, *spare; /* what is about to replace the input */
    int events;          /* not libinotifytools, whose one set of watches is the watcher's */
};

static bool has_looked_at_input(GPid pid G_GNUC_UNUSED, void *data)
{
    const WarmDisassembler *warm = data;
    char event[sizeof(struct inotify_event)];
    return read(warm->events, event, sizeof event) > 0;
}

static bool park(GPid pid, void *data, GCancellable *stop)
{
    WarmDisassembler *warm = data;
    bool is_held = process_await(pid, has_looked_at_input, warm, stop) &&
                   mkfifo(warm->spare, 0600) == 0 && rename(warm->spare, warm->input) == 0;
    /* Closing takes the kernel tens of milliseconds, which nobody waits for here. */
    close(warm->events);
    warm->events = -1;
    return is_held;
}

static char *machine_name(const Recipe *recipe)
{
    return g_strdup_printf("SM%u%s", target_number(&recipe->target),
                           strchr(recipe->target.sass, 'a') ? "a" : "");
}

char *warm_disassembler_kind(const Recipe *recipe)
{
    g_autofree char *machine = machine_name(recipe);
    return g_strconcat(machine, *recipe->toolkit->disassemblers, NULL);
}

WarmDisassembler *warm_disassembler_start(const Recipe *recipe, int niceness)
{
    const char *program = *recipe->toolkit->disassemblers;
    g_autoptr(Scratch) folder = program && !recipe->flags.debug ? scratch_new(NULL) : NULL;
    if (!folder)
        return NULL;
    g_autoptr(WarmDisassembler) warm = g_new(WarmDisassembler, 1);
    *warm = (WarmDisassembler){.kind = warm_disassembler_kind(recipe),
                               .input = g_build_filename(folder, "code", NULL),
                               .spare = g_build_filename(folder, "spare", NULL),
                               .events = inotify_init1(IN_CLOEXEC | IN_NONBLOCK)};
    g_autoptr(GBytes) placeholder = bytes_from_data((char[16]){0}, 16);
    if (!file_write(warm->input, placeholder, NULL) ||
        inotify_add_watch(warm->events, warm->input, IN_CLOSE_NOWRITE | IN_ONESHOT) < 0)
        return NULL;
    g_autofree char *machine = machine_name(recipe);
    Command command = {.argv =
                           WORDS(program, "-b", machine, "-base", RAW_SASS_BASE_TEXT, warm->input),
                       .niceness = niceness};
    warm->standby = standby_start(&command, g_steal_pointer(&folder), park, warm);
    return warm->standby ? g_steal_pointer(&warm) : NULL;
}

void warm_disassembler_free(WarmDisassembler *warm)
{
    if (!warm)
        return;
    standby_free(warm->standby);
    if (warm->events >= 0)
        close(warm->events);
    g_free(warm->kind);
    g_free(warm->input);
    g_free(warm->spare);
    g_free(warm);
}

bool warm_disassembler_fits(const WarmDisassembler *warm, const Recipe *recipe)
{
    g_autofree char *kind = warm_disassembler_kind(recipe);
    return warm && g_str_equal(warm->kind, kind) && standby_is_alive(warm->standby);
}

GBytes *warm_disassembler_run(WarmDisassembler *warm, const GString *code, GCancellable *cancel)
{
    if (!standby_claim(warm->standby, cancel))
        return NULL;
    g_autoptr(GBytes) bytes = g_bytes_new_static(code->str, code->len);
    if (!file_write(warm->spare, bytes, NULL) || rename(warm->spare, warm->input) != 0)
        return NULL;
    g_auto(Output) output = {0};
    if (!standby_finish(warm->standby, cancel, &output) || !output.succeeded)
        return NULL;
    return *bytes_text(output.err) ? NULL : g_steal_pointer(&output.out);
}
