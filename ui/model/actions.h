/* Everything a key can do. This one table yields the enum, the names used in the settings file,
 * the default keys and the help. */
#pragma once

/* clang-format off */
#define ACTIONS(GROUP, ACTION) \
    GROUP("Moving (a number before a key repeats it)") \
    ACTION(DOWN,            "down",            "j Down",            "down a line") \
    ACTION(UP,              "up",              "k Up",              "up a line") \
    ACTION(HALF_DOWN,       "half-page-down",  "Ctrl-D",            "down half a page") \
    ACTION(HALF_UP,         "half-page-up",    "Ctrl-U",            "up half a page") \
    ACTION(PAGE_DOWN,       "page-down",       "Space Ctrl-F PgDn", "down a page") \
    ACTION(PAGE_UP,         "page-up",         "b Ctrl-B PgUp",     "up a page") \
    ACTION(SCROLL_DOWN,     "scroll-down",     "Ctrl-E",            "scroll down a line") \
    ACTION(SCROLL_UP,       "scroll-up",       "Ctrl-Y",            "scroll up a line") \
    ACTION(FIRST,           "first",           "g Home",            "to the first line; 42g to line 42") \
    ACTION(LAST,            "last",            "G End",             "to the last line; 42G to line 42") \
    ACTION(LEFT,            "left",            "h Left",            "scroll left; in a table, sort by another column") \
    ACTION(RIGHT,           "right",           "l Right",           "scroll right; in a table, sort by the next column") \
    ACTION(REVERSE,         "reverse",         "Ctrl-R",            "sort the table the other way round") \
    ACTION(LEFTMOST,        "leftmost",        "0",                 "scroll all the way left") \
    ACTION(GO_TO,           "go-to",           ":",                 "find a command; go to a line, or an address like 0x1a0") \
    ACTION(SEARCH,          "search",          "/",                 "search this pane") \
    ACTION(SEARCH_NEXT,     "search-next",     "n",                 "next occurrence") \
    ACTION(SEARCH_PREVIOUS, "search-previous", "N",                 "previous occurrence") \
    GROUP("Following the code") \
    ACTION(NEXT_MATCH,      "next-match",      "]",                 "next code of the selected source line") \
    ACTION(PREVIOUS_MATCH,  "previous-match",  "[",                 "previous code of that line") \
    ACTION(CALLER,          "caller",          "<",                 "out to where this code was inlined") \
    ACTION(CALLEE,          "callee",          ">",                 "into the code inlined here") \
    ACTION(FOLLOW,          "follow",          "Enter",             "follow a branch or call; open an item") \
    ACTION(BACK,            "back",            "Ctrl-O Backspace",  "back to before the last jump") \
    ACTION(NEXT_CHANGE,     "next-change",     "c",                 "next changed instruction") \
    ACTION(PREVIOUS_CHANGE, "previous-change", "C",                 "previous changed instruction") \
    ACTION(KERNELS,         "kernels",         "K",                 "choose a kernel") \
    ACTION(NEXT_KERNEL,     "next-kernel",     "}",                 "next kernel") \
    ACTION(PREVIOUS_KERNEL, "previous-kernel", "{",                 "previous kernel") \
    ACTION(SOURCES,         "sources",         "s",                 "choose among this build's source files") \
    ACTION(OPEN,            "open",            "o",                 "open another .cu file") \
    GROUP("Panes") \
    ACTION(NEXT_PANE,       "next-pane",       "Tab",               "the next pane; in a diff, the next form") \
    ACTION(PREVIOUS_PANE,   "previous-pane",   "Shift-Tab",         "the previous pane or form") \
    ACTION(FORM,            "form",            "Ctrl-V",            "choose what this pane shows, such as Triton's IR") \
    ACTION(ZOOM,            "zoom",            "z",                 "zoom this pane; in a diff, fold or unfold") \
    ACTION(WIDEN,           "widen",           "Ctrl-A",            "make this pane wider") \
    ACTION(NARROW,          "narrow",          "Ctrl-X",            "make this pane narrower") \
    ACTION(HIDE_PANE,       "hide-pane",       "x",                 "hide this pane") \
    ACTION(SHOW_PANES,      "show-panes",      "X",                 "show all panes, at their usual widths") \
    GROUP("What is shown") \
    ACTION(DIRECTIVES,      "directives",      ".",                 "PTX directives and comments") \
    ACTION(LOCATIONS,       "locations",       ",",                 "PTX .loc lines") \
    ACTION(DEBUG_SECTIONS,  "debug-sections",  ";",                 "PTX debug sections") \
    ACTION(PADDING,         "padding",         "_",                 "the padding after the last instruction") \
    ACTION(MANGLED,         "mangled",         "m",                 "mangled names") \
    ACTION(HEX_FLOATS,      "hex-floats",      "f",                 "PTX floats in hexadecimal") \
    ACTION(ENCODINGS,       "encodings",       "#",                 "the bits of each instruction") \
    ACTION(THEME,           "theme",           "T",                 "choose a theme") \
    GROUP("What the code costs") \
    ACTION(FINDINGS,        "findings",        "!",                 "list spills, bank conflicts and other waste") \
    ACTION(EXPLAIN,         "explain",         "E",                 "a line about the instruction under the cursor") \
    ACTION(PRESSURE,        "pressure",        "R",                 "live registers") \
    ACTION(PEAK,            "peak",            "M",                 "to where the most registers are alive") \
    ACTION(CONTROL,         "control",         "S",                 "stall, yield, write and read barrier, waits") \
    ACTION(AWAITED,         "awaited",         "W",                 "to what this instruction waits for") \
    ACTION(BRANCHES,        "branches",        "B",                 "branch arrows; in the history, bisect") \
    ACTION(LOOPS,           "loops",           "O",                 "list the loops with their cycles, the main one first") \
    ACTION(CYCLES,          "cycles",          "Ctrl-G",            "what bounds this loop: its cycles, pipe by pipe") \
    ACTION(CHAIN,           "chain",           "Ctrl-N",            "light the critical chain of this loop") \
    ACTION(BANKS,           "banks",           "Ctrl-K",            "draw this access's lanes over the banks or sectors") \
    ACTION(TRACE,           "trace",           "*",                 "light a register of this line; again for the next") \
    ACTION(DEFINITION,      "definition",      "^",                 "to where that register was written") \
    ACTION(USES,            "uses",            "u",                 "to where it is read") \
    ACTION(MIX,             "mix",             "H",                 "instruction mix; in a diff, the change in costs") \
    ACTION(FILTER,          "filter",          "&",                 "show only one class of instructions") \
    ACTION(OCCUPANCY,       "occupancy",       "%",                 "occupancy; set the block's shape") \
    GROUP("Building") \
    ACTION(ARCH,            "arch",            "a",                 "choose the architecture") \
    ACTION(SERVER_COMPILER, "remote-compiler", "'",                 "with --remote: choose the server's compiler") \
    ACTION(FLAGS,           "flags",           "F",                 "edit the compiler flags") \
    ACTION(PRESETS,         "presets",         "P",                 "turn -G, -rdc, fast math and others on or off") \
    ACTION(UNIT,            "unit",            "U",                 "choose the database entry, or a header's source") \
    ACTION(INSTANTIATE,     "instantiate",     "I",                 "instantiate a template kernel") \
    ACTION(SWEEP,           "sweep",           "Ctrl-W",            "sweep: try every combination of values in {braces}") \
    ACTION(COMMAND,         "command",         "i",                 "the compiler command, and where its flags came from") \
    ACTION(DIAGNOSTICS,     "diagnostics",     "w",                 "list errors and warnings") \
    ACTION(REBUILD,         "rebuild",         "r",                 "build again") \
    ACTION(EDIT,            "edit",            "e",                 "open $VISUAL or $EDITOR at this line") \
    GROUP("On a GPU") \
    ACTION(RUN,             "run",             "@",                 "build the whole program, and run it") \
    ACTION(ARGUMENTS,       "arguments",       "A",                 "the same, asking for arguments and input") \
    ACTION(CHECK,           "check",           "V",                 "verify it with compute-sanitizer") \
    ACTION(PROFILE,         "profile",         "=",                 "profile it with ncu, or read --report again") \
    ACTION(HOTTEST,         "hottest",         "J",                 "to the hottest instruction; again for the next") \
    ACTION(HOT_LINES,       "hot-lines",       "+",                 "the profile by source line") \
    ACTION(HEAT,            "heat",            "~",                 "heat by samples, executions, excess, or none") \
    ACTION(BREAKPOINT,      "breakpoint",      "t",                 "mark this source line for the debugger") \
    ACTION(DEBUG,           "debug",           "Z",                 "start cuda-gdb, to stop at the marks or here") \
    ACTION(STOP,            "stop",            "-",                 "stop the run, or take it out of the queue") \
    ACTION(OUTPUT,          "output",          "|",                 "to the run's output; again to close it") \
    GROUP("Comparing") \
    ACTION(DIFF,            "diff",            "d",                 "compare with HEAD, or with the last choice") \
    ACTION(COMPARE,         "compare",         "D",                 "choose what to compare with") \
    ACTION(PIN,             "pin",             "p",                 "pin this build, to compare with later") \
    ACTION(MARK,            "mark",            "Ctrl-T",            "mark this kernel, to compare another with it") \
    ACTION(LOG,             "log",             "L",                 "what each commit did to this kernel") \
    ACTION(BISECT,          "bisect",          "",                  "find the first commit that breaks a limit") \
    ACTION(OLDER,           "older",           "(",                 "to the commit before") \
    ACTION(NEWER,           "newer",           ")",                 "to the commit after") \
    GROUP("Other") \
    ACTION(SELECT,          "select",          "v",                 "start or end a selection of several lines") \
    ACTION(YANK,            "yank",            "y",                 "copy the line or selection, with its kernel and place") \
    ACTION(YANK_SCREEN,     "yank-screen",     "Y",                 "copy what is on screen") \
    ACTION(YANK_ALL,        "yank-all",        "",                  "copy the whole pane") \
    ACTION(CANCEL,          "cancel",          "Esc",               "close a list, or clear the selection and search") \
    ACTION(REDRAW,          "redraw",          "Ctrl-L",            "redraw the screen") \
    ACTION(SUSPEND,         "suspend",         "Ctrl-Z",            "suspend to the shell") \
    ACTION(HELP,            "help",            "? F1",              "this help") \
    ACTION(CLOSE,           "close",           "q",                 "close this view; in the main one, quit") \
    ACTION(QUIT,            "quit",            "Q Ctrl-C",          "quit")

#define AS_NOTHING(...)
#define AS_ENUMERATOR(id, ...) ACTION_##id,
typedef enum { ACTION_NONE, ACTIONS(AS_NOTHING, AS_ENUMERATOR) ACTION_COUNT } Action;
/* clang-format on */
