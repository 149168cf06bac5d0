/* The forms in which a listing holds its kernels: source, PTX, SASS, and any that a compiler adds.
 */
#pragma once

#include "listing/sources.h"

/* An index into a listing's forms. Every listing begins with these three. */
typedef enum { FORM_SOURCE, FORM_PTX, FORM_SASS, FORM_COUNT, FORM_LIMIT = 8 } Form;

typedef struct {
    const char *text;
    uint32_t number; /* as shown: a line's, or an address */
    FrameId frame;
    uint32_t statement; /* the line on which the PTX statement behind it begins, or 0 */
    bool continues;     /* it is not where a statement begins */
} FormLine;

struct Kernel;

typedef struct {
    const char *name;
    bool has_statements; /* two such forms link by those, any others by their frames */
    /* Both are NULL for the source, whose lines belong to files and not to kernels. */
    GArray *(*indices)(const struct Kernel *kernel, Form form); /* uint32_t, in order */
    FormLine (*line)(const struct Kernel *kernel, Form form, uint32_t index);
} FormType;

extern const FormType basic_forms[FORM_COUNT];
/* For plain lines that the kernels hold, such as an intermediate language. It has no name. */
extern const FormType text_form;
