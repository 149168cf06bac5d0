/* Reads ncu's counts for each instruction: `--page source --csv --print-source sass`. The shapes
 * of the launches may follow, as `--page raw --csv --print-units base` has them. */
#pragma once

#include "listing/kernel.h"

#define BLOCK_METRIC "launch__block_size"
#define DYNAMIC_SHARED_METRIC "launch__shared_mem_per_block_dynamic"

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
} Counters;

void counters_add(Counters *sum, const Counters *more);
const char *measure_name(Measure measure);
/* "950", "13k" or "3.7M": at most four characters. */
char *count_abbreviate(uint64_t count);

typedef struct {
    const char *text; /* as ncu spells it */
    Counters counters;
} ProfileRow;

/* One function's code, with the sums over all its tables. ncu may print a launch's table more than
 * once, so only the mean of the tables means anything. */
typedef struct {
    const char *name;
    uint64_t address; /* where it was loaded */
    GArray *rows;     /* ProfileRow */
    unsigned tables;
    Launch launch; /* as far as the report has it, and all launches agree */
    bool has_launch;
} ProfiledCode;

/* Immutable. */
typedef struct {
    GPtrArray *codes; /* ProfiledCode */
    GPtrArray *stall_names;
    GStringChunk *strings;
    unsigned gpu; /* that it was taken on, like 90; 0 if it does not say */
} Profile;

Profile *profile_read(const char *csv, GError **error);
DECLARE_SHARED(Profile, profile)

/* The commonest reason, like "long scoreboard"; NULL without samples. */
const char *counters_main_stall(const Counters *counters, const Profile *profile);
