/* Manners on a shared login node. */
#pragma once

/* How many processors this program may use. */
unsigned guest_processors(void);
/* Nices the calling thread, and so every process that it starts, for good. */
void guest_lower_priority(void);
