// No loop here begins with an instruction of its own line.
#include "loops.cuh"

__global__ void single(float *y, const float *x, int n, unsigned m)
{
#pragma unroll 1
    for (int i = threadIdx.x; i < n; i += 256)
        y[i] = x[mix(i, m)];
}

__global__ void nested(float *y, int n, unsigned m)
{
#pragma unroll 1
    for (int i = threadIdx.x; i < n; i += 256) {
        y[mix(i, m)] = 2;
        fill(y + i, i, m);
    }
}

__global__ void leaves(int *y, int n, unsigned m)
{
#pragma unroll 1
    while (n > 0) {
        int next = y[mix(n, m)];
        if (next == 7)
            break;
        y[n] = next;
        n -= 3;
    }
}
