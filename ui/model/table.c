#include "ui/model/table.h"

#include "base/words.h"
#include "ui/model/search.h"

#include <string.h>

enum { LEAST_GROUP = 3 };

static void row_free(TableRow *row)
{
    char *texts[] = {row->key, row->label, row->spellings, row->place, row->family, row->note};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_free(row);
}

GPtrArray *table_rows_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)row_free);
}

TableRow *table_rows_add(GPtrArray *rows, const char *key, const char *label)
{
    TableRow *row = g_new(TableRow, 1);
    *row = (TableRow){.key = g_strdup(key),
                      .label = g_strdup(label),
                      .spellings = g_strdup(""),
                      .place = g_strdup(""),
                      .family = g_strdup(""),
                      .note = g_strdup(""),
                      .sides = {metrics_of_kernel(NULL), metrics_of_kernel(NULL)}};
    g_ptr_array_add(rows, row);
    return row;
}

void kernel_table_init(KernelTable *table)
{
    *table = (KernelTable){.rows = table_rows_new(),
                           .lines = g_array_new(FALSE, FALSE, sizeof(TableLine)),
                           .filter = g_strdup(""),
                           .sort = SORT_NONE,
                           .folded = string_table_new(NULL)};
}

void kernel_table_clear(KernelTable *table)
{
    g_ptr_array_unref(table->rows);
    g_array_unref(table->lines);
    g_free(table->filter);
    g_hash_table_unref(table->folded);
}

const TableLine *kernel_table_line(const KernelTable *table)
{
    return table->lines->len ? &g_array_index(table->lines, TableLine, table->scroll.cursor) : NULL;
}

const TableRow *kernel_table_row(const KernelTable *table)
{
    const TableLine *line = kernel_table_line(table);
    return line && !line->group_size ? line->row : NULL;
}

static bool has_words(const TableRow *row, char **words)
{
    for (; *words; words++)
        if (**words && !search_text(row->label, *words) && !search_text(row->spellings, *words) &&
            !search_text(row->place, *words))
            return false;
    return true;
}

/* The rows that have every word; if none does, those that have the letters in order. */
static GPtrArray *find_matches(const KernelTable *table)
{
    GPtrArray *matches = g_ptr_array_new();
    g_auto(GStrv) words = g_strsplit(table->filter, " ", -1);
    FOR_EACH(TableRow, row, table->rows)
        if (has_words(row, words))
            g_ptr_array_add(matches, row);
    if (matches->len)
        return matches;
    FOR_EACH(TableRow, row, table->rows)
        if (fuzzy_score(row->label, table->filter) != FUZZY_NO_MATCH)
            g_ptr_array_add(matches, row);
    return matches;
}

static int compare_rows(const void *a, const void *b, void *data)
{
    const KernelTable *table = data;
    const TableRow *first = *(TableRow *const *)a, *second = *(TableRow *const *)b;
    MetricOrder order = {.by_name = true, .is_reversed = table->is_reversed};
    order.by_metric =
        table->sort > SORT_LABEL && metric_at(IN_TABLE, (unsigned)table->sort, &order.metric);
    return metric_order_compare(order, WORDS(first->label, second->label),
                                (const Metrics *[]){&first->sides[NEW], &second->sides[NEW]});
}

static char *group_key(const TableRow *row)
{
    return g_strjoin("\n", row->place, row->family, NULL);
}

static void add_group(KernelTable *table, const GPtrArray *members, const char *key)
{
    TableLine heading = {.row = members->pdata[0],
                         .group_size = members->len,
                         .is_folded = !*table->filter && g_hash_table_contains(table->folded, key)};
    g_array_append_val(table->lines, heading);
    for (unsigned i = 0; i < members->len && !heading.is_folded; i++) {
        TableLine line = {.row = members->pdata[i], .is_in_group = true};
        g_array_append_val(table->lines, line);
    }
}

/* A group comes where its first row would. */
static void arrange(KernelTable *table)
{
    g_autoptr(GPtrArray) matches = find_matches(table);
    if (table->sort != SORT_NONE)
        g_ptr_array_sort_with_data(matches, compare_rows, table);
    g_autoptr(GHashTable) groups = string_table_new((GDestroyNotify)g_ptr_array_unref);
    FOR_EACH(TableRow, row, matches) {
        g_autofree char *key = group_key(row);
        if (!g_hash_table_contains(groups, key))
            g_hash_table_insert(groups, g_strdup(key), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(groups, key), row);
    }
    g_array_set_size(table->lines, 0);
    FOR_EACH(const TableRow, row, matches) {
        g_autofree char *key = group_key(row);
        const GPtrArray *members = g_hash_table_lookup(groups, key);
        TableLine line = {.row = row};
        if (!*row->family || members->len < LEAST_GROUP)
            g_array_append_val(table->lines, line);
        else if (members->pdata[0] == row)
            add_group(table, members, key);
    }
    table->match_count = matches->len;
    table->scroll.count = (int)table->lines->len;
    table->scroll.cursor = CLAMP(table->scroll.cursor, 0, MAX(table->scroll.count - 1, 0));
}

void kernel_table_select(KernelTable *table, const char *key)
{
    FOR_EACH_VALUE(const TableLine, line, table->lines)
        if (!line->group_size && g_strcmp0(line->row->key, key) == 0)
            table->scroll.cursor = (int)line_index;
}

void kernel_table_set_rows(KernelTable *table, GPtrArray *rows)
{
    const TableRow *selected = table->scroll.cursor ? kernel_table_row(table) : NULL;
    g_autoptr(GPtrArray) former G_GNUC_UNUSED = table->rows;
    table->rows = rows;
    arrange(table);
    kernel_table_select(table, selected ? selected->key : NULL);
}

static void select_best_match(KernelTable *table)
{
    int best = FUZZY_NO_MATCH;
    bool is_found = false;
    table->scroll.top = table->scroll.cursor = 0;
    FOR_EACH_VALUE(const TableLine, line, table->lines) {
        int score = table->sort == SORT_NONE ? fuzzy_score(line->row->label, table->filter) : 0;
        if (line->group_size || (is_found && score <= best))
            continue;
        table->scroll.cursor = (int)line_index;
        best = score;
        is_found = true;
    }
}

void kernel_table_filter(KernelTable *table, const char *text)
{
    set_string(&table->filter, text);
    arrange(table);
    select_best_match(table);
}

void kernel_table_sort(KernelTable *table, int direction)
{
    int count = SORT_LABEL + 1;
    for (Metric metric; metric_at(IN_TABLE, (unsigned)count, &metric);)
        count++;
    table->is_reversed = !direction && !table->is_reversed;
    table->sort = (table->sort + 1 + direction + count + 1) % (count + 1) - 1;
    arrange(table);
    select_best_match(table);
}

void kernel_table_toggle_fold(KernelTable *table)
{
    g_autofree char *key = group_key(kernel_table_line(table)->row);
    if (!g_hash_table_remove(table->folded, key))
        g_hash_table_add(table->folded, g_steal_pointer(&key));
    arrange(table);
}
