#include "ui/term/terminal.h"

#include "base/path.h"
#include "base/words.h"
#include "ui/term/mouse.h"
#include "ui/term/pacing.h"

#include <curses.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <term.h>
#include <unistd.h>

enum { ESCAPE_DELAY_MS = 25 };

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGQUIT};
static struct sigaction earlier_handlers[G_N_ELEMENTS(crash_signals)];
static struct sigaction curses_stop_handler, stop_handler;
static pid_t owner;
static SCREEN *screen;
static int cursor_x = -1, cursor_y;
static Rect urgent;

static void restore_handlers(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(crash_signals); i++)
        sigaction(crash_signals[i], &earlier_handlers[i], NULL);
}

/* Not safe in a handler, strictly; but the alternative is a shell left in raw mode. */
static void on_crash(int number)
{
    restore_handlers();
    mouse_use_long_reports(false);
    endwin();
    raise(number);
}

/* A child that is just being started still has our handlers, and must not paint. */
static void on_stop(int number)
{
    if (getpid() == owner)
        curses_stop_handler.sa_handler(number);
}

static void guard_stop_handler(void)
{
    owner = getpid();
    sigaction(SIGTSTP, NULL, &curses_stop_handler);
    stop_handler = curses_stop_handler;
    if (stop_handler.sa_handler != SIG_IGN && stop_handler.sa_handler != SIG_DFL)
        stop_handler.sa_handler = on_stop;
    sigaction(SIGTSTP, &stop_handler, NULL);
}

bool terminal_check(GError **error)
{
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0)
        return true;
    return fail(error,
                "the viewer needs a terminal (with ssh, use -t); for text, run `cupane show FILE`");
}

/* A terminal's own description may lack the keys as other terminals and tmux send them. */
static void define_common_keys(void)
{
    static const struct {
        const char *sequence;
        int code;
    } keys[] = {{"\033[H", KEY_HOME},  {"\033[F", KEY_END},  {"\033[1~", KEY_HOME},
                {"\033[4~", KEY_END},  {"\033[A", KEY_UP},   {"\033[B", KEY_DOWN},
                {"\033[C", KEY_RIGHT}, {"\033[D", KEY_LEFT}, {"\033[Z", KEY_BTAB}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (key_defined(keys[i].sequence) == 0)
            define_key(keys[i].sequence, keys[i].code);
}

/* A login node often lacks the description of a new terminal; they all speak xterm. */
static const char *find_description(void)
{
    const char *own = g_getenv("TERM") ? g_getenv("TERM") : "";
    for (const char *const *name = WORDS(own, "xterm-256color", "xterm", "vt100"); *name; name++) {
        int status;
        if (**name && setupterm(*name, STDOUT_FILENO, &status) == OK) {
            del_curterm(cur_term);
            return *name;
        }
    }
    return NULL;
}

/* The ncurses of the portable tarball cannot read the system's folders, so it brings its own. The
 * empty item keeps those for other programs. */
static void use_bundled_descriptions(void)
{
    g_autofree char *program = path_resolve("/proc/self/exe", NULL);
    g_autofree char *folder = path_normalise("../../lib/cupane/terminfo", program);
    g_autofree char *list = g_strconcat(folder, ":", g_getenv("TERMINFO_DIRS"), NULL);
    if (g_file_test(folder, G_FILE_TEST_IS_DIR))
        g_setenv("TERMINFO_DIRS", list, TRUE);
}

bool terminal_start(bool with_mouse, bool is_link_slow, GError **error)
{
    /* Exported, these would pin the size. */
    g_unsetenv("LINES");
    g_unsetenv("COLUMNS");
    use_bundled_descriptions();
    const char *name = find_description();
    screen = name ? newterm(name, stdout, stdin) : NULL;
    if (!screen)
        return fail(error,
                    "no terminal description was found; set TERMINFO_DIRS to where they are");

    for (size_t i = 0; i < G_N_ELEMENTS(crash_signals); i++)
        sigaction(crash_signals[i], &(struct sigaction){.sa_handler = on_crash},
                  &earlier_handlers[i]);
    guard_stop_handler();
    raw();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    idlok(stdscr, TRUE);
    set_escdelay(ESCAPE_DELAY_MS);
    typeahead(-1);
    define_common_keys();
    pacing_start(is_link_slow);
    if (has_colors()) {
        start_color();
        use_default_colors();
    }
    if (with_mouse)
        mouse_start();
    return true;
}

void terminal_stop(void)
{
    if (!screen)
        return;
    restore_handlers();
    if (!isendwin())
        terminal_leave();
}

static Key special_key(wint_t code)
{
    static const struct {
        wint_t code;
        Key key;
    } keys[] = {{KEY_UP, PRESS_UP},         {KEY_DOWN, PRESS_DOWN},
                {KEY_LEFT, PRESS_LEFT},     {KEY_RIGHT, PRESS_RIGHT},
                {KEY_HOME, PRESS_HOME},     {KEY_END, PRESS_END},
                {KEY_PPAGE, PRESS_PAGE_UP}, {KEY_NPAGE, PRESS_PAGE_DOWN},
                {KEY_DC, PRESS_DELETE},     {KEY_BTAB, PRESS_SHIFT_TAB},
                {KEY_ENTER, PRESS_ENTER},   {KEY_BACKSPACE, PRESS_BACKSPACE}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i].code == code)
            return keys[i].key;
    return code >= KEY_F(1) && code <= KEY_F(12) ? PRESS_F1 + code - KEY_F(1) : 0;
}

bool terminal_read(Event *event)
{
    wint_t code;
    for (int kind; (kind = get_wch(&code)) != ERR;) {
        if (kind == KEY_CODE_YES && pacing_takes((int)code))
            continue;
        Key key = kind == KEY_CODE_YES ? special_key(code) : code;
        if (key == '\n' || key == '\b')
            key = key == '\n' ? PRESS_ENTER : PRESS_BACKSPACE;
        *event = (Event){.kind = EVENT_KEY, .key = key};
        if (key || (kind == KEY_CODE_YES && mouse_read((int)code, event))) {
            pacing_key_came();
            return true;
        }
    }
    return false;
}

void terminal_resize(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(size.ws_row, size.ws_col);
    terminal_redraw();
}

Rect terminal_screen(void)
{
    return (Rect){.width = COLS, .height = LINES};
}

int terminal_colours(void)
{
    const char *refusal = g_getenv("NO_COLOR");
    return has_colors() && !(refusal && *refusal) ? COLORS : 0;
}

void terminal_place_cursor(int x, int y)
{
    cursor_x = x;
    cursor_y = y;
}

void terminal_mark_urgent(Rect rect)
{
    urgent = rect;
}

/* Colours take four times the bytes of the text. What is beside it stays as it was. */
static void keep_only_urgent(void)
{
    int end = urgent.x + urgent.width;
    for (int y = urgent.y; y < urgent.y + urgent.height; y++) {
        copywin(curscr, stdscr, y, 0, y, 0, y, urgent.x - 1, FALSE);
        copywin(curscr, stdscr, y, end, y, end, y, COLS - 1, FALSE);
        mvchgat(y, urgent.x, urgent.width, A_NORMAL, 0, NULL);
    }
}

bool terminal_flush(void)
{
    bool is_whole = !urgent.width || cursor_x >= 0 || !pacing_is_hurried();
    if (!is_whole)
        keep_only_urgent();
    urgent = (Rect){0};
    leaveok(stdscr, cursor_x < 0);
    if (cursor_x >= 0)
        move(cursor_y, cursor_x);
    curs_set(cursor_x >= 0);
    refresh();
    pacing_frame_sent();
    cursor_x = -1;
    return is_whole;
}

char *terminal_text(void)
{
    GString *text = g_string_new("");
    int size = COLS * CCHARW_MAX;
    g_autofree wchar_t *row = g_new0(wchar_t, size + 1);
    for (int y = 0; y < LINES; y++) {
        mvinnwstr(y, 0, row, size);
        g_autofree char *line = g_ucs4_to_utf8((gunichar *)row, -1, NULL, NULL, NULL);
        g_string_append_printf(text, "%s\n", line ? g_strchomp(line) : "");
    }
    return g_string_free(text, FALSE);
}

void terminal_redraw(void)
{
    clearok(curscr, TRUE);
}

void terminal_leave(void)
{
    pacing_drain();
    mouse_use_long_reports(false);
    endwin();
    /* Else, stopping the other program would have curses paint over it. */
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
}

void terminal_return(void)
{
    sigaction(SIGTSTP, &stop_handler, NULL);
    refresh();
    mouse_use_long_reports(true);
    terminal_resize();
}

void terminal_suspend(void)
{
    terminal_leave();
    kill(0, SIGTSTP);
    terminal_return();
}
