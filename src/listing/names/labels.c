#include "listing/names/labels.h"

#include "base/words.h"
#include "listing/kernel.h"
#include "listing/names/names.h"

#include <string.h>

enum { LONGEST_ARGUMENTS = 72 };

typedef struct {
    GHashTable *parameters;  /* by a template's name: a vector of names */
    GHashTable *enumerators; /* by "(Type)1" */
} SourceWords;

/* The instantiations of one template. */
typedef struct {
    GPtrArray *kernels;
    GPtrArray *arguments; /* for each kernel, an array of strings */
    unsigned width;       /* how many each has */
    char **parameters;    /* as many, or NULL */
} Family;

static SourceWords read_words(const char *text)
{
    SourceWords words = {string_table_new((GDestroyNotify)g_strfreev), string_table_new(g_free)};
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", -1);
        if (g_strv_length(fields) < 3)
            continue;
        if (g_str_equal(fields[0], WORDS_OF_TEMPLATE))
            g_hash_table_insert(words.parameters, g_strdup(fields[1]), g_strdupv(fields + 2));
        else
            g_hash_table_insert(words.enumerators, g_strdup(fields[1]), g_strdup(fields[2]));
    }
    return words;
}

static void words_clear(SourceWords *words)
{
    g_hash_table_unref(words->parameters);
    g_hash_table_unref(words->enumerators);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SourceWords, words_clear)

char *labels_parameters(const char *source_words, const char *identifier)
{
    g_auto(SourceWords) words = read_words(source_words);
    char **names = g_hash_table_lookup(words.parameters, identifier);
    return names ? g_strjoinv(",", names) : NULL;
}

GPtrArray *template_arguments(const char *name)
{
    GPtrArray *arguments = words_new();
    const char *start = strchr(name, '<');
    int depth = 0;
    for (const char *at = start; at && *at; at++) {
        depth += strchr("<({[", *at) != NULL;
        depth -= strchr(">)}]", *at) != NULL;
        if (depth > 1 || (depth == 1 && *at != ','))
            continue;
        g_ptr_array_add(arguments, g_strstrip(g_strndup(start + 1, at - start - 1)));
        start = at;
        if (depth <= 0)
            break;
    }
    return arguments;
}

static char *short_name_with_enumerators(const char *symbol, const SourceWords *words)
{
    g_autofree char *qualified = name_qualified(symbol);
    g_autofree char *plain = replace_all(qualified, "(anonymous namespace)::", "");
    g_autoptr(GString) name = g_string_new("");
    for (const char *at = plain; *at;) {
        const char *close = *at == '(' ? strchr(at, ')') : NULL;
        size_t length = close ? close + 1 - at + strspn(close + 1, "-" G_CSET_DIGITS) : 0;
        g_autofree char *cast = length ? g_strndup(at, length) : NULL;
        const char *enumerator = cast ? g_hash_table_lookup(words->enumerators, cast) : NULL;
        if (enumerator) {
            g_string_append(name, enumerator);
            at += length;
        } else {
            g_string_append_c(name, *at++);
        }
    }
    return name_shorten(name->str);
}

static const char *symbol_to_spell(const Kernel *kernel)
{
    return kernel->is_instance ? kernel->name : kernel->symbol;
}

static void family_free(Family *family)
{
    g_ptr_array_unref(family->kernels);
    g_ptr_array_unref(family->arguments);
    g_free(family);
}

static void join_family(GHashTable *families, Kernel *kernel, const SourceWords *words)
{
    g_autofree char *name = short_name_with_enumerators(symbol_to_spell(kernel), words);
    g_autoptr(GPtrArray) arguments = template_arguments(name);
    if (!arguments->len || !g_str_has_suffix(name, ">"))
        return;
    *strchr(name, '<') = '\0';
    g_autofree char *key = g_strdup_printf("%s %u", name, arguments->len);
    Family *family = g_hash_table_lookup(families, key);
    if (!family) {
        char **names = g_hash_table_lookup(words->parameters, name);
        family = g_new(Family, 1);
        *family =
            (Family){.kernels = g_ptr_array_new(),
                     .arguments = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                     .width = arguments->len,
                     .parameters = names && g_strv_length(names) == arguments->len ? names : NULL};
        g_hash_table_insert(families, g_steal_pointer(&key), family);
    }
    g_ptr_array_add(family->kernels, kernel);
    g_ptr_array_add(family->arguments, g_steal_pointer(&arguments));
}

static char **argument_at(const Family *family, unsigned member, unsigned column)
{
    GPtrArray *arguments = family->arguments->pdata[member];
    return (char **)&arguments->pdata[column];
}

/* How many of the instantiations those columns tell apart. */
static unsigned count_distinct(const Family *family, const bool *columns)
{
    g_autoptr(GHashTable) seen = string_table_new(NULL);
    for (unsigned member = 0; member < family->kernels->len; member++) {
        GString *key = g_string_new("");
        for (unsigned column = 0; column < family->width; column++)
            if (columns[column])
                g_string_append_printf(key, "%s\n", *argument_at(family, member, column));
        g_hash_table_add(seen, g_string_free(key, FALSE));
    }
    return g_hash_table_size(seen);
}

static bool column_differs(const Family *family, unsigned column)
{
    for (unsigned member = 1; member < family->kernels->len; member++)
        if (!g_str_equal(*argument_at(family, member, column), *argument_at(family, 0, column)))
            return true;
    return false;
}

/* A number or a truth value says nothing by itself. */
static bool is_bare_value(const char *argument)
{
    return g_ascii_isdigit(*argument) || *argument == '-' ||
           word_in(argument, WORDS("true", "false"));
}

/* The arguments in `shown`, with ".." for the others. Those in `named` have their names. */
static char *spell_arguments(const Family *family, unsigned member, const bool *shown,
                             const bool *named)
{
    g_autoptr(GPtrArray) parts = words_new();
    for (unsigned column = 0; column < family->width; column++) {
        const char *argument = *argument_at(family, member, column);
        const char *name = family->parameters ? family->parameters[column] : "";
        if (shown[column] && named[column] && *name)
            words_add_printf(parts, "%s=%s", name, argument);
        else if (shown[column])
            words_add(parts, argument);
        else if (!family->parameters && (column == 0 || shown[column - 1]))
            words_add(parts, "..");
    }
    if (family->parameters && parts->len < family->width)
        words_add(parts, "..");
    return words_join(parts, ",");
}

static size_t longest_spelling(const Family *family, const bool *shown, const bool *named)
{
    size_t longest = 0;
    for (unsigned member = 0; member < family->kernels->len; member++) {
        g_autofree char *text = spell_arguments(family, member, shown, named);
        longest = MAX(longest, strlen(text));
    }
    return longest;
}

static void elide_column(const Family *family, unsigned column)
{
    unsigned count = family->kernels->len;
    g_autofree char **arguments = g_new(char *, count);
    for (unsigned member = 0; member < count; member++)
        arguments[member] = *argument_at(family, member, column);
    names_elide(arguments, count);
    for (unsigned member = 0; member < count; member++)
        *argument_at(family, member, column) = arguments[member];
}

/* Keeps few columns that still tell them apart; the longest are the first to go. */
static void drop_needless_columns(const Family *family, bool *shown, const bool *named)
{
    g_autofree size_t *lengths = g_new0(size_t, family->width);
    for (unsigned column = 0; column < family->width; column++)
        for (unsigned member = 0; shown[column] && member < family->kernels->len; member++)
            lengths[column] = MAX(lengths[column], strlen(*argument_at(family, member, column)));
    unsigned distinct = count_distinct(family, shown);
    while (longest_spelling(family, shown, named) > LONGEST_ARGUMENTS) {
        unsigned longest = 0;
        for (unsigned column = 1; column < family->width; column++)
            if (lengths[column] >= lengths[longest])
                longest = column;
        if (!lengths[longest])
            return;
        lengths[longest] = 0;
        shown[longest] = false;
        shown[longest] = count_distinct(family, shown) < distinct;
    }
}

static void add_spelling(Kernel *kernel, const Family *family, unsigned member, const bool *shown,
                         const bool *named)
{
    g_autofree char *identifier = name_identifier(symbol_to_spell(kernel));
    g_autofree char *arguments = spell_arguments(family, member, shown, named);
    take_string(&kernel->label, g_strdup_printf("%s<%s>", identifier, arguments));
    take_string(&kernel->spellings, g_strjoin("\n", kernel->spellings, kernel->label, NULL));
}

static void label_family(const Family *family)
{
    g_autofree bool *shown = g_new0(bool, family->width);
    g_autofree bool *named = g_new0(bool, family->width);
    for (unsigned column = 0; column < family->width; column++)
        shown[column] = true;
    FOR_EACH(Kernel, kernel, family->kernels) {
        add_spelling(kernel, family, kernel_index, shown, named);
        add_spelling(kernel, family, kernel_index, shown, shown);
    }
    for (unsigned column = 0; column < family->width; column++)
        named[column] = family->width > 1 && column_differs(family, column) &&
                        is_bare_value(*argument_at(family, 0, column));
    if (longest_spelling(family, shown, named) > LONGEST_ARGUMENTS) {
        for (unsigned column = 0; column < family->width; column++)
            shown[column] = column_differs(family, column);
    }
    if (longest_spelling(family, shown, named) > LONGEST_ARGUMENTS) {
        for (unsigned column = 0; column < family->width; column++)
            if (shown[column])
                elide_column(family, column);
        for (unsigned column = 0; column < family->width; column++)
            named[column] |= strchr(*argument_at(family, 0, column), '<') != NULL;
        drop_needless_columns(family, shown, named);
    }
    FOR_EACH(Kernel, kernel, family->kernels)
        add_spelling(kernel, family, kernel_index, shown, named);
}

void labels_assign(const GPtrArray *kernels, const char *source_words)
{
    g_autofree const char **symbols = g_new(const char *, kernels->len + 1);
    FOR_EACH(const Kernel, kernel, kernels)
        symbols[kernel_index] = symbol_to_spell(kernel);
    g_auto(GStrv) plain = names_tell_apart(symbols, kernels->len);

    g_auto(SourceWords) words = read_words(source_words);
    g_autoptr(GHashTable) families = string_table_new((GDestroyNotify)family_free);
    FOR_EACH(Kernel, kernel, kernels) {
        set_string(&kernel->label, plain[kernel_index]);
        set_string(&kernel->spellings, plain[kernel_index]);
        if (*source_words)
            join_family(families, kernel, &words);
    }
    g_autoptr(GList) all = g_hash_table_get_values(families);
    for (GList *each = all; each; each = each->next)
        label_family(each->data);

    /* Overloads and namesakes in other namespaces keep the labels that tell them apart. */
    g_autoptr(GHashTable) owners = string_table_new(NULL);
    FOR_EACH(Kernel, kernel, kernels) {
        Kernel *owner = g_hash_table_lookup(owners, kernel->label);
        g_hash_table_insert(owners, g_strdup(kernel->label), kernel);
        unsigned index;
        if (owner && g_ptr_array_find((GPtrArray *)kernels, owner, &index)) {
            set_string(&owner->label, plain[index]);
            set_string(&kernel->label, plain[kernel_index]);
        }
    }
}
