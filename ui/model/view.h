/* The state of the three panes: plain data, with no terminal in sight.
 *
 * There is one cursor, in the pane with the focus. view_sync derives the rest from it: the kernel,
 * the linked rows of the other panes, and the file in the source pane. */
#pragma once

#include "diff/diff.h"
#include "ui/model/insight.h"
#include "ui/model/layout.h"
#include "ui/model/scroll.h"

typedef enum {
    SHOW_DIRECTIVES = 1 << 0,
    SHOW_LOCATIONS = 1 << 1,
    SHOW_DEBUG_SECTIONS = 1 << 2,
    SHOW_PADDING = 1 << 3,
    SHOW_MANGLED = 1 << 4,
    SHOW_HEX_FLOATS = 1 << 5,
    SHOW_ENCODINGS = 1 << 6,
    SHOW_PRESSURE = 1 << 7,
    SHOW_CONTROL = 1 << 8,
    SHOW_BRANCHES = 1 << 9,
    SHOW_EXPLANATION = 1 << 10,
    SHOW_ONE_KIND = 1 << 11,
    SHOW_HEAT = 1 << 12,
} Shown;

typedef struct {
    uint32_t index : 31; /* of a line of its form, or of a label of the SASS */
    bool is_label : 1;
    FrameId frame; /* both as in its FormLine, at hand because every move reads them all */
    uint32_t statement;
} Row;

/* A form's rows and cursor. They are kept up whether it is on screen or not. */
typedef struct {
    Scroll scroll;
    GArray *rows;   /* Row; empty for the source, whose row n is line n + 1 */
    GArray *linked; /* int: the rows that belong with the cursor, ascending */
} Pane;

/* Where a pane stood, and the index of the line under its cursor. */
typedef struct {
    Scroll scroll;
    uint32_t index;
} Mark;

enum { NO_ROW = -1 };

typedef struct {
    Listing *listing;     /* NULL before the first good build */
    const Kernel *kernel; /* NULL if it has none */
    Diff *changes;        /* since the build before, or NULL */
    bool is_preview;      /* the listing is part of one to come */
    /* During previews: the last whole listing's kernel, and where its SASS pane stood. */
    const Kernel *parked_kernel;
    Mark parked;
    unsigned shown; /* Shown */
    MixKind kind;   /* for SHOW_ONE_KIND */

    Insight *insight;        /* NULL without a kernel */
    unsigned kernel_version; /* goes up whenever that is replaced */
    Launch launch;
    GCancellable *measuring; /* of live registers */
    GCancellable *estimating;
    bool wants_peak; /* once they are known */

    /* From runs of the program. Each shows only on the very code that ran. */
    Profile *profile;
    GCancellable *heating; /* of laying the profile over the kernel */
    Measure measure;
    unsigned hot_rank; /* of the instruction last jumped to */
    GPtrArray *faults;
    Listing *checked; /* that the faults point into */

    Pane panes[FORM_LIMIT]; /* by form */
    Form held[PANE_COUNT];  /* the forms on screen, from left to right */
    Form focus;             /* one of those */
    int anchor;             /* the other end of a selection in the focused pane, or NO_ROW */

    /* The source pane's file. With NO_FILE it is not text that the listing was built from, and
     * nothing links to it. */
    char *path;
    Text *text;
    int file;
    uint32_t *line_of_frame; /* by frame: the innermost line of its chain in that file, or 0 */

    FrameId chain;          /* the innermost frame of the code under the cursor */
    FrameId frame;          /* the one of that chain on which the source pane rests */
    unsigned held_depth;    /* of the frame last chosen, the outermost being 1; 0 for none */
    GArray *jumps;          /* private to navigate.c */
    GPtrArray *breakpoints; /* private to breakpoints.c */
} View;

View *view_new(void);
void view_free(View *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(View, view_free)

/* Swaps in a listing, keeping the cursor on the same code. Takes `changes`, which may be NULL. */
void view_set_listing(View *view, Listing *listing, Diff *changes);
/* The same, or for a preview: from that on, `changes` is against the last whole listing. */
void view_swap_listing(View *view, Listing *listing, Diff *changes, bool is_preview);
/* Any of these may be NULL. */
void view_set_profile(View *view, Profile *profile);
void view_set_faults(View *view, GPtrArray *faults, Listing *checked);
/* NULL until a profile has been laid over the kernel. */
const Heat *view_heat(const View *view);
void view_set_shown(View *view, unsigned shown);
void view_set_height(View *view, int height);
/* Its place in `held`, or PANE_COUNT. */
int view_pane_of(const View *view, Form form);
/* Puts a form there. If it is on screen already, the two trade places. */
void view_hold(View *view, int pane, Form form);

/* These change one pane and leave the rest to view_sync. */
void view_set_kernel(View *view, const Kernel *kernel);
void view_set_file(View *view, uint32_t file);
/* Text that may differ from the listing's; it links only if it does not. */
void view_set_text(View *view, const char *path, Text *text);
/* Undoes that, keeping the cursor on the same line. */
void view_return_to_built_source(View *view);

static inline Scroll *view_scroll(View *view)
{
    return &view->panes[view->focus].scroll;
}
