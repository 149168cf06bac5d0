// Everything here gets a symbol with hashes in it, or data that names this file.
#include <cassert>
namespace {
__device__ int counter;
__global__ void counts(float *p) { p[0] = counter++; }
}
static __device__ __noinline__ float squared(float x) { return x * x; }
static __global__ void asserts(float *p) { assert(p); p[0] = squared(p[1]); }
template <class F> __global__ void applies(F f, float *p) { p[0] = f(p[1]); }
void launch(float *p) {
    counts<<<1, 1>>>(p);
    asserts<<<1, 1>>>(p);
    applies<<<1, 1>>>([] __device__(float x) { return x + 1; }, p);
}
