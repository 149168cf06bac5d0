// Kernels that are hard to build without the rest of their unit.
#include <cassert>

__device__ float defined_below(float x);
template <int N> struct Scale {
    static constexpr int value = 1;
};

namespace outer::inner {
template <class Operation, int N> __global__ void applies(float *p)
{
    *p = Operation()(defined_below(*p)) * Scale<N>::value;
}
} // namespace outer::inner

namespace {
__global__ void hidden(float *p) { assert(*p > 0); }
} // namespace

template <class T> __global__ void overloaded(T *p) { *p = 1; }
template <class T> __global__ void overloaded(T *p, int n) { p[n] = 2; }
template <class F> __global__ void calls(F f, float *p) { *p = f(*p); }
extern "C" __global__ void unmangled(float *p)
{
    __shared__ float three[3];
    three[threadIdx.x % 3] = *p;
    __syncthreads();
    *p = three[0];
}
template <int N> __global__ void __launch_bounds__(N) bounded(float *p)
{
    extern __shared__ float dynamic[];
    *p = dynamic[N];
}
template <int N> __global__ void specialised(int *p) { *p = N; }
template <> __global__ void specialised<2>(int *p) { *p = 22; }

struct Negate {
    __device__ float operator()(float x) const { return -x; }
};
template <> struct Scale<4> {
    static constexpr int value = 7;
};
__device__ float defined_below(float x) { return x * x; }

int launch(float *p, int *q)
{
    bounded<64><<<1, 64, 1024>>>(p);
    outer::inner::applies<Negate, 4><<<1, 1>>>(p);
    hidden<<<1, 1>>>(p);
    overloaded<<<1, 1>>>(p);
    overloaded<<<1, 1>>>(p, 1);
    calls<<<1, 1>>>([] __device__(float x) { return x + 1; }, p);
    specialised<1><<<1, 1>>>(q);
    specialised<2><<<1, 1>>>(q);
    outer::inner::applies<Negate, 5><<<1, 1>>>(p);
    return 0;
}
