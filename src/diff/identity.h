/* What a symbol or a slot of the address table stands for, in a form that does not change with
 * name hashes, numbering, the build folder or the kernel's own name. */
#pragma once

#include "listing/listing.h"

enum { ADDRESS_BANK = 4 };

uint64_t symbol_identity(const Listing *listing, const Kernel *kernel, const char *name);
/* Whether the compiler made up the name, as for a string literal. Its content is its identity. */
bool is_anonymous_symbol(const char *name);

/* The relocation that fills c[0x4][offset], or NULL. */
const CubinRelocation *address_slot(const Cubin *cubin, uint64_t offset);
/* 0 if the slot holds no address. */
uint64_t slot_identity(const Listing *listing, const Kernel *kernel, uint64_t offset);
