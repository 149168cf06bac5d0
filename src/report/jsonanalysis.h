/* The members of the JSON that come from the analysis. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/occupancy.h"
#include "report/json.h"

json_t *json_occupancy(const Kernel *kernel, Launch launch);
void json_add_kernel_analysis(json_t *kernel, Analysis *analysis, const GPtrArray *diagnostics);
void json_add_instruction_analysis(json_t *instruction, Analysis *analysis, uint32_t index);
/* What --explain adds. */
void json_explain_instruction(json_t *instruction, Analysis *analysis, uint32_t index);
void json_explain_ptx(json_t *line, const Ptx *ptx, uint32_t number);
