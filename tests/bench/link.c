/* A held key over a link of 128 kbit/s, with 240 ms there and back. */
#include "base/words.h"
#include "tests/bench/bench.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { ONE_WAY_MS = 120, BYTES_A_MS = 16, KEY_GAP_MS = 33, QUIET_MS = 800, HOLDS = 7 };

typedef struct {
    double due;
    size_t size;
    char bytes[256];
} Packet;

typedef struct {
    GArray *packets;
    double free_at;
} Wire;

static void wire_send(Wire *wire, Packet packet)
{
    wire->free_at = MAX(wire->free_at, now_ms()) + (double)packet.size / BYTES_A_MS;
    packet.due = wire->free_at + ONE_WAY_MS;
    if (packet.size)
        g_array_append_val(wire->packets, packet);
}

static bool wire_receive(Wire *wire, Packet *packet)
{
    if (!wire->packets->len || g_array_index(wire->packets, Packet, 0).due > now_ms())
        return false;
    *packet = g_array_index(wire->packets, Packet, 0);
    g_array_remove_index(wire->packets, 0);
    return true;
}

/* The text of the last pane, with its cursor. */
static char *last_pane(const Session *session)
{
    VTermScreen *screen = vterm_obtain_screen(session->terminal);
    VTermScreenCell cell = {0};
    int rows, columns;
    vterm_get_size(session->terminal, &rows, &columns);
    VTermPos border = {.row = 1, .col = columns};
    while (border.col-- > 0 && cell.chars[0] != L'│')
        vterm_screen_get_cell(screen, border, &cell);
    size_t size = (size_t)rows * columns * 4;
    char *text = g_malloc0(size + 1);
    for (int row = 2; row < rows - 1; row++) {
        char *end = text + strlen(text);
        vterm_screen_get_text(screen, end, size - (end - text),
                              (VTermRect){row, row + 1, border.col + 2, columns});
        g_strchomp(end);
    }
    return text;
}

typedef struct {
    double cursor, all; /* from the last key until the cursor's pane is right, and everything */
} Lag;

static Lag hold_key(Session *session, char key, int keys)
{
    g_autofree char *pane = last_pane(session);
    g_autoptr(GArray) up_packets = g_array_new(FALSE, FALSE, sizeof(Packet));
    g_autoptr(GArray) down_packets = g_array_new(FALSE, FALSE, sizeof(Packet));
    Wire up = {.packets = up_packets}, down = {.packets = down_packets};
    double typed_at = 0, moved_at = 0, shown_at = now_ms();
    while (keys || down_packets->len || now_ms() < MAX(typed_at, shown_at) + QUIET_MS) {
        Packet packet = {0};
        if (keys && now_ms() >= typed_at + KEY_GAP_MS) {
            wire_send(&up, (Packet){.size = 1, .bytes = {key}});
            typed_at = now_ms();
            keys--;
        }
        if (poll(&(struct pollfd){session->descriptor, POLLIN, 0}, 1, 1) == 1) {
            ssize_t size = read(session->descriptor, packet.bytes, sizeof packet.bytes);
            packet.size = (size_t)MAX(size, 0);
            wire_send(&down, packet);
        }
        while (wire_receive(&up, &packet))
            session_type(session, packet.bytes);
        while (wire_receive(&down, &packet)) {
            vterm_input_write(session->terminal, packet.bytes, packet.size);
            shown_at = now_ms();
            g_autofree char *before = g_steal_pointer(&pane);
            pane = last_pane(session);
            moved_at = g_str_equal(before, pane) ? moved_at : shown_at;
            Packet answer = {0};
            answer.size =
                vterm_output_read(session->terminal, answer.bytes, sizeof answer.bytes - 1);
            wire_send(&up, answer);
        }
    }
    return (Lag){.cursor = moved_at - typed_at, .all = shown_at - typed_at};
}

void bench_link(void)
{
    Session session;
    g_autoptr(GArray) lags = samples_new();
    g_autoptr(GArray) wholes = samples_new();
    session_start(&session, WORDS("cub.cu"));
    session_wait_for(&session, "built in");
    session_type(&session, "\t\t");
    /* In use, the first frame has shown how slow the link is. */
    hold_key(&session, 'j', HOLDS);
    for (int i = 0; i < HOLDS; i++) {
        hold_key(&session, 'g', 1);
        Lag lag = hold_key(&session, 'j', 50 + 5 * i);
        samples_add(lags, lag.cursor);
        samples_add(wholes, lag.all);
    }
    session_stop(&session);
    report("lag behind a key held in the SASS, median", percentile(lags, 50), "ms", "under 500");
    report("  at worst", percentile(lags, 100), "ms", "");
    report("  until all panes have their colours, median", percentile(wholes, 50), "ms", "");
}
