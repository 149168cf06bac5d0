#include "ui/term/pacing.h"

#include <curses.h>
#include <glib.h>

enum { KEY_STATUS_OK = KEY_MAX + 1001, FRAMES_IN_FLIGHT = 2, BURST_FRAMES = 4 };
enum { BURST_GAP_MS = 60, SLOW_MS = 150, PATIENCE_MS = 3000, FIRST_PATIENCE_MS = 300 };
enum { REPEAT_GAP_MS = 100, RELEASE_MS = 400, HURRIED_GAP_MS = 100 };

/* The first frame asks, so that it is known early whether this terminal answers. */
static unsigned unanswered, burst = BURST_FRAMES;
static bool is_slow, is_always_slow, is_repeating;
static bool has_answered;
static gint64 sent_at, asked_at, key_at;

static int milliseconds_since(gint64 time)
{
    return (int)MIN((g_get_monotonic_time() - time) / G_TIME_SPAN_MILLISECOND, G_MAXINT);
}

void pacing_key_came(void)
{
    is_repeating = milliseconds_since(key_at) < REPEAT_GAP_MS;
    key_at = g_get_monotonic_time();
}

bool pacing_is_hurried(void)
{
    return (is_slow || is_always_slow) && is_repeating && milliseconds_since(key_at) < RELEASE_MS;
}

void pacing_start(bool is_known_slow)
{
    is_always_slow = is_known_slow;
    define_key("\033[0n", KEY_STATUS_OK);
}

bool pacing_allows_frame(void)
{
    if (has_answered && milliseconds_since(asked_at) > PATIENCE_MS)
        unanswered = 0;
    if (pacing_is_hurried())
        return unanswered <= FRAMES_IN_FLIGHT && milliseconds_since(sent_at) >= HURRIED_GAP_MS;
    return unanswered < (is_slow ? 1 : FRAMES_IN_FLIGHT);
}

void pacing_frame_sent(void)
{
    burst = !sent_at || milliseconds_since(sent_at) < BURST_GAP_MS || unanswered || is_slow
                ? burst + 1
                : 0;
    sent_at = g_get_monotonic_time();
    /* A terminal that has never answered is asked only once. */
    if (burst < BURST_FRAMES || (unanswered && !has_answered))
        return;
    fputs("\033[5n", stdout);
    fflush(stdout);
    unanswered++;
    asked_at = sent_at;
}

bool pacing_takes(int code)
{
    if (code != KEY_STATUS_OK)
        return false;
    has_answered = true;
    if (unanswered == 1)
        is_slow = milliseconds_since(asked_at) > SLOW_MS;
    unanswered -= unanswered > 0;
    return true;
}

void pacing_drain(void)
{
    int left;
    while (unanswered && (left = (has_answered ? PATIENCE_MS : FIRST_PATIENCE_MS) -
                                 milliseconds_since(asked_at)) > 0) {
        timeout(left);
        int code = getch();
        timeout(0);
        if (code == ERR)
            return;
        pacing_takes(code);
    }
}
