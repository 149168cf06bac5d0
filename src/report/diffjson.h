/* The JSON of a diff. */
#pragma once

#include "base/jsontext.h"
#include "compare/arch_diff.h"
#include "compare/limit.h"

json_t *json_pair(const ArchDiff *arch_diff, KernelDiff *pair);
json_t *json_side(const DiffTarget *side);
void json_add_limits(json_t *object, const LimitResults *results);
/* Of one unit. */
void json_print_diff(DiffTarget *const sides[SIDE_COUNT], const GPtrArray *arch_diffs,
                     const LimitResults *results);
