/* What a profile counts for an instruction, a line or a kernel. */
#pragma once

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
} Counters;

void counters_add(Counters *sum, const Counters *more);
const char *measure_name(Measure measure);
/* "950", "13k" or "3.7M": at most four characters. */
char *count_abbreviate(uint64_t count);
