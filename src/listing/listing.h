/* What a build made: kernels with their PTX and SASS, tied to the source they came from.
 * Immutable once finished, and so free to share between threads. */
#pragma once

#include "listing/kernel.h"

/* What the compiler's stages leave behind for one module. Any may be NULL. */
typedef struct {
    GBytes *ptx;
    GBytes *cubin;
    GBytes *sass; /* nvdisasm's text */
    GBytes *log;  /* the messages of cicc and ptxas */
    /* If not NULL, `cubin` is of an earlier version of the PTX, and this is a cubin of the kernels
     * that have changed since, or empty if none has. The SASS and the log are up to date. */
    GBytes *patch;
    GBytes *source_words; /* see labels.h */
    char *no_sass_reason;
    char *path; /* in a folder of built code, of the file that it was read from */
} Products;

/* The same products, with references of their own. */
Products products_share(const Products *products);
void products_clear(Products *products);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Products, products_clear)

typedef struct {
    char *arch;
    Sources *sources;
    uint32_t main_file; /* the one that the user opened */
    FormType forms[FORM_LIMIT];
    Form form_count;
    GPtrArray *modules;   /* Module */
    GPtrArray *kernels;   /* Kernel, in the order of the PTX, kernels before device functions */
    GPtrArray *ptx_texts; /* Ptx, which the modules borrow */
    unsigned unit_start;  /* the first kernel of the unit being added */
    GStringChunk *strings;
    GString *source_words; /* of all its modules */
    bool is_of_folder;
    bool is_patched;    /* no module's cubin is that of the whole PTX */
    bool is_cut_short;  /* a server sent only part of the SASS */
    bool lacks_cubin;   /* or only its text */
    bool is_before_lto; /* of an object from which the linker will make other code */
} Listing;

/* Relative paths start at `directory`. */
Listing *listing_new(const char *arch, const char *directory);
/* Begins a translation unit. */
bool listing_add_module(Listing *listing, const Products *products, GError **error);
/* Another module of that unit, which adds the kernels that it still lacks, in the order of the
 * PTX. If that is the text of the module before, they share it. */
bool listing_add_part(Listing *listing, const Products *products, GError **error);

/* What is known of a kernel before it is compiled. */
typedef struct {
    const char *symbol;
    const char *path;     /* of its definition; may be NULL */
    uint32_t first, last; /* lines */
} KernelOutline;

/* After a unit's modules, if any: adds without code the kernels that it still lacks, and puts all
 * in this order. */
void listing_add_outlines(Listing *listing, const KernelOutline *outlines, unsigned count);

/* These are for the unit that was added last, where several may have one symbol. */
void listing_name_instance(Listing *listing, const char *instance);
void listing_name_origin(Listing *listing, const char *origin);

/* Adds a form of plain lines, if there are fewer than FORM_LIMIT. */
Form listing_add_form(Listing *listing, const char *name);
/* Appends to a kernel's text in such a form. `frame` is one of the listing's sources. */
void listing_add_line(Listing *listing, unsigned kernel, Form form, const char *text,
                      FrameId frame);

/* Fills in a file's text and whether it is the project's. May be NULL. */
typedef void (*SourceLoader)(SourceFile *file, void *data);
void listing_finish(Listing *listing, const char *main_file, SourceLoader load, void *data);
/* Where that is not the main file, as for a header. */
void listing_set_unit(Listing *listing, const char *path);

DECLARE_SHARED(Listing, listing)

static inline const Kernel *listing_kernel(const Listing *listing, unsigned index)
{
    return listing->kernels->pdata[index];
}

/* Without a listing there are the basic forms. */
static inline Form listing_form_count(const Listing *listing)
{
    return listing ? listing->form_count : FORM_COUNT;
}

static inline const FormType *listing_form(const Listing *listing, Form form)
{
    return listing ? &listing->forms[form] : &basic_forms[form];
}

/* FORM_LIMIT if it has none of that name. */
Form listing_find_form(const Listing *listing, const char *name);
/* Or the kernel with that key. */
const Kernel *listing_find_symbol(const Listing *listing, const char *symbol);
bool listing_has_entry(const Listing *listing);
