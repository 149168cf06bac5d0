#include "pipeline/shortcut/rawsass.h"

#include "base/digest.h"
#include "base/words.h"
#include "listing/linetable.h"

#include <stdlib.h>
#include <string.h>

#define BASE_DIGITS "0x7e"

enum { FIRST_SM_OF_THAT_SIZE = 70 };

typedef struct {
    uint64_t hash;
    size_t size;
    const char *code; /* only while it is being gathered */
    uint64_t base;    /* the address that it was disassembled at */
    char *text;       /* an instruction a line; NULL until learnt */
    unsigned used_in; /* the number of the last gathering that had it */
} Section;

struct RawSass {
    GHashTable *sections; /* by hash */
    unsigned gatherings;
    const char *release;
};

static void section_free(void *section)
{
    g_free(((Section *)section)->text);
    g_free(section);
}

RawSass *raw_sass_new(const char *release)
{
    RawSass *known = g_new(RawSass, 1);
    *known = (RawSass){g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, section_free), 0,
                       release};
    return known;
}

void raw_sass_free(RawSass *known)
{
    g_hash_table_unref(known->sections);
    g_free(known);
}

static bool has_attribute(const Cubin *cubin, const char *symbol, uint8_t code)
{
    const CubinSection *info = cubin_section(cubin, ".nv.info.", symbol);
    CubinAttribute attribute = {0};
    return cubin_find_attribute(info, code, &attribute);
}

/* NULL unless it is code, and not left out. */
static const CubinSection *code_section(const Cubin *cubin, unsigned index, const char *release)
{
    const CubinSection *section = &g_array_index(cubin->sections, CubinSection, index);
    const char *symbol = after_prefix(section->name, ".text.");
    if (!symbol || has_attribute(cubin, symbol, ATTRIBUTE_BRANCH_TARGETS))
        return NULL;
    /* Releases after 13.0 may mark spills in the text. */
    bool ignores_annotations = release && strverscmp(release, "13.0") <= 0;
    return ignores_annotations || !has_attribute(cubin, symbol, ATTRIBUTE_ANNOTATIONS) ? section
                                                                                       : NULL;
}

bool raw_sass_applies(const Cubin *cubin)
{
    FOR_EACH_VALUE(const CubinSection, section, cubin->sections) {
        if (!after_prefix(section->name, ".text."))
            continue;
        if (section->relocations || !section->data || !section->size ||
            section->size % SASS_INSTRUCTION_BYTES)
            return false;
    }
    return cubin->sm >= FIRST_SM_OF_THAT_SIZE && !cubin->is_relocatable;
}

char *raw_sass_left_out(const Cubin *cubin, const char *release)
{
    GString *list = g_string_new("");
    for (unsigned i = 0; i < cubin->symbols->len; i++) {
        const CubinSymbol *symbol = &g_array_index(cubin->symbols, CubinSymbol, i);
        if (symbol->is_function && cubin_section(cubin, ".text.", symbol->name) &&
            !code_section(cubin, symbol->section, release))
            g_string_append_printf(list, "%s%u", list->len ? "," : "", i);
    }
    return g_string_free(list, FALSE);
}

static gboolean is_stale(void *hash G_GNUC_UNUSED, void *section, void *known)
{
    /* Previews of single kernels come between whole modules. */
    enum { GATHERINGS_TO_KEEP = 4 };
    return ((RawSass *)known)->gatherings - ((Section *)section)->used_in >= GATHERINGS_TO_KEEP;
}

static void batch_free(void *pointer)
{
    RawBatch *batch = pointer;
    g_string_free(batch->code, TRUE);
    g_ptr_array_unref(batch->sections);
    g_free(batch);
}

/* Each section goes to the batch that is smallest so far. */
static GPtrArray *deal_out(const GPtrArray *sections, size_t batch_count)
{
    GPtrArray *batches = g_ptr_array_new_with_free_func(batch_free);
    while (batches->len < MIN(batch_count, sections->len)) {
        RawBatch *batch = g_new(RawBatch, 1);
        *batch = (RawBatch){.code = g_string_new(""), .sections = g_ptr_array_new()};
        g_ptr_array_add(batches, batch);
    }
    FOR_EACH(Section, section, sections) {
        RawBatch *smallest = batches->pdata[0];
        FOR_EACH(RawBatch, batch, batches)
            smallest = batch->code->len < smallest->code->len ? batch : smallest;
        section->base = strtoull(RAW_SASS_BASE_TEXT, NULL, 16) + smallest->code->len;
        g_string_append_len(smallest->code, g_steal_pointer(&section->code), (gssize)section->size);
        g_ptr_array_add(smallest->sections, section);
    }
    return batches;
}

/* Returns their size. */
static size_t add_unknown_sections(RawSass *known, const Cubin *cubin, GPtrArray *unknown)
{
    size_t size = 0;
    for (unsigned i = 0; i < cubin->sections->len; i++) {
        const CubinSection *section = code_section(cubin, i, known->release);
        if (!section)
            continue;
        uint64_t hash = XXH3_64bits(section->data, section->size);
        Section *entry = g_hash_table_lookup(known->sections, &hash);
        if (!entry) {
            entry = g_new(Section, 1);
            *entry = (Section){.hash = hash, .size = section->size};
            g_hash_table_insert(known->sections, &entry->hash, entry);
        }
        if (!entry->text && entry->used_in != known->gatherings) {
            entry->code = (const char *)section->data;
            size += section->size;
            g_ptr_array_add(unknown, entry);
        }
        entry->used_in = known->gatherings;
    }
    return size;
}

GPtrArray *raw_sass_gather(RawSass *known, const GPtrArray *cubins, unsigned batch_limit)
{
    g_autoptr(GPtrArray) unknown = g_ptr_array_new();
    size_t size = 0;
    known->gatherings++;
    FOR_EACH(const Cubin, cubin, cubins)
        size += add_unknown_sections(known, cubin, unknown);
    g_hash_table_foreach_remove(known->sections, is_stale, known);
    return deal_out(unknown, CLAMP(size / RAW_BATCH_LEAST_BYTES, 1, batch_limit));
}

bool raw_sass_learn(const RawBatch *batch, const char *text)
{
    FOR_EACH(Section, section, batch->sections) {
        g_autoptr(GString) lines = g_string_new("");
        for (size_t offset = 0; offset < section->size; offset += SASS_INSTRUCTION_BYTES) {
            char *end;
            if (!(text = strstr(text, "/*")) ||
                strtoull(text + 2, &end, 16) != section->base + offset || !after_prefix(end, "*/"))
                return false;
            text = end + 2 + strspn(end + 2, " ");
            size_t length = strcspn(text, ";\n");
            g_string_append_c(g_string_append_len(lines, text, (gssize)length), '\n');
        }
        section->text = g_string_free(g_steal_pointer(&lines), FALSE);
    }
    return true;
}

/* Labels are numbered across the file, in the order of the branches that name them. */
typedef struct {
    const Section *section;
    GHashTable *labels; /* offset -> name */
    GHashTable *functions;
    unsigned *label_count;
} Writer;

/* The branch target in a line, and its offset in the section. */
static const char *find_target(const Writer *writer, const char *line, const char *end,
                               uint64_t *offset)
{
    const char *at = line;
    for (; (at = memmem(at, end - at, BASE_DIGITS, strlen(BASE_DIGITS))); at++) {
        if (strspn(at + 2, "0123456789abcdef") + 2 == strlen(RAW_SASS_BASE_TEXT)) {
            *offset = strtoull(at, NULL, 16) - writer->section->base;
            break;
        }
    }
    return at;
}

static bool name_targets(const Writer *writer)
{
    for (const char *line = writer->section->text, *end; *line; line = end + 1) {
        uint64_t offset;
        end = strchr(line, '\n');
        if (!find_target(writer, line, end, &offset))
            continue;
        void *key = GSIZE_TO_POINTER(offset);
        if (offset >= writer->section->size)
            return false;
        if (!g_hash_table_contains(writer->functions, key) &&
            !g_hash_table_contains(writer->labels, key))
            g_hash_table_insert(writer->labels, key,
                                g_strdup_printf(".L_x_%u", (*writer->label_count)++));
    }
    return true;
}

static void write_code(GString *out, const Writer *writer, const GArray *lines)
{
    unsigned next_line = 0;
    size_t address = 0;
    for (const char *line = writer->section->text, *end; *line;
         line = end + 1, address += SASS_INSTRUCTION_BYTES) {
        const char *function = g_hash_table_lookup(writer->functions, GSIZE_TO_POINTER(address));
        const char *label = g_hash_table_lookup(writer->labels, GSIZE_TO_POINTER(address));
        if (function)
            g_string_append_printf(out, " .type %s,@function\n%s:\n", function, function);
        if (label)
            g_string_append_printf(out, "%s:\n", label);
        if (lines)
            line_table_write(out, lines, &next_line, address);

        char number[24];
        g_snprintf(number, sizeof number, " /*%04zx*/ ", address);
        g_string_append(out, number);
        uint64_t offset;
        end = strchr(line, '\n');
        const char *target = find_target(writer, line, end, &offset);
        if (target) {
            const char *name = g_hash_table_lookup(writer->functions, GSIZE_TO_POINTER(offset));
            g_string_append_len(out, line, target - line);
            g_string_append_printf(
                out, "`(%s)",
                name ? name
                     : (char *)g_hash_table_lookup(writer->labels, GSIZE_TO_POINTER(offset)));
            line = target + strlen(RAW_SASS_BASE_TEXT);
        }
        g_string_append(g_string_append_len(out, line, end - line), ";\n");
    }
}

GBytes *raw_sass_compose(const RawSass *known, const Cubin *cubin)
{
    g_autoptr(GHashTable) lines = line_table_read(cubin, ".nv_debug_line_sass");
    g_autoptr(GString) out = g_string_new("");
    unsigned label_count = 0;
    for (unsigned i = 0; lines && i < cubin->sections->len; i++) {
        const CubinSection *section = code_section(cubin, i, known->release);
        if (!section)
            continue;
        uint64_t hash = XXH3_64bits(section->data, section->size);
        g_autoptr(GHashTable) labels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
        FOR_EACH_VALUE(const CubinSymbol, symbol, cubin->symbols)
            if (symbol->is_function && symbol->section == i)
                g_hash_table_insert(functions, GSIZE_TO_POINTER(symbol->value),
                                    (char *)symbol->name);
        Writer writer = {.section = g_hash_table_lookup(known->sections, &hash),
                         .labels = labels,
                         .functions = functions,
                         .label_count = &label_count};
        if (!name_targets(&writer))
            return NULL;
        g_string_append_printf(out, " .section %s,\n", section->name);
        write_code(out, &writer, g_hash_table_lookup(lines, GUINT_TO_POINTER(i)));
    }
    return lines ? g_string_free_to_bytes(g_steal_pointer(&out)) : NULL;
}
