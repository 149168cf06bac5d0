#include "base/jsontext.h"

json_t *json_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string_nocheck(valid) : json_null();
}

json_t *json_words(const GPtrArray *words)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < words->len; i++)
        json_array_append_new(array, json_text(words->pdata[i]));
    return array;
}

const char *json_member_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}
