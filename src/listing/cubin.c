#include "listing/cubin.h"

#include "base/file.h"

#include <gelf.h>
#include <string.h>

enum {
    SYMBOL_IS_MANAGED = 0x4,
    SYMBOL_IS_ENTRY = 0x10,
    SYMBOL_SPACE = 0xe0,
    SPACE_SHARED = 0x40,
    SYMBOL_TYPE_CUDA_OBJECT = 13
};
enum { FORMAT_SIZED = 4 };

size_t cubin_least_size(const char *data, size_t available)
{
    Elf64_Ehdr header = {0};
    memcpy(&header, data, MIN(available, sizeof header));
    size_t sections = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;
    size_t segments = header.e_phoff + (size_t)header.e_phnum * header.e_phentsize;
    return MAX(MAX(sections, segments), 1);
}

static void section_clear(CubinSection *section)
{
    g_clear_pointer(&section->relocations, g_array_unref);
}

static bool read_sections(Cubin *cubin)
{
    size_t count, names, file_size = g_bytes_get_size(cubin->bytes);
    if (elf_getshdrnum(cubin->elf, &count) != 0 || elf_getshdrstrndx(cubin->elf, &names) != 0 ||
        count == 0)
        return false;
    g_array_set_size(cubin->sections, (unsigned)count);
    for (uint32_t index = 0; index < count; index++) {
        GElf_Shdr header;
        if (!gelf_getshdr(elf_getscn(cubin->elf, index), &header))
            return false;
        const char *name = elf_strptr(cubin->elf, names, header.sh_name);
        CubinSection *section = &g_array_index(cubin->sections, CubinSection, index);
        *section = (CubinSection){.name = name ? name : "",
                                  .index = index,
                                  .size = header.sh_size,
                                  .alignment = header.sh_addralign};
        /* Before linking, reserved room has section types of CUDA's own. */
        bool is_reserved = header.sh_type == SHT_NOBITS || strstr(section->name, ".nv.shared") ||
                           g_str_equal(section->name, ".nv.global");
        if (!is_reserved && header.sh_offset <= file_size &&
            header.sh_size <= file_size - header.sh_offset)
            section->data = (const uint8_t *)bytes_text(cubin->bytes) + header.sh_offset;
        g_hash_table_insert(cubin->sections_by_name, (char *)section->name, section);
    }
    return true;
}

static void read_symbols(Cubin *cubin, Elf_Data *data, const GElf_Shdr *header)
{
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(data, i, &entry); i++) {
        const char *name = elf_strptr(cubin->elf, header->sh_link, entry.st_name);
        name = name ? name : "";
        int type = GELF_ST_TYPE(entry.st_info);
        CubinSymbol symbol = {
            .name = name,
            .section = entry.st_shndx < cubin->sections->len ? entry.st_shndx : 0,
            .value = entry.st_value,
            .size = entry.st_size,
            .is_function = type == STT_FUNC,
            .is_entry = type == STT_FUNC && (entry.st_other & SYMBOL_IS_ENTRY),
            .is_object = type == STT_OBJECT || type == SYMBOL_TYPE_CUDA_OBJECT,
            .is_local = GELF_ST_BIND(entry.st_info) == STB_LOCAL,
            .is_weak = GELF_ST_BIND(entry.st_info) == STB_WEAK,
            .is_shared = (entry.st_other & SYMBOL_SPACE) == SPACE_SHARED,
            .is_managed = type != STT_FUNC && (entry.st_other & SYMBOL_IS_MANAGED),
            .registers = -1,
            .stack_bytes = -1,
        };
        g_array_append_val(cubin->symbols, symbol);
    }
}

static void read_relocations(Cubin *cubin, Elf_Data *data, const GElf_Shdr *header)
{
    if (header->sh_info >= cubin->sections->len)
        return;
    CubinSection *section = &g_array_index(cubin->sections, CubinSection, header->sh_info);
    for (int i = 0;; i++) {
        GElf_Rela entry;
        GElf_Rel plain;
        if (header->sh_type == SHT_REL && gelf_getrel(data, i, &plain))
            entry = (GElf_Rela){plain.r_offset, plain.r_info, 0};
        else if (header->sh_type == SHT_REL || !gelf_getrela(data, i, &entry))
            return;
        if (GELF_R_SYM(entry.r_info) >= cubin->symbols->len)
            continue;
        CubinRelocation relocation = {
            .offset = entry.r_offset,
            .type = GELF_R_TYPE(entry.r_info),
            .symbol = &g_array_index(cubin->symbols, CubinSymbol, GELF_R_SYM(entry.r_info)),
            .addend = entry.r_addend};
        if (!section->relocations)
            section->relocations = g_array_new(FALSE, FALSE, sizeof relocation);
        g_array_append_val(section->relocations, relocation);
    }
}

static void read_tables(Cubin *cubin, uint32_t type,
                        void (*read)(Cubin *, Elf_Data *, const GElf_Shdr *))
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(cubin->elf, section));) {
        GElf_Shdr header;
        Elf_Data *data;
        if (gelf_getshdr(section, &header) && header.sh_type == type &&
            (data = elf_getdata(section, NULL)))
            read(cubin, data, &header);
    }
}

static void read_function_attributes(Cubin *cubin)
{
    const CubinSection *info = cubin_section(cubin, ".nv.info", "");
    for (CubinAttribute attribute = {0}; cubin_find_attribute(info, ANY_ATTRIBUTE, &attribute);) {
        uint32_t index = attribute_word(&attribute, 0);
        if (index >= cubin->symbols->len)
            continue;
        CubinSymbol *symbol = &g_array_index(cubin->symbols, CubinSymbol, index);
        int value = (int)attribute_word(&attribute, 1);
        if (attribute.code == ATTRIBUTE_REGISTERS)
            symbol->registers = value;
        if (attribute.code == ATTRIBUTE_FRAME_SIZE || attribute.code == ATTRIBUTE_MIN_STACK_SIZE)
            symbol->stack_bytes = MAX(symbol->stack_bytes, value);
    }
}

static bool is_specific(const Cubin *cubin, const GElf_Ehdr *header)
{
    enum { OLD_FLAG = 0x800, NEW_FLAG = 0x8, COMPATIBILITY_TARGET = 0x09 };
    CubinAttribute attribute = {0};
    if (cubin_find_attribute(cubin_section(cubin, ".nv.compat", ""), COMPATIBILITY_TARGET,
                             &attribute))
        return attribute_word(&attribute, 0) != 0;
    return header->e_flags & (header->e_ident[EI_ABIVERSION] >= 8 ? NEW_FLAG : OLD_FLAG);
}

Cubin *cubin_new(GBytes *bytes, GError **error)
{
    g_autoptr(Cubin) cubin = g_new0(Cubin, 1);
    cubin->bytes = g_bytes_ref(bytes);
    cubin->sections = g_array_new(FALSE, TRUE, sizeof(CubinSection));
    g_array_set_clear_func(cubin->sections, (GDestroyNotify)section_clear);
    cubin->symbols = g_array_new(FALSE, FALSE, sizeof(CubinSymbol));
    cubin->sections_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    cubin->symbols_by_name = g_hash_table_new(g_str_hash, g_str_equal);

    elf_version(EV_CURRENT);
    GElf_Ehdr header;
    cubin->elf = elf_memory((char *)bytes_text(bytes), g_bytes_get_size(bytes));
    if (!cubin->elf || !gelf_getehdr(cubin->elf, &header) || header.e_machine != EM_CUDA ||
        !read_sections(cubin)) {
        fail(error, "the cubin is damaged or incomplete");
        return NULL;
    }
    cubin->sm = (header.e_flags >> (header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0)) & 0xff;
    cubin->is_relocatable = header.e_type == ET_REL;

    read_tables(cubin, SHT_SYMTAB, read_symbols);
    read_tables(cubin, SHT_REL, read_relocations);
    read_tables(cubin, SHT_RELA, read_relocations);
    FOR_EACH_VALUE(CubinSymbol, symbol, cubin->symbols)
        g_hash_table_insert(cubin->symbols_by_name, (char *)symbol->name, symbol);
    read_function_attributes(cubin);
    const CubinSection *note = cubin_section(cubin, ".note.nv.tkinfo", "");
    const char *word = "release ";
    const char *at = note && note->data ? memmem(note->data, note->size, word, strlen(word)) : NULL;
    cubin->release = at ? (unsigned)g_ascii_strtoull(at + strlen(word), NULL, 10) : 0;
    cubin->is_specific = is_specific(cubin, &header);
    return g_steal_pointer(&cubin);
}

void cubin_free(Cubin *cubin)
{
    if (!cubin)
        return;
    g_hash_table_unref(cubin->sections_by_name);
    g_hash_table_unref(cubin->symbols_by_name);
    g_array_unref(cubin->sections);
    g_array_unref(cubin->symbols);
    elf_end(cubin->elf);
    g_bytes_unref(cubin->bytes);
    g_free(cubin);
}

GBytes *cubin_with_weak_variables(const Cubin *cubin)
{
    const uint8_t *original = g_bytes_get_data(cubin->bytes, NULL);
    GByteArray *copy = g_byte_array_new();
    g_byte_array_append(copy, original, (unsigned)g_bytes_get_size(cubin->bytes));
    const CubinSection *table = cubin_section(cubin, ".symtab", "");
    size_t count =
        table && table->data ? MIN(table->size / sizeof(Elf64_Sym), cubin->symbols->len) : 0;
    for (size_t i = 0; i < count; i++) {
        const CubinSymbol *symbol = &g_array_index(cubin->symbols, CubinSymbol, i);
        uint8_t *entry = copy->data + (table->data - original) + i * sizeof(Elf64_Sym);
        uint8_t *info = entry + offsetof(Elf64_Sym, st_info);
        if (symbol->is_object && !symbol->section && !symbol->is_shared)
            *info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(*info));
    }
    return g_byte_array_free_to_bytes(copy);
}

bool cubin_has_code(const Cubin *cubin)
{
    for (unsigned i = 0; i < cubin->sections->len; i++)
        if (g_str_has_prefix(g_array_index(cubin->sections, CubinSection, i).name, ".text."))
            return true;
    return false;
}

const CubinSection *cubin_section(const Cubin *cubin, const char *prefix, const char *name)
{
    g_autofree char *full = g_strconcat(prefix, name, NULL);
    return g_hash_table_lookup(cubin->sections_by_name, full);
}

const CubinSymbol *cubin_symbol(const Cubin *cubin, const char *name)
{
    return g_hash_table_lookup(cubin->symbols_by_name, name);
}

/* A record is a format, a code and 16 bits: its value, or the size of the value that follows. */
bool cubin_find_attribute(const CubinSection *section, uint8_t code, CubinAttribute *attribute)
{
    for (size_t at = attribute->next; section && section->data && at + 4 <= section->size;) {
        const uint8_t *record = section->data + at;
        bool is_sized = record[0] == FORMAT_SIZED;
        const uint8_t *data = record + (is_sized ? 4 : 2);
        size_t size = is_sized ? (size_t)(record[2] | record[3] << 8) : 2;
        at = (size_t)(data - section->data) + size;
        if (at <= section->size && (code == ANY_ATTRIBUTE || code == record[1])) {
            *attribute =
                (CubinAttribute){.code = record[1], .data = data, .size = size, .next = at};
            return true;
        }
    }
    return false;
}

uint32_t attribute_word(const CubinAttribute *attribute, size_t index)
{
    uint32_t word = 0;
    size_t offset = index * sizeof word;
    if (offset < attribute->size)
        memcpy(&word, attribute->data + offset, MIN(sizeof word, attribute->size - offset));
    return word;
}
