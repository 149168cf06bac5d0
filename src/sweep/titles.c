#include "sweep/titles.h"

#include "base/words.h"
#include "listing/names/labels.h"
#include "listing/names/names.h"
#include "sweep/sweep.h"

#include <string.h>

/* Whether each argument of that word varies; NULL unless all variants instantiate one template. */
static bool *find_varied(const GPtrArray *variants, unsigned word, const char *identifier)
{
    const Variant *first = variants->pdata[0];
    g_autoptr(GPtrArray) model = template_arguments(first->words->pdata[word]);
    g_autofree bool *varies = g_new0(bool, model->len + 1);
    FOR_EACH(const Variant, variant, variants) {
        g_autofree char *its_identifier = name_identifier(variant->words->pdata[word]);
        g_autoptr(GPtrArray) arguments = template_arguments(variant->words->pdata[word]);
        if (arguments->len != model->len || !g_str_equal(its_identifier, identifier))
            return NULL;
        FOR_EACH(const char, argument, arguments)
            varies[argument_index] |= !g_str_equal(argument, model->pdata[argument_index]);
    }
    return g_steal_pointer(&varies);
}

static char *spell_instance(const char *instance, char **parameters, const bool *varies)
{
    g_autoptr(GPtrArray) arguments = template_arguments(instance);
    if (arguments->len < 2 || arguments->len > g_strv_length(parameters))
        return g_strdup(instance);
    g_autoptr(GPtrArray) shown = words_new();
    FOR_EACH(const char, argument, arguments)
        if (varies[argument_index] && strchr(argument, '='))
            words_add(shown, argument);
        else if (varies[argument_index])
            words_add_printf(shown, "%s=%s", parameters[argument_index], argument);
    if (shown->len < arguments->len)
        words_add(shown, "..");
    g_autofree char *identifier = name_identifier(instance);
    g_autofree char *list = words_join(shown, ",");
    return g_strdup_printf("%s<%s>", identifier, list);
}

static void append_word(const GPtrArray *variants, unsigned word, const char *source_words)
{
    const Variant *first = variants->pdata[0];
    g_autofree char *identifier = name_identifier(first->words->pdata[word]);
    g_autofree char *names = labels_parameters(source_words, identifier);
    g_auto(GStrv) parameters = names ? g_strsplit(names, ",", -1) : NULL;
    g_autofree bool *varies = names ? find_varied(variants, word, identifier) : NULL;
    FOR_EACH(Variant, variant, variants) {
        const char *text = variant->words->pdata[word];
        g_autofree char *part = varies ? spell_instance(text, parameters, varies) : g_strdup(text);
        take_string(&variant->title, g_strstrip(g_strjoin(" ", variant->title, part, NULL)));
    }
}

void titles_assign(const GPtrArray *variants, const char *source_words)
{
    FOR_EACH(Variant, variant, variants)
        set_string(&variant->title, "");
    const Variant *first = variants->pdata[0];
    for (unsigned word = 0; word < first->words->len; word++)
        append_word(variants, word, source_words);
    FOR_EACH(Variant, variant, variants)
        if (!*variant->title)
            set_string(&variant->title, "as it is");
}
