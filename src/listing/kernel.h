/* One kernel of a listing, or one device function that has code of its own. */
#pragma once

#include "listing/cubin.h"
#include "listing/form.h"
#include "listing/ptx.h"

enum { UNKNOWN_AMOUNT = -1, LARGEST_AMOUNT = 1 << 28 };

/* How the true amount relates to a figure. */
typedef enum { EXACTLY, AT_LEAST, AT_MOST } Bound;

/* What goes before the figure: "", "≥" or "≤", in ASCII where the locale needs that. */
const char *bound_sign(Bound bound);

enum { WARP_SIZE = 32, LARGEST_BLOCK = 1024 };

typedef struct {
    unsigned block_size;                /* 0: not known */
    unsigned block_width, block_height; /* likewise */
    unsigned dynamic_shared;
    bool knows_dynamic_shared;
} Launch;

typedef enum {
    RESOURCE_REGISTERS,
    RESOURCE_SHARED_BYTES,
    RESOURCE_STACK_BYTES,
    RESOURCE_SPILL_STORE_BYTES,
    RESOURCE_SPILL_LOAD_BYTES,
    RESOURCE_COUNT,
} Resource;

typedef struct {
    const char *text; /* as nvdisasm spells it, without the ";" */
    uint32_t address;
    uint32_t ptx_line; /* 0: none */
    FrameId frame;
} Instruction;

typedef struct {
    const char *name;
    uint32_t instruction; /* the index of the one it precedes */
    bool is_function;
} Label;

/* What a source line costs: the instructions whose inline chain passes through it. */
typedef struct {
    uint32_t file, line;
    uint32_t instructions;
    bool is_outermost; /* in the kernel's own body */
} LineCost;

/* The PTX and the cubin of one translation unit, or of some of its kernels. */
typedef struct {
    Ptx *ptx;     /* may be shared with others of its unit */
    Cubin *cubin; /* NULL while there is only PTX */
    const char *arch;
    const char *unit;   /* the file that was compiled, or that holds the code */
    const char *origin; /* in a folder of built code, the file's path from there; else NULL */
} Module;

typedef struct Kernel {
    char *symbol;
    char *key;       /* unique in its listing: the symbol, unless others have that too */
    char *name;      /* demangled in full */
    char *label;     /* short, and unique in its listing */
    char *spellings; /* that, and the other ways to write it, one on each line */
    bool is_entry;
    bool is_instance;  /* of a Triton kernel: its name and key have its specialisation */
    bool is_cut_short; /* a server sent only the beginning of its SASS */
    const Module *module;
    struct {
        FrameId frame; /* of its first line; NO_FRAME unless an outline gave it */
        uint32_t file, first, last;
    } definition;
    int resources[RESOURCE_COUNT]; /* an entry's include those of all that it calls */
    Bound bounds[RESOURCE_COUNT];
    struct {
        int resources[RESOURCE_COUNT];
        Bound bounds[RESOURCE_COUNT];
    } own;                 /* without callees that have sections of their own */
    uint64_t foreign_code; /* a hash of its callees in other units; 0 if none was linked in */
    unsigned barriers;
    bool uses_dynamic_shared; /* which its resources leave out */
    Launch launch;            /* as far as the compiler recorded it */

    GPtrArray *ptx_functions; /* its own first, then those whose code was copied into it */
    GArray *instructions;     /* Instruction */
    uint32_t length;          /* of those, how many come before the padding */
    GArray *labels;           /* Label, in order */
    GHashTable *label_targets;
    const CubinSection *code;  /* NULL without a cubin */
    GArray *costs;             /* LineCost, by file and line */
    GArray *texts[FORM_LIMIT]; /* FormLine, for the forms added to its listing; may be NULL */
} Kernel;

Kernel *kernel_new(const char *symbol, const Module *module);
void kernel_free(Kernel *kernel);
/* Takes its registers, stack and shared memory from a cubin. */
void kernel_read_resources(Kernel *kernel, const Cubin *cubin);
/* An unknown amount counts as 0. */
void kernel_add_resource(Kernel *kernel, Resource resource, int amount);
/* Derives the rest once instructions and labels are in. */
void kernel_finish(Kernel *kernel, const Sources *sources);

/* False for a kernel that is known only by its symbol. */
static inline bool kernel_has_code(const Kernel *kernel)
{
    return kernel->ptx_functions->len || kernel->length || kernel->code;
}

static inline const Instruction *kernel_instruction(const Kernel *kernel, uint32_t index)
{
    return &g_array_index(kernel->instructions, Instruction, index);
}

enum { NO_INSTRUCTION = -1 };
int kernel_find_label(const Kernel *kernel, const char *name, size_t length);
/* The instruction at the label that an instruction's text names, as in "BRA `(.L_x_1)". */
int kernel_find_target(const Kernel *kernel, const char *text);
int kernel_find_address(const Kernel *kernel, uint64_t address);
/* In its .nv.info section; see cubin_find_attribute. */
bool kernel_next_attribute(const Kernel *kernel, uint8_t code, CubinAttribute *attribute);

typedef struct {
    uint64_t low, high;
} Encoding;

/* The bits that schedule an instruction: stall, yield, barriers, wait mask and reuse. */
static inline uint32_t encoding_control(Encoding encoding)
{
    return (uint32_t)(encoding.high >> 41);
}

/* The 16 bytes at an instruction's address; zeros where the cubin has none. */
Encoding kernel_encoding(const Kernel *kernel, uint32_t index);
/* NULL for a line that gave this kernel neither PTX nor SASS. */
const LineCost *kernel_line_cost(const Kernel *kernel, uint32_t file, uint32_t line);
/* The first line of a file that gave it code, or 0. */
uint32_t kernel_first_line_in(const Kernel *kernel, uint32_t file);
/* The numbers (uint32_t) of its headings, labels and instructions in the PTX. */
GArray *kernel_ptx_lines(const Kernel *kernel);
/* Where its definition begins, or NO_FRAME. */
FrameId kernel_first_frame(const Kernel *kernel, const Sources *sources);
/* How many instructions there are to show: all but the NOPs at the end. */
uint32_t kernel_listed_count(const Kernel *kernel);
/* The same, but UNKNOWN_AMOUNT where there is no SASS, or only a part of it. */
int kernel_instruction_count(const Kernel *kernel);
/* Stores and loads together, or UNKNOWN_AMOUNT. */
int kernel_spill_bytes(const Kernel *kernel);
