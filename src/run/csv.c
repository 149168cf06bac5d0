#include "run/csv.h"

#include "base/words.h"

#include <string.h>

/* ncu quotes every field, and doubles a quote within. */
bool csv_next_field(const char **at, CsvField *field)
{
    const char *end = *at;
    if (*end++ != '"')
        return false;
    while (*end && *end != '\n' && (*end != '"' || end[1] == '"'))
        end += *end == '"' ? 2 : 1;
    *field = (CsvField){*at + 1, (size_t)(end - *at - 1)};
    end += *end == '"';
    *at = end + (*end == ',');
    return true;
}

bool csv_field_is(CsvField field, const char *text)
{
    return field.length == strlen(text) && memcmp(field.start, text, field.length) == 0;
}

uint64_t csv_field_number(CsvField field)
{
    uint64_t number = 0;
    for (size_t i = 0; i < field.length && field.start[i] != '.'; i++)
        if (field.start[i] >= '0' && field.start[i] <= '9')
            number = number * 10 + (uint64_t)(field.start[i] - '0');
    return number;
}

char **csv_read_fields(const char **at)
{
    g_autoptr(GPtrArray) fields = words_new();
    for (CsvField field; csv_next_field(at, &field);)
        g_ptr_array_add(fields, g_strndup(field.start, field.length));
    return words_to_strv(fields);
}
