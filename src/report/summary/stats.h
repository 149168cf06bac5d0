/* A row of resources for each kernel. */
#pragma once

#include "report/print.h"
#include "report/summary/summary.h"

/* One table for all the units, and then any details. */
void print_stats(const GPtrArray *units, MetricOrder order, bool has_files);
/* The same for one of several units, under its path. */
void print_unit_stats(const UnitSummary *unit);
/* A cell of such a table. */
void stats_add_figure(Table *table, const Metrics *metrics, Metric metric, unsigned block_size);
/* Once, after all the units. */
void print_stats_remarks(const GPtrArray *units);
