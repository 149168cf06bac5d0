/* A Compiler Explorer server: its compilers, and its HTTP, which is curl's job. */
#pragma once

#include "base/error.h"
#include "base/jsontext.h"

/* They are asked for once and live as long as the program. */
typedef struct {
    char *url, *host;
    char *id, *name, *version;
    bool can_execute;
} ServerCompiler;

/* Its releases of nvcc, the newest first. */
const GPtrArray *server_list_compilers(const char *url, GCancellable *cancel, GError **error);
/* By id or version; NULL is the newest. */
const ServerCompiler *server_choose_compiler(const char *url, const char *wanted,
                                             GCancellable *cancel, GError **error);
json_t *server_compile(const ServerCompiler *compiler, const json_t *request, GCancellable *cancel,
                       GError **error);
