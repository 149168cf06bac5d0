/* What goes to a Compiler Explorer server: the unit, the headers that it names, and the flags.
 * No file from outside the project is among them, and no path of this machine. */
#pragma once

#include "pipeline/inputs.h"
#include "toolchain/recipe.h"

/* What the server calls the text that it is given to compile. */
#define SERVER_SOURCE "example.cu"

typedef struct {
    Tree *tree;
    char *root;          /* of the project */
    char *base;          /* the folder that the server's own stands for */
    GPtrArray *paths;    /* the unit first */
    GHashTable *content; /* by path */
    size_t size;         /* of all content */
    GPtrArray *withheld; /* headers outside the project */
    GPtrArray *folders;  /* the search path */
    Inputs *inputs;
    bool is_wrapped; /* the unit is sent as one more header, since it cannot keep its place */
    bool is_program;
} Bundle;

/* `is_program` adds the program's other sources. */
Bundle *bundle_new(const Recipe *recipe, Tree *tree, bool is_program, GError **error);
void bundle_free(Bundle *bundle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bundle, bundle_free)

/* A sentence that names the files and the host. */
char *bundle_describe(const Bundle *bundle, const Recipe *recipe);
/* Returns the reply. Takes `execution`, the API's executeParameters; NULL only compiles. */
json_t *bundle_send(const Bundle *bundle, const Recipe *recipe, json_t *execution,
                    GCancellable *cancel, GError **error);
