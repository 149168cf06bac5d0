/* The viewer, and what its layers share. A layer is a screen, or a list or prompt
 * laid over one; the top layer gets the input. */
#pragma once

#include "compare/spec.h"
#include "run/runoptions.h"
#include "settings/settings.h"
#include "ui/model/view.h"
#include "ui/term/pen.h"
#include "ui/term/terminal.h"
#include "ui/viewer/live.h"

enum { REPEAT_LIMIT = 100 };

typedef struct Viewer Viewer;
typedef struct Layer Layer;
typedef struct Loop Loop;

/* What an action does. Each screen has tables of these, from which its hints are made too. A
 * handler runs while its layer is on top. One that has nothing to run only gives a hint. */
typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): ordered for reading */
    Action action;
    void (*run)(Viewer *viewer);
    /* In place of `run`, for a function that serves several actions. */
    void (*run_with)(Viewer *viewer, int argument);
    int argument;
    /* Or a move, made as often as the typed count says or until it returns why it cannot be. */
    const char *(*move)(View *view, int argument);
    bool (*is_enabled)(const Layer *layer); /* NULL for always */
    const char *hint;                       /* a word or two for the foot; NULL for none */
    const char *help;                       /* where it is not the action's own */
} Handler;

/* The first enabled handler of an action, in the first enabled table that has one, takes it. */
typedef struct {
    const Handler *handlers;                /* ends at an empty one */
    bool (*is_enabled)(const Layer *layer); /* NULL for always */
} HandlerTable;

/* What the viewer starts with. All of it is borrowed for as long as the viewer runs. */
typedef struct {
    const Request *request; /* its file is NULL if none was named */
    unsigned line;          /* to start at, or 0 */
    Launch launch;
    const DiffSpec *diff;
    bool is_project; /* the diff is of many units */
    char **paths;    /* those, or NULL for all */
    const RunOptions *run;
    const Settings *settings;
    const char *theme; /* in place of the settings', or NULL */
} ViewerOptions;

/* Only `paint` is required. */
typedef struct {
    /* Starts the work that what is in view calls for. Called once the waiting input is handled. */
    void (*start_work)(Layer *layer);
    void (*paint)(Layer *layer, Rect screen);
    /* For the mouse and typed text; false leaves the event to the tables. Without it, the wheel
     * scrolls. */
    bool (*handle)(Layer *layer, const Event *event);
    const HandlerTable *tables; /* ends at an empty one */
    /* What the movement keys move, or NULL for nothing now; and news that its cursor has moved. */
    Scroll *(*scroll)(Layer *layer);
    void (*scrolled)(Layer *layer);
    /* Goes to the next (1) or previous (-1) occurrence of the viewer's needle. */
    void (*search)(Layer *layer, int direction);
    void (*go_to)(Layer *layer, const char *place); /* NULL goes to a row */
    const struct Guide *guide;
    void (*previewed)(Layer *layer); /* the view has part of a build's listing */
    void (*built)(Layer *layer);     /* a build has ended */
    void (*trusted)(Layer *layer);   /* its question of trust was answered; NULL builds again */
    void (*clear)(Layer *layer);     /* frees what the layer holds, but not the layer */
    bool is_opaque;                  /* nothing below needs painting */
    bool takes_text;                 /* digits are not counts */
    bool offers_build;               /* the keys that change the build, or compare it, work here */
} LayerType;

/* The first member of each layer's own struct. */
struct Layer {
    const LayerType *type;
    Viewer *viewer;
    GCancellable *cancel; /* cancelled when the layer closes */
};

struct Viewer {
    const ViewerOptions *options;
    Request *request;
    Keymap *keymap;
    Live *live;
    View *view;
    GPtrArray *layers;
    const HandlerTable *shared_tables;
    /* Starts over on another file; `line` may be 0. */
    void (*open_file)(Viewer *viewer, const char *path, unsigned line);
    /* Opens the table for words with braces, as typed. */
    void (*open_sweep)(Viewer *viewer, const char *text);
    /* Only turns to it: the layers stay, and it is not built yet. */
    void (*load_file)(Viewer *viewer, const char *path);
    int count;           /* the number typed before the action that is running, or 0 */
    char *message;       /* shown in the status line until the next key */
    char *needle;        /* of the last search */
    char *wanted_kernel; /* a pattern: what to show when the next listing comes */
    Build *pinned;
    struct {
        Build *build; /* NULL if no kernel is marked */
        char *name;
        bool is_variant; /* of a sweep, so that it does not follow the working tree */
    } marked;
    void (*awaits_estimates)(Viewer *viewer); /* a key's handler, or NULL */
    char *sweep;                              /* as it was last typed */
    char *revision;                           /* last compared with; NULL at first */
    RunOptions *run_options;
    /* These two share the place below the panes. */
    struct Panel *diagnostics;
    struct Console *console;
    Loop *loop;
    struct Mailbox *mailbox;
    unsigned clock; /* repaints while a build runs */
};

/* Makes a zeroed layer of `size` bytes and puts it on top. */
void *viewer_push(Viewer *viewer, const LayerType *type, size_t size);
/* The layer is freed after the current event. Closing the last one quits. */
void viewer_close(Layer *layer);
void viewer_close_top(Viewer *viewer);
void viewer_close_all(Viewer *viewer);

void *viewer_top(const Viewer *viewer);
/* The topmost layer of a type, or NULL. */
void *viewer_find(const Viewer *viewer, const LayerType *type);

/* Does what the action means in the top layer's tables, else in those that all share. */
void viewer_act(Viewer *viewer, Action action);
/* What an action does in the top layer, or NULL if nothing. */
char *viewer_describe(const Viewer *viewer, const ActionInfo *info);
/* A handler: moves in the top layer as `action` would. It gets the actions that no table has. */
void viewer_scroll(Viewer *viewer, int action);

/* After a change to the request. */
void viewer_rebuild(Viewer *viewer);
/* Reads [build] of the user's settings again, into `request` and the viewer's own. Returns the file
 * to watch. A fault in it is said, and changes nothing. */
Inputs *viewer_follow_settings(Request *request, void *viewer);
bool viewer_set_theme(Viewer *viewer, const char *name, GError **error);

/* What follows when another program has had the terminal. Any member may be NULL. */
typedef struct {
    void (*ended)(Viewer *viewer, void *data);
    void (*destroy)(void *data); /* always called, last */
    void *data;
} HandOver;

/* Runs a program in the terminal; builds go on meanwhile. */
void viewer_hand_over(Viewer *viewer, char **argv, HandOver hand_over);

void viewer_repaint(Viewer *viewer);
/* Draws the layers now, and sends nothing. */
void viewer_draw(Viewer *viewer);
void viewer_say(Viewer *viewer, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Says `reason` unless it is NULL. */
void viewer_explain(Viewer *viewer, const char *reason);
/* Ends the viewer, with a message for the shell. */
void viewer_give_up(Viewer *viewer, const char *message);
