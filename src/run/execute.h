/* The former name of plainrun.h. */
#include "run/plainrun.h"
#define execute(...) plain_run(__VA_ARGS__)
