#include "ui/viewer/clipboard.h"

#include "base/file.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/task.h"
#include "base/words.h"

#include <stdio.h>
#include <string.h>

/* Terminals drop or garble longer sequences. */
enum { TERMINAL_LIMIT = 512 * 1024, TMUX_TIME_LIMIT_MS = 5000 };

/* By default tmux drops a program's OSC 52, but passes its own buffers on. */
static void load_tmux_buffer(void *text, GCancellable *cancel)
{
    g_autoptr(Scratch) scratch = scratch_new(NULL);
    g_autofree char *path = scratch ? g_build_filename(scratch, "yanked", NULL) : NULL;
    if (!path || !file_write(path, text, NULL))
        return;
    Command command = {WORDS("tmux", "load-buffer", "-w", path),
                       .time_limit_ms = TMUX_TIME_LIMIT_MS};
    Command before_3_2 = {WORDS("tmux", "load-buffer", path), .time_limit_ms = TMUX_TIME_LIMIT_MS};
    g_autoptr(GBytes) answer = process_capture(&command, cancel, NULL);
    if (!answer)
        g_bytes_unref(process_capture(&before_3_2, cancel, NULL));
}

void clipboard_copy(Viewer *viewer, const char *text)
{
    static const TaskSteps steps = {load_tmux_buffer, NULL, (GDestroyNotify)g_bytes_unref};
    size_t size = strlen(text);
    if (g_getenv("TMUX")) {
        task_start(&steps, bytes_from_text(text), NULL);
    } else if (size > TERMINAL_LIMIT) {
        viewer_say(viewer, "too much for a terminal's clipboard; use cupane export");
        return;
    } else {
        g_autofree char *encoded = g_base64_encode((const guchar *)text, size);
        printf("\033]52;c;%s\a", encoded);
        fflush(stdout);
    }
    unsigned lines = size && text[size - 1] != '\n';
    for (const char *at = text; (at = strchr(at, '\n')); at++)
        lines++;
    viewer_say(viewer, "copied %u line%s", lines, plural(lines));
}
