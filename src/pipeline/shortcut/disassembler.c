/* nvdisasm takes a third of a second to build its tables. In raw mode it opens its input, builds
 * them, and opens the input again; a FIFO put in its place meanwhile holds it there until the real
 * code is ready. Only sections that have not been seen before are handed to it. */
#include "base/file.h"
#include "base/words.h"
#include "pipeline/shortcut/rawsass.h"
#include "pipeline/shortcut/shortcut.h"
#include "pipeline/shortcut/standby.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Standby *standby;
    char *program, *machine;
    char *input, *spare; /* what is about to replace the input */
    int events;
    RawSass *known;
} State;

/* Not libinotifytools, whose one set of watches is the watcher's. */
static bool park(GPid pid, void *data, GCancellable *stop)
{
    enum { CHECK_MS = 10, PATIENCE_CHECKS = 3000 };
    State *state = data;
    for (int checks = 0;
         checks < PATIENCE_CHECKS && process_is_running(pid) && !g_cancellable_is_cancelled(stop);
         checks++)
        if (poll(&(struct pollfd){state->events, POLLIN, 0}, 1, CHECK_MS) == 1)
            return mkfifo(state->spare, 0600) == 0 && rename(state->spare, state->input) == 0;
    return false;
}

static void drop_standby(State *state)
{
    g_clear_pointer(&state->standby, standby_free);
}

static void start(State *state, const Recipe *recipe, bool is_background)
{
    const char *program = *recipe->toolkit->disassemblers;
    g_autofree char *machine = g_strdup_printf("SM%u%s", target_number(&recipe->target),
                                               strchr(recipe->target.sass, 'a') ? "a" : "");
    bool is_same =
        g_strcmp0(program, state->program) == 0 && g_strcmp0(machine, state->machine) == 0;
    if (is_same && standby_is_alive(state->standby))
        return;
    drop_standby(state);
    if (!is_same)
        g_clear_pointer(&state->known, raw_sass_free);
    set_string(&state->program, program);
    set_string(&state->machine, machine);
    /* Closing one takes the kernel tens of milliseconds, so it is kept and emptied instead. */
    if (state->events <= 0)
        state->events = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    for (char stale[4096]; read(state->events, stale, sizeof stale) > 0;)
        continue;

    g_autoptr(Scratch) folder = program && !recipe->flags.debug ? scratch_new(NULL) : NULL;
    if (!folder)
        return;
    g_free(state->input);
    g_free(state->spare);
    state->input = g_build_filename(folder, "code", NULL);
    state->spare = g_build_filename(folder, "spare", NULL);
    g_autoptr(GBytes) placeholder = bytes_from_data((char[16]){0}, 16);
    if (!file_write(state->input, placeholder, NULL) ||
        inotify_add_watch(state->events, state->input, IN_CLOSE_NOWRITE | IN_ONESHOT) < 0)
        return;
    Command command = {
        .argv = WORDS(program, "-b", machine, "-base", RAW_SASS_BASE_TEXT, state->input)};
    state->standby = standby_start(&command, g_steal_pointer(&folder), park, state, is_background);
}

static void begin(void *state, const Recipe *recipe)
{
    start(state, recipe, false);
}

static void prepare(void *state, const Work *work)
{
    start(state, work->recipe, true);
}

static bool learn(State *state, GBytes *code, GCancellable *cancel)
{
    if (!state->standby || !standby_claim(state->standby, cancel))
        return false;
    g_auto(Output) output = {0};
    bool ok = file_write(state->spare, code, NULL) && rename(state->spare, state->input) == 0 &&
              standby_finish(state->standby, cancel, &output) && output.succeeded &&
              !*bytes_text(output.err) && raw_sass_learn(state->known, bytes_text(output.out));
    drop_standby(state);
    return ok;
}

static bool take(void *data, Work *work)
{
    State *state = data;
    Products *products = work->products;
    g_autoptr(Cubin) cubin = cubin_new(products->cubin, NULL);
    if (!cubin || !ptx_has_places(products->ptx) ||
        !raw_sass_applies(cubin, work->recipe->toolkit->disassembler_version))
        return false;
    state->known = state->known ? state->known : raw_sass_new();
    g_autoptr(GBytes) code = raw_sass_gather(state->known, cubin);
    if (g_bytes_get_size(code) && !learn(state, code, work->job->cancel))
        return false;
    return (products->sass = raw_sass_compose(state->known, cubin)) != NULL;
}

static void clear(void *data)
{
    State *state = data;
    drop_standby(state);
    if (state->events > 0)
        close(state->events);
    g_clear_pointer(&state->known, raw_sass_free);
    g_free(state->program);
    g_free(state->machine);
    g_free(state->input);
    g_free(state->spare);
}

const Shortcut shortcut_warm_disassembler = {"a disassembler started ahead",
                                             STAGE_DISASSEMBLING,
                                             sizeof(State),
                                             begin,
                                             take,
                                             prepare,
                                             clear};
