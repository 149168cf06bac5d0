#include "run/sanitizer.h"

#include "base/words.h"

#include <stdlib.h>
#include <string.h>

#define NOTICE                                                                                     \
    "^(Error|Warning|Fatal|Internal Sanitizer|Target application|"                                 \
    "Variable environment|Display Driver version)"

typedef struct {
    SanitizerLog *log;
    const char *tool;
    GRegex *place, *access, *hazard;
    GHashTable *seen; /* message and place -> Fault */
    Fault *open;
    bool is_set_off; /* it was not followed at once by another heading */
    unsigned first;  /* of this tool's faults */
} Reader;

static void fault_free(void *pointer)
{
    Fault *fault = pointer;
    g_free(fault->message);
    g_free(fault->detail);
    g_array_unref(fault->frames);
    g_free(fault);
}

SanitizerLog sanitizer_log_begin(void)
{
    return (SanitizerLog){g_ptr_array_new_with_free_func(fault_free), words_new()};
}

void sanitizer_log_clear(SanitizerLog *log)
{
    g_clear_pointer(&log->faults, g_ptr_array_unref);
    g_clear_pointer(&log->complaints, g_ptr_array_unref);
}

static void close_fault(Reader *reader)
{
    Fault *fault = g_steal_pointer(&reader->open);
    if (!fault)
        return;
    /* What has a place in a kernel is a fault, whatever its words. */
    if (!fault->frames->len &&
        (!reader->is_set_off || g_regex_match_simple(NOTICE, fault->message, G_REGEX_RAW, 0))) {
        words_add_once(reader->log->complaints, fault->message);
        fault_free(fault);
        return;
    }
    g_autoptr(GString) key = g_string_new(fault->message);
    FOR_EACH_VALUE(const FaultFrame, frame, fault->frames)
        g_string_append_printf(key, "\n%s+%x", frame->function, frame->offset);
    Fault *same = g_hash_table_lookup(reader->seen, key->str);
    if (same) {
        same->count++;
        fault_free(fault);
    } else {
        g_ptr_array_add(reader->log->faults, fault);
        g_hash_table_insert(reader->seen, g_strdup(key->str), fault);
    }
}

static void open_fault(Reader *reader, const char *message)
{
    close_fault(reader);
    reader->open = g_new(Fault, 1);
    *reader->open =
        (Fault){.tool = reader->tool,
                .message = g_strdup(message),
                .detail = g_strdup(""),
                .frames = g_array_new(FALSE, FALSE, sizeof(FaultFrame)),
                .count = 1,
                .is_echo = after_prefix(message, "Program hit") && strstr(message, "(error 7")};
    reader->is_set_off = false;
}

/* "name+0xb0 in /path/k.cu:4"; or before CUDA 12.4, "0xb0 in /path/k.cu:4:name", and for a caller
 * "/path/k.cu:4:name [0xb0]". */
static void add_frame(Reader *reader, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(reader->place, text, 0, &match))
        return;
    g_autofree char *offset = g_match_info_fetch_named(match, "offset"),
                    *file = g_match_info_fetch_named(match, "file"),
                    *line = g_match_info_fetch_named(match, "line"),
                    *name = g_match_info_fetch_named(match, "name");
    FaultFrame frame = {.function = g_intern_string(name),
                        .offset = (uint32_t)strtoul(offset, NULL, 16)};
    if (file && *file) {
        frame.file = g_intern_string(file);
        frame.line = (unsigned)strtoul(line, NULL, 10);
    }
    g_array_append_val(reader->open->frames, frame);
}

/* A race has a place for each of its accesses, and each becomes a fault. */
static bool read_race(Reader *reader, const char *text)
{
    g_auto(GStrv) parts = g_regex_split(reader->access, text, 0);
    if (g_strv_length(parts) < 4)
        return false;
    g_autofree char *kind = g_ascii_strdown(parts[2], -1);
    g_autofree char *message =
        g_strdup_printf(g_str_equal(parts[1], "and") ? "Race: the %s on the other side"
                                                     : "Race on a %s of shared memory",
                        kind);
    open_fault(reader, message);
    add_frame(reader, parts[3]);
    set_string(&reader->open->detail, parts[4] ? parts[4] : "");
    return true;
}

/* A hazard is a heading with a line for each of its two accesses, and each becomes a fault. */
static bool read_hazard(Reader *reader, const char *text)
{
    g_auto(GStrv) parts = g_regex_split(reader->hazard, text, 0);
    if (g_strv_length(parts) < 4)
        return false;
    const char *heading = reader->open->message;
    const char *name = strstr(heading, "Potential") ? strstr(heading, "Potential") : heading;
    const char *end = strstr(name, " detected") ? strstr(name, " detected") : strchrnul(name, ':');
    g_autofree char *kind = g_ascii_strdown(parts[1], -1);
    g_autofree char *message = g_strdup_printf("%.*s: the %s", (int)(end - name), name, kind);
    g_autofree char *detail =
        g_strconcat("by thread ", parts[2], after_prefix(end, " detected"), NULL);
    if (reader->open->frames->len)
        open_fault(reader, message);
    else
        set_string(&reader->open->message, message);
    set_string(&reader->open->detail, g_strchomp(g_strdelimit(detail, ":", ' ')));
    add_frame(reader, parts[3]);
    return true;
}

static bool hides_races(const char *summary)
{
    g_auto(GStrv) counts = g_regex_split_simple(
        "(\\d+) hazards? displayed \\((\\d+) errors?, (\\d+) warn", summary, G_REGEX_RAW, 0);
    return counts[1] && strtoull(counts[1], NULL, 10) <
                            strtoull(counts[2], NULL, 10) + strtoull(counts[3], NULL, 10);
}

static void read_summary(Reader *reader, const char *text)
{
    SanitizerLog *log = reader->log;
    log->is_complete = true;
    if (hides_races(text) || strstr(text, "not printed"))
        words_add(log->complaints,
                  "it reported only its first errors, so there may be more places");
    if (!after_prefix(text, "ERROR SUMMARY: 0 ") && !after_prefix(text, "RACECHECK SUMMARY: 0 "))
        return;
    /* The tool itself counts none of what it said as an error. */
    for (unsigned i = reader->first; i < log->faults->len; i++) {
        const Fault *fault = log->faults->pdata[i];
        if (!fault->frames->len) {
            words_add_once(log->complaints, fault->message);
            g_hash_table_remove(reader->seen, fault->message);
            g_ptr_array_remove_index(log->faults, i--);
        }
    }
}

static void read_heading(Reader *reader, const char *text)
{
    bool is_summary = strstr(text, " SUMMARY: ");
    reader->is_set_off |= is_summary || !*text;
    close_fault(reader);
    if (is_summary)
        read_summary(reader, text);
    else if (*text && !after_prefix(text, "COMPUTE-SANITIZER"))
        open_fault(reader, text);
}

static void read_detail(Reader *reader, const char *text)
{
    const char *place =
        after_prefix(text, "at ") ? after_prefix(text, "at ") : after_prefix(text, "Device Frame:");
    reader->is_set_off = true;
    if (read_hazard(reader, text))
        return;
    if (place) {
        add_frame(reader, place + strspn(place, " "));
    } else if (!strstr(text, "Host Frame") && !after_prefix(text, "Saved host") &&
               !after_prefix(text, "in /")) {
        g_autofree char *before = reader->open->detail;
        const char *separator = after_prefix(text, "and ") ? " " : "; ";
        reader->open->detail = g_strjoin(*before ? separator : "", before, text, NULL);
    }
}

void sanitizer_read(SanitizerLog *log, const char *tool, const char *text)
{
    g_autoptr(GRegex) place =
        g_regex_new("^(?:(?<name>.+)\\+0x(?<offset>[0-9a-f]+)(?: in (?<file>.+):(?<line>\\d+))?"
                    "|0x(?<offset>[0-9a-f]+) in (?:(?<file>.+?):(?<line>\\d+):)?(?<name>.+)"
                    "|(?:(?<file>.+?):(?<line>\\d+):)?(?<name>.+) \\[0x(?<offset>[0-9a-f]+)\\])$",
                    G_REGEX_RAW | G_REGEX_DUPNAMES, 0, NULL);
    g_autoptr(GRegex) access = g_regex_new(
        "^.*?(Race reported between|and) (Read|Write) access at (.*?)(?: \\[(\\d+ hazards?)\\])?$",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) hazard =
        g_regex_new("^(Read|Write) Thread (.*?) at (.*)$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) seen = string_table_new(NULL);
    Reader reader = {.log = log,
                     .tool = g_intern_string(tool),
                     .place = place,
                     .access = access,
                     .hazard = hazard,
                     .seen = seen,
                     .first = log->faults->len};
    log->is_complete = false;
    for (const char *start = text, *end; (start = strstr(start, SANITIZER_PREFIX)); start = end) {
        start += strlen(SANITIZER_PREFIX);
        end = strchrnul(start, '\n');
        g_autofree char *line = g_strchomp(g_strndup(start, end - start));
        if (strstr(line, " access at ") && read_race(&reader, line))
            continue;
        /* The heading of unused memory is indented by one. */
        if (!after_prefix(line, "  "))
            read_heading(&reader, g_strchug(line));
        else if (reader.open)
            read_detail(&reader, g_strchug(line));
    }
    read_heading(&reader, "");
}
