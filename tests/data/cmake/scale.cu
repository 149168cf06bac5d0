#include "scaled.h"
__global__ void scale(int *p) { p[0] = scaled(p[1]) + sizeof GREETING; }
