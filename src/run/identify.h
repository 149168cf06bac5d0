/* The former name of match.h. */
#include "run/match.h"
#define identify_same_kernel kernels_have_same_bits
