#include "inline.cuh"
__device__ __forceinline__ float damped(float x) {
    return wave(x) * x;
}
__global__ void twice(float *p) {
    float first = damped(p[0]);
    float second = damped(p[1]);
    p[2] = first - second;
}
