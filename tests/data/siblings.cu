#include "siblings.cuh"
__global__ void first(float *p) { *p = 1; }
template <int N> __global__ void k(float *p) {
    p[threadIdx.x] += N;
    if (N == 2)
        p[0] = scale(p[1]);
}
void launch(float *p) { k<3><<<1, 1>>>(p); k<2><<<1, 1>>>(p); k<1><<<1, 1>>>(p); }
