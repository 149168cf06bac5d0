/* The cubins and PTX inside objects, libraries and programs, through cuobjdump. The answers for
 * the file last asked about are kept, so that choosing another kernel costs no second look. */
#pragma once

#include "toolchain/toolkit.h"

typedef struct {
    char *name; /* like "k.sm_80.cubin"; two sources of one name give two members of one name */
    char *arch; /* the name may lack its "f" */
    bool is_ptx;
    GBytes *content; /* once extracted */
} Member;

/* Both return arrays of Member that must not be changed. */
GPtrArray *fatbin_list(const Toolkit *toolkit, const char *path, GCancellable *cancel,
                       GError **error);
/* A NULL `arch` means all. */
GPtrArray *fatbin_extract(const Toolkit *toolkit, const char *path, const char *arch, bool is_ptx,
                          GCancellable *cancel, GError **error);
