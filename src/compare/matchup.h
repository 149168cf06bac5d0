/* Old names. */
#pragma once

#include "compare/arch_diff.h"

#define Matchup ArchDiff
#define matchups_new arch_diffs_new
#define matchups_find_unmatched arch_diffs_find_unmatched
