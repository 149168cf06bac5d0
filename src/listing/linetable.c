#include "listing/linetable.h"

#include <string.h>

enum {
    EXTENDED,
    COPY,
    ADVANCE_ADDRESS,
    ADVANCE_LINE,
    SET_FILE,
    SET_COLUMN,
    NEGATE_STATEMENT,
    BASIC_BLOCK
};
enum { END_SEQUENCE = 1, SET_ADDRESS = 2 };

typedef struct {
    const CubinSection *section;
    size_t at, end;
    int line_base;
    unsigned line_range, first_special, address_unit;

    GHashTable *table;
    GArray *rows; /* of the section that the program is in */
    LineRow row;
} Machine;

static uint64_t read_fixed(Machine *machine, size_t size)
{
    uint64_t value = 0;
    if (size <= machine->end - machine->at)
        memcpy(&value, machine->section->data + machine->at, size);
    machine->at = MIN(machine->at + size, machine->end);
    return value;
}

static int64_t read_leb128(Machine *machine, bool is_signed)
{
    uint64_t value = 0, byte;
    unsigned shift = 0;
    do {
        byte = read_fixed(machine, 1);
        value |= (byte & 0x7f) << shift;
        shift += 7;
    } while (byte & 0x80 && shift < 56);
    return (int64_t)(is_signed && byte & 0x40 ? value | ~(uint64_t)0 << shift : value);
}

static bool set_address(Machine *machine)
{
    const GArray *relocations = machine->section->relocations;
    for (unsigned i = 0; relocations && i < relocations->len; i++) {
        const CubinRelocation *relocation = &g_array_index(relocations, CubinRelocation, i);
        if (relocation->offset != machine->at)
            continue;
        void *section = GUINT_TO_POINTER(relocation->symbol->section);
        /* Rows must ascend, so a section can have only one sequence. */
        if (g_hash_table_contains(machine->table, section))
            return false;
        g_hash_table_insert(machine->table, section,
                            machine->rows = g_array_new(FALSE, FALSE, sizeof(LineRow)));
        machine->row.address =
            read_fixed(machine, 8) + relocation->symbol->value + (uint64_t)relocation->addend;
        return true;
    }
    return false;
}

static bool add_row(Machine *machine)
{
    if (machine->rows)
        g_array_append_val(machine->rows, machine->row);
    return machine->rows != NULL;
}

static bool step(Machine *machine)
{
    unsigned opcode = (unsigned)read_fixed(machine, 1);
    if (opcode >= machine->first_special) {
        opcode -= machine->first_special;
        machine->row.address += opcode / machine->line_range * machine->address_unit;
        machine->row.line += (uint32_t)(machine->line_base + (int)(opcode % machine->line_range));
        return add_row(machine);
    }
    switch (opcode) {
    case EXTENDED:
        read_leb128(machine, false);
        opcode = (unsigned)read_fixed(machine, 1);
        if (opcode == END_SEQUENCE) {
            machine->rows = NULL;
            machine->row = (LineRow){0, 1};
        }
        return opcode == END_SEQUENCE || (opcode == SET_ADDRESS && set_address(machine));
    case COPY:
        return add_row(machine);
    case ADVANCE_ADDRESS:
        machine->row.address += (uint64_t)read_leb128(machine, false) * machine->address_unit;
        return true;
    case ADVANCE_LINE:
        machine->row.line += (uint32_t)read_leb128(machine, true);
        return true;
    case SET_FILE:
    case SET_COLUMN:
        read_leb128(machine, false);
        return true;
    default:
        return opcode == NEGATE_STATEMENT || opcode == BASIC_BLOCK;
    }
}

static bool run_unit(Machine *machine)
{
    machine->end = machine->section->size;
    uint64_t length = read_fixed(machine, 4);
    if (length > machine->end - machine->at)
        return false;
    machine->end = machine->at + length;
    uint64_t version = read_fixed(machine, 2), header_length = read_fixed(machine, 4);
    size_t program = machine->at + header_length;
    machine->address_unit = (unsigned)read_fixed(machine, 1);
    read_fixed(machine, 1);
    unsigned base = (unsigned)read_fixed(machine, 1);
    machine->line_base = base < 128 ? (int)base : (int)base - 256;
    machine->line_range = (unsigned)read_fixed(machine, 1);
    machine->first_special = (unsigned)read_fixed(machine, 1);
    if (version != 2 || !machine->line_range || program > machine->end)
        return false;
    for (machine->at = program; machine->at < machine->end;)
        if (!step(machine))
            return false;
    return true;
}

GHashTable *line_table_read(const Cubin *cubin, const char *section_name)
{
    g_autoptr(GHashTable) table =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    Machine machine = {cubin_section(cubin, section_name, ""), .table = table, .row.line = 1};
    while (machine.section && machine.section->data && machine.at < machine.section->size)
        if (!run_unit(&machine))
            return NULL;
    return g_steal_pointer(&table);
}

void line_table_write(GString *out, const GArray *rows, unsigned *next, uint64_t address)
{
    for (; *next < rows->len && g_array_index(rows, LineRow, *next).address <= address; ++*next)
        g_string_append_printf(out, " //## File \".nv_debug_ptx_txt\", line %u\n",
                               g_array_index(rows, LineRow, *next).line);
}
