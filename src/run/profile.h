/* Reads ncu's counts for each instruction: `--page source --csv --print-source sass`. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    MEASURE_SAMPLES,
    MEASURE_EXECUTED, /* by warps */
    MEASURE_EXCESS,   /* global sectors and shared wavefronts beyond the ideal */
    MEASURE_COUNT,
} Measure;

enum { STALL_LIMIT = 24 };

typedef struct {
    uint64_t counts[MEASURE_COUNT];
    uint32_t stalls[STALL_LIMIT]; /* samples, by the profile's stall_names */
} Tally;

typedef struct {
    const char *text; /* as ncu spells it */
    Tally tally;
} ProfileRow;

/* One function's code, with the sums over all its tables. ncu may print a launch's table more than
 * once, so only the mean of the tables means anything. */
typedef struct {
    const char *name;
    uint64_t address; /* where it was loaded */
    GArray *rows;     /* ProfileRow */
    unsigned tables;
} ProfiledCode;

/* Immutable. */
typedef struct {
    int references;
    GPtrArray *codes; /* ProfiledCode */
    GPtrArray *stall_names;
    GStringChunk *strings;
} Profile;

Profile *profile_read(const char *csv, GError **error);
Profile *profile_ref(Profile *profile);
void profile_unref(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_unref)

void tally_add(Tally *sum, const Tally *more);
/* The commonest reason, like "long scoreboard"; NULL without samples. */
const char *tally_main_stall(const Tally *tally, const Profile *profile);
const char *measure_name(Measure measure);
