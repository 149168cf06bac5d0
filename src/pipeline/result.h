/* What a build makes. A front end fills it in; build.h runs one. */
#pragma once

#include "listing/diagnostics.h"
#include "listing/listing.h"
#include "pipeline/job.h"

/* Immutable once returned. */
typedef struct {
    Recipe *recipe;         /* NULL if not even that could be worked out */
    char *file;             /* the request's, where the tree has it */
    char *variant;          /* like "entry 2", among builds that may share an architecture */
    Inputs *inputs;         /* what to watch */
    Inputs *settings;       /* and these, which the recipe came from or would */
    Listing *listing;       /* NULL if the build failed */
    bool has_sass;          /* false where no nvdisasm could read the code */
    GPtrArray *diagnostics; /* Diagnostic; after a failure at least one is an error */
    gint64 duration;        /* in microseconds */
    GPtrArray *templates;   /* Template; see advice.h */
    Question question;      /* that the user must answer before it can succeed */
    bool is_partial;        /* of a large library, only some kernels are disassembled */
    bool is_provisional;    /* of one kernel alone; see Job.only_kernel */
    /* With Job.wants_only_keys: of its products, and of codekey.h. NULL where there are none. */
    char *products_key, *code_key;
    GBytes *text; /* likewise, unless the cache spared the preprocessor */
    unsigned shortcuts_taken;
    struct Attempt *unsettled; /* the building thread's own */
    bool is_cached;
    bool is_hopeless; /* the toolkit or the flags are to blame, not the source */
} Build;

/* Takes the inputs, which may be NULL. */
Build *build_new(Inputs *inputs);
DECLARE_SHARED(Build, build)

/* Of one with a listing: its architecture, and its variant if it has one. */
char *build_title(const Build *build);
/* Replaces its inputs, and tells the job's observer. */
void build_set_inputs(Build *build, const Job *job, Inputs *inputs);
/* Adds a diagnostic that has no place. */
Diagnostic *build_say(Build *build, Severity severity, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Adds the warning that there is no SASS, unless `reason` is NULL. */
void build_explain_missing_sass(Build *build, const char *reason);
/* The first error of a failed build. */
const Diagnostic *build_first_error(const Build *build);
/* The same, or else the warning that there is no SASS; NULL if there is. */
const Diagnostic *build_explain_no_sass(const Build *build);
