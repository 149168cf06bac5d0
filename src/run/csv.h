/* The fields of the CSV that ncu prints, read in place. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *start;
    size_t length;
} CsvField;

/* Returns false at the end of the line. */
bool csv_next_field(const char **at, CsvField *field);
/* The rest of the line. */
char **csv_read_fields(const char **at);
bool csv_field_is(CsvField field, const char *text);
/* Thousands may be set apart, and "-" is none. */
uint64_t csv_field_number(CsvField field);
