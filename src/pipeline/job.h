/* One run of the build, as its caller describes it. */
#pragma once

#include "listing/listing.h"
#include "pipeline/focus.h"
#include "pipeline/inputs.h"
#include "toolchain/request.h"

typedef struct Shortcuts Shortcuts;

typedef enum {
    STAGE_STARTING,
    STAGE_PREPROCESSING,
    STAGE_COMPILING,
    STAGE_ASSEMBLING,
    STAGE_EXTRACTING,
    STAGE_DISASSEMBLING,
} Stage;

/* Called on the building thread. Any member may be NULL. */
typedef struct {
    void (*stage)(Stage stage, void *data);
    void (*recipe)(Recipe *recipe, void *data);
    void (*inputs)(Inputs *inputs, void *data);
    /* Part of the listing to come, on some thread; see preview.h. */
    void (*preview)(Listing *listing, void *data);
    void *data;
} Observer;

typedef struct {
    const Request *request;
    Tree *tree;
    const Inputs *earlier; /* of the build before, if any */
    GCancellable *cancel;
    Observer observer;
    Focus *focus; /* optional: for previews */
    /* Optional: a symbol. Unless the whole unit is cached, only that kernel is built where that can
     * be done, and the build is provisional. */
    const char *only_kernel;
    /* Nothing is compiled. The build has no listing, and at most its keys. */
    bool wants_only_keys;
    /* Optional: Build, of such jobs a moment ago. One's text is compiled if it still holds. */
    const GPtrArray *preprocessed;
    /* Optional. The caller must then call build_settle once it has passed the build on. */
    Shortcuts *shortcuts;
} Job;

const char *stage_name(Stage stage);
void job_enter(const Job *job, Stage stage);
