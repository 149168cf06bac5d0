#include "run/profile.h"

#include "base/error.h"
#include "base/words.h"
#include "toolchain/arch.h"

#include <stdlib.h>
#include <string.h>

/* What a column holds: one of these, or FIRST_STALL and a stall's index. */
enum { IGNORED = -1, SOURCE = MEASURE_COUNT, FIRST_STALL };

typedef struct {
    Profile *profile;
    GArray *roles; /* int, by column */
    GHashTable *by_content;
    ProfiledCode *open;
    GString *content; /* its name and its code, without the addresses at which it was loaded */
    bool has_counts;
    char **launch_headings, **launch_units; /* of the table of launches, once it has begun */
} Reader;

typedef struct {
    const char *start;
    size_t length;
} CsvField;

/* ncu quotes every field, and doubles a quote within. False at the end of the line. */
static bool csv_next_field(const char **at, CsvField *field)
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

static bool csv_field_is(CsvField field, const char *text)
{
    return field.length == strlen(text) && memcmp(field.start, text, field.length) == 0;
}

/* Thousands may be set apart, and "-" is none. */
static uint64_t csv_field_number(CsvField field)
{
    uint64_t number = 0;
    for (size_t i = 0; i < field.length && field.start[i] != '.'; i++)
        if (field.start[i] >= '0' && field.start[i] <= '9')
            number = number * 10 + (uint64_t)(field.start[i] - '0');
    return number;
}

static char **csv_rest_of_line(const char **at)
{
    g_autoptr(GPtrArray) fields = words_new();
    for (CsvField field; csv_next_field(at, &field);)
        g_ptr_array_add(fields, g_strndup(field.start, field.length));
    return words_to_strv(fields);
}

static const char *readable_stall(const char *name)
{
    static const char *const names[][2] = {{"long_sb", "long scoreboard"},
                                           {"short_sb", "short scoreboard"},
                                           {"lg", "LG throttle"},
                                           {"mio", "MIO throttle"},
                                           {"math", "math throttle"},
                                           {"tex", "texture throttle"},
                                           {"imc", "constant miss"},
                                           {"no_inst", "no instruction"},
                                           {"not_selected", "not selected"},
                                           {"branch_resolving", "branch resolving"},
                                           {"wait", "fixed wait"},
                                           {"selected", "issuing"}};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(name, names[i][0]))
            return names[i][1];
    return name;
}

static int role_of(Reader *reader, CsvField field)
{
    static const struct {
        const char *heading;
        int role;
    } known[] = {{"Source", SOURCE},
                 {"# Samples", MEASURE_SAMPLES},
                 {"smsp__pcsamp_sample_count", MEASURE_SAMPLES},
                 {"Warp Stall Sampling (All Samples)", MEASURE_SAMPLES},
                 {"Warp Stall Sampling (All Cycles)", MEASURE_SAMPLES},
                 {"Instructions Executed", MEASURE_EXECUTED},
                 {"L2 Theoretical Sectors Global Excessive", MEASURE_EXCESS},
                 {"L1 Wavefronts Shared Excessive", MEASURE_EXCESS}};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (csv_field_is(field, known[i].heading)) {
            reader->has_counts |= known[i].role != SOURCE;
            return known[i].role;
        }
    }
    g_autofree char *heading = g_strndup(field.start, field.length);
    if (!after_prefix(heading, "stall_") || strchr(heading, ' '))
        return IGNORED;
    GPtrArray *names = reader->profile->stall_names;
    const char *name = readable_stall(after_prefix(heading, "stall_"));
    unsigned index = names->len;
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, &index) && index < STALL_LIMIT)
        words_add(names, name);
    return index < STALL_LIMIT ? FIRST_STALL + (int)index : IGNORED;
}

static void code_free(void *code)
{
    g_array_unref(((ProfiledCode *)code)->rows);
    g_free(code);
}

static void close_table(Reader *reader)
{
    ProfiledCode *code = g_steal_pointer(&reader->open);
    if (!code)
        return;
    ProfiledCode *same = g_hash_table_lookup(reader->by_content, reader->content->str);
    if (!same && code->rows->len) {
        g_ptr_array_add(reader->profile->codes, code);
        g_hash_table_insert(reader->by_content, g_strdup(reader->content->str), code);
        return;
    }
    for (unsigned i = 0; same && i < MIN(code->rows->len, same->rows->len); i++)
        counters_add(&g_array_index(same->rows, ProfileRow, i).counters,
                     &g_array_index(code->rows, ProfileRow, i).counters);
    if (same)
        same->tables++;
    code_free(code);
}

static void open_table(Reader *reader, CsvField name)
{
    close_table(reader);
    reader->open = g_new(ProfiledCode, 1);
    *reader->open = (ProfiledCode){.name = g_string_chunk_insert_len(
                                       reader->profile->strings, name.start, (gssize)name.length),
                                   .rows = g_array_new(FALSE, FALSE, sizeof(ProfileRow)),
                                   .tables = 1};
    g_string_assign(reader->content, reader->open->name);
    g_array_set_size(reader->roles, 0);
}

/* Since 2025.4, ncu may name a target ahead of its address: "BRA `(.L_x_0) 0x7f14c0". */
static const char *keep_instruction(GStringChunk *strings, CsvField field)
{
    char *text = g_string_chunk_insert_len(strings, field.start, (gssize)field.length);
    char *label = strstr(text, "`(");
    const char *address = label ? strstr(label, ") 0x") : NULL;
    if (address)
        memmove(label, address + 2, strlen(address + 2) + 1);
    return text;
}

static void read_row(Reader *reader, CsvField address, const char **at)
{
    enum { LONGEST_IMMEDIATE = 10 };
    ProfileRow row = {""};
    CsvField field;
    for (unsigned column = 0; column < reader->roles->len && csv_next_field(at, &field); column++) {
        int role = g_array_index(reader->roles, int, column);
        if (role == SOURCE)
            row.text = keep_instruction(reader->profile->strings, field);
        else if (role >= FIRST_STALL)
            row.counters.stalls[role - FIRST_STALL] = (uint32_t)csv_field_number(field);
        else if (role == MEASURE_SAMPLES) /* which may stand under several names */
            row.counters.counts[role] = MAX(row.counters.counts[role], csv_field_number(field));
        else if (role != IGNORED)
            row.counters.counts[role] += csv_field_number(field);
    }
    if (!reader->open->rows->len)
        reader->open->address = strtoull(address.start, NULL, 16);
    g_array_append_val(reader->open->rows, row);
    const char *number = g_strrstr(row.text, "0x");
    bool is_address = number && strspn(number + 2, "0123456789abcdef") > LONGEST_IMMEDIATE;
    g_string_append_c(reader->content, '\n');
    g_string_append_len(reader->content, row.text, is_address ? number - row.text : -1);
}

/* Empty if the table or the row has no such column. */
static CsvField launch_field(const Reader *reader, char **row, const char *heading)
{
    for (unsigned i = 0; reader->launch_headings[i] && row[i]; i++)
        if (g_str_equal(reader->launch_headings[i], heading))
            return (CsvField){row[i], strlen(row[i])};
    return (CsvField){"", 0};
}

static void add_launch(ProfiledCode *code, Launch launch)
{
    if (!code->has_launch)
        code->launch = launch;
    code->has_launch = true;
    if (launch.block_size != code->launch.block_size)
        code->launch.block_size = 0;
    if (launch.block_width != code->launch.block_width ||
        launch.block_height != code->launch.block_height)
        code->launch.block_width = 0;
    if (!launch.knows_dynamic_shared || launch.dynamic_shared != code->launch.dynamic_shared) {
        code->launch.dynamic_shared = 0;
        code->launch.knows_dynamic_shared = false;
    }
}

static void read_launch(Reader *reader, const char **at)
{
    g_auto(GStrv) row = csv_rest_of_line(at);
    CsvField shared = launch_field(reader, row, DYNAMIC_SHARED_METRIC);
    Launch launch = {.block_size =
                         (unsigned)csv_field_number(launch_field(reader, row, BLOCK_METRIC))};
    /* Like "(32, 8, 1)". */
    CsvField shape = launch_field(reader, row, "Block Size");
    char *rest = NULL;
    if (*shape.start == '(')
        launch.block_width = (unsigned)strtoul(shape.start + 1, &rest, 10);
    if (rest && *rest == ',')
        launch.block_height = (unsigned)strtoul(rest + 1, NULL, 10);
    /* In any larger unit it is rounded. */
    if (g_ascii_isdigit(*shared.start) &&
        csv_field_is(launch_field(reader, reader->launch_units, DYNAMIC_SHARED_METRIC),
                     "byte/block")) {
        launch.dynamic_shared = (unsigned)csv_field_number(shared);
        launch.knows_dynamic_shared = true;
    }
    CsvField name = launch_field(reader, row, "Kernel Name");
    FOR_EACH(ProfiledCode, code, reader->profile->codes)
        if (csv_field_is(name, code->name))
            add_launch(code, launch);
    Target target;
    if (target_parse(launch_field(reader, row, "CC").start, &target, NULL))
        reader->profile->gpu = target_number(&target);
}

static void read_line(Reader *reader, const char **at)
{
    CsvField first, field;
    if (!csv_next_field(at, &first))
        return;
    if (csv_field_is(first, "Kernel Name") && csv_next_field(at, &field)) {
        open_table(reader, field);
    } else if (reader->open && csv_field_is(first, "Address")) {
        while (csv_next_field(at, &field))
            g_array_append_vals(reader->roles, &(int){role_of(reader, field)}, 1);
    } else if (reader->open && after_prefix(first.start, "0x")) {
        read_row(reader, first, at);
    } else if (!reader->launch_headings && csv_field_is(first, "ID")) {
        close_table(reader);
        reader->launch_headings = csv_rest_of_line(at);
    } else if (reader->launch_headings && !reader->launch_units) {
        reader->launch_units = csv_rest_of_line(at);
    } else if (reader->launch_headings) {
        read_launch(reader, at);
    }
}

Profile *profile_read(const char *csv, GError **error)
{
    g_autoptr(Profile) profile = g_atomic_rc_box_new0(Profile);
    *profile = (Profile){.codes = g_ptr_array_new_with_free_func(code_free),
                         .stall_names = words_new(),
                         .strings = g_string_chunk_new(65536)};
    g_autoptr(GArray) roles = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GHashTable) by_content = string_table_new(NULL);
    g_autoptr(GString) content = g_string_new("");
    Reader reader = {
        .profile = profile, .roles = roles, .by_content = by_content, .content = content};
    for (const char *at = after_byte_order_mark(csv); *at; at += *at == '\n') {
        read_line(&reader, &at);
        at = strchrnul(at, '\n');
    }
    close_table(&reader);
    g_strfreev(reader.launch_headings);
    g_strfreev(reader.launch_units);
    if (!profile->codes->len)
        return fail_null(error, "it has no instructions; it should be a report of ncu, or what "
                                "`ncu -i REPORT --page source --csv --print-source sass` prints");
    if (!reader.has_counts)
        return fail_null(error,
                         "it has no counts for instructions; take it with ncu --section "
                         "SourceCounters, or --set full, and read it with an ncu that is no older");
    return g_steal_pointer(&profile);
}

static void profile_clear(Profile *profile)
{
    g_ptr_array_unref(profile->codes);
    g_ptr_array_unref(profile->stall_names);
    g_string_chunk_free(profile->strings);
}
DEFINE_SHARED(Profile, profile)

const char *counters_main_stall(const Counters *counters, const Profile *profile)
{
    if (!profile->stall_names->len)
        return NULL;
    unsigned most = 0;
    uint64_t explained = 0;
    for (unsigned i = 0; i < profile->stall_names->len; i++) {
        most = counters->stalls[i] > counters->stalls[most] ? i : most;
        explained += counters->stalls[i];
    }
    /* ncu has no column for some reasons, such as a wait for wgmma. */
    if (counters->counts[MEASURE_SAMPLES] > explained + counters->stalls[most])
        return "not recorded";
    return counters->stalls[most] ? profile->stall_names->pdata[most] : NULL;
}

void counters_add(Counters *sum, const Counters *more)
{
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        sum->counts[measure] += more->counts[measure];
    for (int i = 0; i < STALL_LIMIT; i++)
        sum->stalls[i] += more->stalls[i];
}

const char *measure_name(Measure measure)
{
    return WORDS("samples", "executed", "excess")[measure];
}

char *count_abbreviate(uint64_t count)
{
    const char *unit = "kMGTPE";
    double value = (double)count / 1000;
    if (count < 10000)
        return g_strdup_printf("%u", (unsigned)count);
    for (; value >= 999.5; unit++)
        value /= 1000;
    return g_strdup_printf("%.*f%c", value < 9.95, value, *unit);
}
