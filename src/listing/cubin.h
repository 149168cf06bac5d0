/* The parts of a cubin (an ELF file) that describe its kernels. Names and data point into the
 * bytes it was read from. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* Of every instruction, since sm_70. */
enum { SASS_INSTRUCTION_BYTES = 16 };

typedef struct {
    const char *name;
    uint32_t section; /* an index; 0 if the symbol is not defined here */
    uint64_t value, size;
    bool is_function, is_entry, is_object;
    bool is_local, is_weak, is_shared, is_managed;
    int registers, stack_bytes; /* of a function; -1 if not recorded */
} CubinSymbol;

typedef struct {
    uint64_t offset;
    uint32_t type;
    const CubinSymbol *symbol;
    int64_t addend;
} CubinRelocation;

typedef struct {
    const char *name;
    uint32_t index;
    const uint8_t *data; /* NULL where only room is reserved */
    size_t size, alignment;
    GArray *relocations; /* CubinRelocation; may be NULL */
} CubinSection;

typedef struct {
    GBytes *bytes;
    unsigned sm;      /* 90 for sm_90 and sm_90a */
    bool is_specific; /* sm_90a */
    bool is_relocatable;
    unsigned release; /* of the CUDA that made it, like 13; 0 if it does not say */
    GArray *sections; /* CubinSection, by index */
    GArray *symbols;  /* CubinSymbol, by index */
    GHashTable *sections_by_name, *symbols_by_name;
    struct Elf *elf;
} Cubin;

/* How far the tables of the ELF file at `data` reach; at least 1. */
size_t cubin_least_size(const char *data, size_t available);
Cubin *cubin_new(GBytes *bytes, GError **error);
void cubin_free(Cubin *cubin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cubin, cubin_free)

/* A copy in which the variables that it does not define are weak, so that it links without them. */
GBytes *cubin_with_weak_variables(const Cubin *cubin);
bool cubin_has_code(const Cubin *cubin);
/* The section named `prefix` then `name`, like ".text." and a kernel's symbol; or NULL. */
const CubinSection *cubin_section(const Cubin *cubin, const char *prefix, const char *name);
const CubinSymbol *cubin_symbol(const Cubin *cubin, const char *name);

enum {
    ANY_ATTRIBUTE,
    ATTRIBUTE_MAX_THREADS = 0x05,
    ATTRIBUTE_PARAMETER_BANK = 0x0a,
    ATTRIBUTE_REQUIRED_THREADS = 0x10,
    ATTRIBUTE_FRAME_SIZE = 0x11,
    ATTRIBUTE_MIN_STACK_SIZE = 0x12,
    ATTRIBUTE_PARAMETER = 0x17,
    ATTRIBUTE_REGISTERS = 0x2f,
    ATTRIBUTE_BRANCH_TARGETS = 0x34,
    ATTRIBUTE_LARGE_PARAMETER = 0x45,
    ATTRIBUTE_ANNOTATIONS = 0x55,
};

/* One record of an .nv.info section. */
typedef struct {
    uint8_t code;
    const uint8_t *data;
    size_t size;
    size_t next; /* the offset of the record after it; start with 0 */
} CubinAttribute;

/* Moves on to the next record with that code. Leaves it as it is if there is none, or no section.
 */
bool cubin_find_attribute(const CubinSection *section, uint8_t code, CubinAttribute *attribute);
/* The 32-bit word with that index; 0 past the end. */
uint32_t attribute_word(const CubinAttribute *attribute, size_t index);
