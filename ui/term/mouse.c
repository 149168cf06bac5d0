#include "ui/term/mouse.h"

#include <curses.h>

#define LONG_REPORT "\033[<"

enum {
    DOUBLE_CLICK_MS = 400,
    WHEEL_ROWS = 3,
    REPORT_DELAY_MS = 25,
    KEY_LONG_REPORT = KEY_MAX + 1000
};

static bool needs_long_reports;

void mouse_use_long_reports(bool is_on)
{
    if (needs_long_reports) {
        fputs(is_on ? "\033[?1006h" : "\033[?1006l", stdout);
        fflush(stdout);
    }
}

void mouse_start(void)
{
    bool has_reports = mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL) != 0;
    mouseinterval(0);
    /* The descriptions of tmux and screen have only the old reports, which end at column 223. */
    needs_long_reports = has_reports && key_defined(LONG_REPORT) == 0 &&
                         define_key(LONG_REPORT, KEY_LONG_REPORT) == OK;
    mouse_use_long_reports(true);
}

/* "button;x;yM" for a press. */
static bool read_long_report(MEVENT *mouse)
{
    int numbers[3] = {0}, field = 0, character;
    timeout(REPORT_DELAY_MS);
    while ((character = getch()) == ';' || (character >= '0' && character <= '9')) {
        if (character == ';')
            field = MIN(field + 1, 2);
        else
            numbers[field] = (numbers[field] * 10 + character - '0') % 100000;
    }
    timeout(0);
    *mouse = (MEVENT){.x = numbers[1] - 1, .y = numbers[2] - 1};
    static const mmask_t buttons[] = {
        [0] = BUTTON1_PRESSED, [64] = BUTTON4_PRESSED, [65] = BUTTON5_PRESSED};
    if ((size_t)numbers[0] < G_N_ELEMENTS(buttons))
        mouse->bstate = buttons[numbers[0]];
    return character == 'M';
}

bool mouse_read(int code, Event *event)
{
    static gint64 clicked_at;
    static int clicked_row;
    MEVENT mouse;
    if (!(code == KEY_MOUSE && getmouse(&mouse) == OK) &&
        !(code == KEY_LONG_REPORT && read_long_report(&mouse)))
        return false;
    *event = (Event){.kind = EVENT_WHEEL, .x = mouse.x, .y = mouse.y};
    if (mouse.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED))
        event->rows = mouse.bstate & BUTTON4_PRESSED ? -WHEEL_ROWS : WHEEL_ROWS;
    if (!(mouse.bstate & BUTTON1_PRESSED))
        return event->rows != 0;
    gint64 now = g_get_monotonic_time();
    bool is_second =
        mouse.y == clicked_row && now - clicked_at < DOUBLE_CLICK_MS * G_TIME_SPAN_MILLISECOND;
    event->kind = is_second ? EVENT_DOUBLE_CLICK : EVENT_CLICK;
    clicked_at = is_second ? 0 : now;
    clicked_row = mouse.y;
    return true;
}
