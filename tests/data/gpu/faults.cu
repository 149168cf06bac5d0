// One planted fault for each of compute-sanitizer's tools; the argument picks it.
#include <cstdio>
#include <cstring>

__device__ __forceinline__ void put(int *p, int i, int value)
{
    p[i] = value;
}

__global__ void overruns(int *p)
{
    put(p, threadIdx.x, 1);
    put(p, threadIdx.x + 62, 2);
}

__device__ __noinline__ int fetch(const int *p, int i)
{
    return p[i * 4096];
}

namespace {
template <int N> __global__ void calls(int *p)
{
    p[N] = fetch(p, threadIdx.x);
}
}

__global__ void races(int *p)
{
    __shared__ int tile[64];
    tile[threadIdx.x] = threadIdx.x;
    p[threadIdx.x] = tile[63 - threadIdx.x];
}

extern "C" __global__ void reads_junk(int *p)
{
    p[threadIdx.x] += 1;
}

__global__ void misses_the_barrier(int *p)
{
    if (threadIdx.x < 17)
        __syncwarp(0xffff);
    p[threadIdx.x] = 0;
}

int main(int argc, char **argv)
{
    const char *fault = argc > 1 ? argv[1] : "";
    int *p;
    cudaMalloc(&p, 64 * sizeof(int));
    if (!strcmp(fault, "junk"))
        reads_junk<<<1, 2>>>(p);
    cudaMemset(p, 0, 64 * sizeof(int));
    if (!strcmp(fault, "overrun"))
        overruns<<<1, 4>>>(p);
    if (!strcmp(fault, "call"))
        calls<1><<<1, 2>>>(p);
    if (!strcmp(fault, "race"))
        races<<<1, 64>>>(p);
    if (!strcmp(fault, "barrier"))
        misses_the_barrier<<<1, 32>>>(p);
    if (!strcmp(fault, "launch"))
        races<<<1, 2048>>>(p);
    if (!*fault)
        overruns<<<1, 2>>>(p);
    printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
