#include "listing/diagnostics.h"

#include "base/error.h"
#include "base/path.h"
#include "base/words.h"
#include "listing/names/names.h"

#include <stdlib.h>
#include <string.h>

enum { DIAGNOSTICS_LIMIT = 1000, LINE_LENGTH_LIMIT = 16384 };

typedef struct {
    GPtrArray *diagnostics;
    const char *directory;
    GBytes *ptx_text;
    Sources *sources; /* these two are made when ptxas first complains */
    Ptx *ptx;
    const char *context_path; /* where an "instantiation of" line without a file points */
    bool continues;           /* cicc's message may go on in the next line */
} Reader;

static void diagnostic_free(Diagnostic *diagnostic)
{
    g_free(diagnostic->path);
    g_free(diagnostic->message);
    g_free(diagnostic->symbol);
    text_unref(diagnostic->text);
    g_free(diagnostic);
}

GPtrArray *diagnostics_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)diagnostic_free);
}

Diagnostic *diagnostics_add(GPtrArray *diagnostics, Severity severity, const char *path,
                            unsigned line, const char *message)
{
    Diagnostic *diagnostic = g_new0(Diagnostic, 1);
    *diagnostic = (Diagnostic){
        .severity = severity, .path = g_strdup(path), .line = line, .message = g_strdup(message)};
    g_ptr_array_add(diagnostics, diagnostic);
    return diagnostic;
}

static Severity severity_from(const char *word)
{
    if (strcasestr(word, "error") || strcasestr(word, "fatal"))
        return SEVERITY_ERROR;
    return strcasestr(word, "warning") ? SEVERITY_WARNING : SEVERITY_NOTE;
}

static Diagnostic *add_placed(Reader *reader, Severity severity, const char *file, const char *line,
                              const char *message)
{
    g_autofree char *path = *file && *file != '<' ? path_normalise(file, reader->directory) : NULL;
    g_autofree char *explained = g_strconcat(
        g_str_equal(file, INSTANTIATION_FILE) ? "cannot instantiate that: " : "", message, NULL);
    return diagnostics_add(reader->diagnostics, severity, path, (unsigned)strtoul(line, NULL, 10),
                           explained);
}

/* In each of these, `parts` are the groups of the pattern that matched. */
static void read_gcc(Reader *reader, char **parts)
{
    add_placed(reader, severity_from(parts[3]), parts[1], parts[2], parts[4]);
}

static void read_cicc(Reader *reader, char **parts)
{
    g_autofree char *message = g_strconcat(parts[5], *parts[4] ? " " : "", parts[4], NULL);
    reader->context_path =
        add_placed(reader, severity_from(parts[3]), parts[1], parts[2], message)->path;
    reader->continues = true;
}

static void read_context(Reader *reader, char **parts)
{
    const char *file = parts[3] && *parts[3] ? parts[3] : reader->context_path;
    add_placed(reader, SEVERITY_NOTE, file ? file : "", parts[2], parts[1]);
}

static void read_nvfortran(Reader *reader, char **parts)
{
    add_placed(reader, strchr("SF", *parts[1]) ? SEVERITY_ERROR : SEVERITY_WARNING, parts[3],
               parts[4], parts[2]);
}

static void read_unplaced(Reader *reader, char **parts)
{
    diagnostics_add(reader->diagnostics, severity_from(parts[1]), NULL, 0, parts[2]);
}

/* ptxas names a PTX line, or at best a function. */
static FrameId ptxas_frame(Reader *reader, const char *line, const char *message,
                           const char **symbol)
{
    if (!reader->ptx) {
        reader->sources = sources_new(reader->directory);
        reader->ptx = ptx_new(reader->ptx_text, reader->sources);
    }
    if (*line)
        return ptx_line(reader->ptx, (uint32_t)strtoul(line, NULL, 10))->frame;
    g_auto(GStrv) words = g_strsplit_set(message, "' ", -1);
    for (char **word = words; *word; word++) {
        const PtxFunction *function = ptx_function(reader->ptx, *word);
        if (function) {
            *symbol = function->symbol;
            return ptx_first_frame(reader->ptx, function);
        }
    }
    return NO_FRAME;
}

static Diagnostic *add_at_frame(Reader *reader, Severity severity, FrameId id, const char *message)
{
    const char *path = id ? frame_file(reader->sources, id)->path : NULL;
    unsigned line = sources_frame(reader->sources, id)->line;
    return diagnostics_add(reader->diagnostics, severity, path, line, message);
}

static void read_ptxas(Reader *reader, char **parts)
{
    const char *text = parts[3];
    /* Serialised wgmma and the like are reported as mere information. */
    Severity severity =
        strstr(text, "Performance Loss") ? SEVERITY_WARNING : severity_from(parts[2]);
    if (severity == SEVERITY_NOTE || strstr(text, "aborted due to errors"))
        return;
    g_autoptr(GString) message = g_string_new("");
    append_readable(message, text, (Readability){.demangle = true});
    if (strstr(text, "Unresolved extern"))
        g_string_append(message, "; code that calls into another file needs -rdc=true");

    const char *symbol = NULL;
    FrameId id = ptxas_frame(reader, parts[1], text, &symbol);
    add_at_frame(reader, severity, id, message->str)->symbol = g_strdup(symbol);
    while (id && (id = sources_frame(reader->sources, id)->caller))
        add_at_frame(reader, SEVERITY_NOTE, id, "inlined here");
}

static const struct {
    const char *pattern;
    void (*read)(Reader *reader, char **parts);
} shapes[] = {
    {"^ptxas (?:.*, line ([0-9]+); )?(error|fatal|warning|info) *: (.+)", read_ptxas},
    {"^(\\S.*?)\\(([0-9]+)\\): ((?:catastrophic |internal )?error|warning|remark|note) "
     "?(#[-0-9D]+)?: (.+)",
     read_cicc},
    {"^(\\S.*?):([0-9]+)(?::[0-9]+)?: ((?:fatal )?error|warning|note): (.+)", read_gcc},
    {"^ +(?:detected during )?((?:instantiation|implicit generation|processing) of .*) "
     "at line ([0-9]+)(?: of (.+))?$",
     read_context},
    {"^(?:\\S+|Command-line) ?:? ((?:fatal )?error|fatal|warning) *(?:#[-0-9D]+)?: (.+)",
     read_unplaced},
    {"^NVFORTRAN-([SFW])-[0-9]+-(.+) \\((.+): ([0-9]+)\\)$", read_nvfortran},
    {"(?i)^(error|warning|catastrophic error|LLVM ERROR): (.+)", read_unplaced},
};

static void read_line(Reader *reader, const char *line)
{
    static GRegex *compiled[G_N_ELEMENTS(shapes)];
    bool continues = reader->continues;
    reader->continues = false;
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        if (g_once_init_enter(&compiled[i]))
            g_once_init_leave(&compiled[i], g_regex_new(shapes[i].pattern, G_REGEX_RAW, 0, NULL));
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(compiled[i], line, 0, &match)) {
            g_auto(GStrv) parts = g_match_info_fetch_all(match);
            shapes[i].read(reader, parts);
            return;
        }
    }
    /* The quoted source, whose caret is misplaced anyway, is indented less than this. */
    const char *more = continues ? after_prefix(line, "            ") : NULL;
    if (more && g_ascii_islower(*more) && strstr(more, "types are:")) {
        Diagnostic *last = reader->diagnostics->pdata[reader->diagnostics->len - 1];
        g_autofree char *start = last->message;
        last->message = g_strconcat(start, "; ", more, NULL);
    }
}

/* From a compiler's words. */
static DiagnosticCode code_of(const char *message)
{
    if (strstr(message, "Performance Loss"))
        return DIAGNOSTIC_SLOW_CODE;
    if (blames_room(message))
        return DIAGNOSTIC_NO_ROOM;
    return strstr(message, "memory") ? DIAGNOSTIC_NO_MEMORY : DIAGNOSTIC_OTHER;
}

void diagnostics_read(GPtrArray *diagnostics, const char *log, GBytes *ptx, const char *directory)
{
    unsigned first = diagnostics->len;
    Reader reader = {.diagnostics = diagnostics, .directory = directory, .ptx_text = ptx};
    while (*log && diagnostics->len < DIAGNOSTICS_LIMIT) {
        const char *end = strchrnul(log, '\n');
        g_autofree char *line = g_strndup(log, MIN(end - log, LINE_LENGTH_LIMIT));
        read_line(&reader, line);
        log = end + (*end != '\0');
    }
    g_clear_pointer(&reader.ptx, ptx_free);
    g_clear_pointer(&reader.sources, sources_free);
    for (unsigned i = first; i < diagnostics->len; i++) {
        Diagnostic *diagnostic = diagnostics->pdata[i];
        diagnostic->code = code_of(diagnostic->message);
    }
}

unsigned diagnostics_count(const GPtrArray *diagnostics, Severity severity)
{
    unsigned count = 0;
    for (unsigned i = 0; i < diagnostics->len; i++)
        count += ((Diagnostic *)diagnostics->pdata[i])->severity == severity;
    return count;
}

const char *severity_name(Severity severity)
{
    return WORDS("note", "warning", "error")[severity];
}

char *diagnostic_format(const Diagnostic *diagnostic)
{
    const char *severity = severity_name(diagnostic->severity);
    if (!diagnostic->path)
        return g_strdup_printf("%s: %s", severity, diagnostic->message);
    return g_strdup_printf("%s:%u: %s: %s", path_for_display(diagnostic->path), diagnostic->line,
                           severity, diagnostic->message);
}
