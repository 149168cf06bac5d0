/* A held key over a link of 128 kbit/s, with 240 ms there and back. */
#include "base/words.h"
#include "tests/bench/bench.h"

#include <poll.h>
#include <unistd.h>

enum { ONE_WAY_MS = 120, BYTES_A_MS = 16, KEY_GAP_MS = 33, QUIET_MS = 1000, HOLDS = 9 };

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

/* From the last key to the last byte on screen. */
static double hold_key(Session *session, int keys)
{
    g_autoptr(GArray) up_packets = g_array_new(FALSE, FALSE, sizeof(Packet));
    g_autoptr(GArray) down_packets = g_array_new(FALSE, FALSE, sizeof(Packet));
    Wire up = {.packets = up_packets}, down = {.packets = down_packets};
    double typed_at = 0, shown_at = now_ms();
    while (keys || down_packets->len || now_ms() < MAX(typed_at, shown_at) + QUIET_MS) {
        Packet packet = {0};
        if (keys && now_ms() >= typed_at + KEY_GAP_MS) {
            wire_send(&up, (Packet){.size = 1, .bytes = "j"});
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
            Packet answer = {0};
            answer.size =
                vterm_output_read(session->terminal, answer.bytes, sizeof answer.bytes - 1);
            wire_send(&up, answer);
        }
    }
    return shown_at - typed_at;
}

void bench_link(void)
{
    Session session;
    g_autoptr(GArray) lags = samples_new();
    session_start(&session, WORDS("cub.cu"));
    session_wait_for(&session, "built in");
    session_type(&session, "\t\t");
    for (int i = 0; i < HOLDS; i++) {
        session_type(&session, "g");
        session_settle(&session, QUIET_MS / 4);
        samples_add(lags, hold_key(&session, 60 + 3 * i));
    }
    session_stop(&session);
    report("lag behind a key held in the SASS, median", percentile(lags, 50), "ms", "under 500");
    report("  at worst", percentile(lags, 100), "ms", "");
}
