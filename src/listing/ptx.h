/* A PTX module, line by line, with the source behind each instruction. */
#pragma once

#include "listing/sources.h"
#include "listing/token.h"

/* A line with several things on it takes the last of these kinds that applies. */
typedef enum {
    PTX_BLANK,
    PTX_DIRECTIVE, /* declarations, comments and scope braces too */
    PTX_LOC,
    PTX_DEBUG,
    PTX_HEADING, /* a function's name, parameters and outer braces */
    PTX_LABEL,
    PTX_INSTRUCTION,
} PtxKind;

typedef struct {
    const char *text;
    uint32_t statement; /* the line on which its statement begins */
    FrameId frame;      /* for instructions, and for the brace that stands for the prologue */
    PtxKind kind;
} PtxLine;

typedef struct {
    char *symbol;
    uint32_t first, last; /* lines */
    bool is_entry;
} PtxFunction;

typedef struct {
    GBytes *original;
    char *storage;
    GArray *lines;        /* PtxLine, by number; 0 is a blank */
    GPtrArray *functions; /* PtxFunction, in order */
    GHashTable *by_symbol;
    bool has_places; /* any .file directive */
} Ptx;

/* Takes any text; NULL is an empty module. Adds the files and frames it names to `sources`. */
Ptx *ptx_new(GBytes *text, Sources *sources);
void ptx_free(Ptx *ptx);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ptx, ptx_free)

/* A blank for a number outside the module. */
static inline const PtxLine *ptx_line(const Ptx *ptx, uint32_t number)
{
    return &g_array_index(ptx->lines, PtxLine, number < ptx->lines->len ? number : 0);
}

const PtxFunction *ptx_function(const Ptx *ptx, const char *symbol);
const PtxFunction *ptx_function_at(const Ptx *ptx, uint32_t line);
/* It finds nothing on a line that has no instruction. */
Scanner ptx_scanner(const Ptx *ptx, uint32_t number);
bool ptx_line_mentions(const Ptx *ptx, uint32_t number, const char *name);
FrameId ptx_first_frame(const Ptx *ptx, const PtxFunction *function);
/* Adds every name that the function's instructions mention to a set of strings that owns them. */
void ptx_collect_names(const Ptx *ptx, const PtxFunction *function, GHashTable *names);
/* Whether the module defines a kernel, judged without parsing it. */
bool ptx_has_entry(GBytes *text);
/* The symbols of those. */
GPtrArray *ptx_entry_symbols(GBytes *text);
bool ptx_has_places(GBytes *text);
