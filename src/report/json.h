/* The JSON that cupane(5) describes. */
#pragma once

#include "analysis/analysis.h"
#include "base/jsontext.h"
#include "compare/metric.h"

/* ASCII only, so that no character in a user's text can reach a terminal as a command. */
#define JSON_STYLE (JSON_ENSURE_ASCII | JSON_PRESERVE_ORDER)

json_t *json_integer_if(bool is_known, json_int_t value);
/* UNKNOWN_AMOUNT as null. */
json_t *json_amount(int amount);
json_t *json_chain(const Sources *sources, FrameId id);
/* A kernel's names and resources. */
json_t *json_kernel_at_launch(const Kernel *kernel, Launch launch);
void json_add_kernel_analysis(json_t *kernel, Analysis *analysis, const GPtrArray *diagnostics);
/* The names of the members that are only bounds. */
json_t *json_inexact(const Metrics *metrics);
json_t *json_caveat_keys(const GPtrArray *caveats);
/* Both print a value and free it; json_print ends the line. */
void json_dump(json_t *value);
void json_print(json_t *value);
