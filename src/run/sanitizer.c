#include "run/sanitizer.h"

#include "base/words.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    SanitizerLog *log;
    const char *tool;
    GRegex *place, *access;
    GHashTable *seen; /* message and place -> Fault */
    Fault *open;
} Reader;

static void frame_clear(void *frame)
{
    g_free(((FaultFrame *)frame)->function);
    g_free(((FaultFrame *)frame)->file);
}

static void fault_free(void *pointer)
{
    Fault *fault = pointer;
    g_free(fault->tool);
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
    GString *key = g_string_new(fault->message);
    for (unsigned i = 0; i < fault->frames->len; i++) {
        const FaultFrame *frame = &g_array_index(fault->frames, FaultFrame, i);
        g_string_append_printf(key, "\n%s+%x", frame->function, frame->offset);
    }
    Fault *same = g_hash_table_lookup(reader->seen, key->str);
    if (same)
        same->count++;
    else
        g_ptr_array_add(reader->log->faults, fault);
    g_hash_table_insert(reader->seen, g_string_free(key, FALSE), same ? same : fault);
    if (same)
        fault_free(fault);
}

static void open_fault(Reader *reader, const char *message)
{
    close_fault(reader);
    reader->open = g_new(Fault, 1);
    *reader->open = (Fault){g_strdup(reader->tool), g_strdup(message), g_strdup(""),
                            g_array_new(FALSE, FALSE, sizeof(FaultFrame)), 1};
    g_array_set_clear_func(reader->open->frames, frame_clear);
}

/* "name+0xb0 in /path/k.cu:4"; or before CUDA 12.4, "0xb0 in /path/k.cu:4:name". */
static void add_frame(Reader *reader, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(reader->place, text, 0, &match))
        return;
    g_autofree char *offset = g_match_info_fetch_named(match, "offset"),
                    *file = g_match_info_fetch_named(match, "file"),
                    *line = g_match_info_fetch_named(match, "line");
    FaultFrame frame = {g_match_info_fetch_named(match, "name"),
                        (uint32_t)strtoul(offset, NULL, 16), file && *file ? g_strdup(file) : NULL,
                        line ? (unsigned)strtoul(line, NULL, 10) : 0};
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

static void read_heading(Reader *reader, const char *text)
{
    close_fault(reader);
    if (strstr(text, " SUMMARY: ")) {
        reader->log->is_complete = true;
        if (strstr(text, "not printed"))
            words_add(reader->log->complaints,
                      "it reported only its first errors, so there may be more places");
    } else if (g_regex_match_simple("^(Error|Warning|Fatal|Internal Sanitizer|Target application)",
                                    text, G_REGEX_RAW, 0)) {
        words_add_once(reader->log->complaints, text);
    } else if (*text && !after_prefix(text, "COMPUTE-SANITIZER")) {
        open_fault(reader, text);
    }
}

static void read_detail(Reader *reader, const char *text)
{
    const char *place =
        after_prefix(text, "at ") ? after_prefix(text, "at ") : after_prefix(text, "Device Frame:");
    if (place) {
        add_frame(reader, place + strspn(place, " "));
    } else if (!strstr(text, "Host Frame") && !after_prefix(text, "Saved host") &&
               !after_prefix(text, "in /")) {
        g_autofree char *before = reader->open->detail;
        reader->open->detail = g_strjoin(!*before                     ? ""
                                         : after_prefix(text, "and ") ? " "
                                                                      : "; ",
                                         before, text, NULL);
    }
}

void sanitizer_read(SanitizerLog *log, const char *tool, const char *text)
{
    g_autoptr(GRegex) place =
        g_regex_new("^(?:(?<name>.+)\\+0x(?<offset>[0-9a-f]+)(?: in (?<file>.+):(?<line>\\d+))?"
                    "|0x(?<offset>[0-9a-f]+) in (?:(?<file>[^:]+):(?<line>\\d+):)?(?<name>.+))$",
                    G_REGEX_RAW | G_REGEX_DUPNAMES, 0, NULL);
    g_autoptr(GRegex) access = g_regex_new(
        "^.*?(Race reported between|and) (Read|Write) access at (.*?)(?: \\[(\\d+ hazards?)\\])?$",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {log, tool, place, access, seen};
    log->is_complete = false;
    for (const char *start = text, *end; (start = strstr(start, SANITIZER_PREFIX)); start = end) {
        start += strlen(SANITIZER_PREFIX);
        end = strchrnul(start, '\n');
        g_autofree char *line = g_strchomp(g_strndup(start, end - start));
        if (strstr(line, " access at ") && read_race(&reader, line))
            continue;
        if (*line != ' ')
            read_heading(&reader, line);
        else if (reader.open)
            read_detail(&reader, g_strchug(line));
    }
    close_fault(&reader);
}
