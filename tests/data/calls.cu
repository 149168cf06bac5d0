// Kernels whose resources are not all in their own code.
#include <stdio.h>

extern __shared__ float tile[];

__device__ __noinline__ float heavy(const float *a, int n) {
    float v[90];
#pragma unroll
    for (int j = 0; j < 90; j++) v[j] = a[j * 32 + threadIdx.x];
#pragma unroll 1
    for (int i = 0; i < n; i++)
#pragma unroll
        for (int j = 0; j < 90; j++) v[j] = v[j] * v[(j + 7) % 90] + a[i];
    float sum = 0;
#pragma unroll
    for (int j = 0; j < 90; j++) sum += v[j];
    return sum;
}

__device__ int walk(const int *tree, int i) {
    int row[16];
    for (int j = 0; j < 16; j++) row[j] = tree[i + j];
    if (i <= 0) return 1;
    return walk(tree, i - 1) * row[tree[i] & 15] + walk(tree, i - 2);
}

__device__ __noinline__ float exchange(int i) {
    __shared__ float slots[100];
    slots[threadIdx.x] = i;
    __syncthreads();
    return slots[i];
}

__device__ __noinline__ float peek(int i) { return tile[i]; }

__device__ float (*choices[])(int) = {exchange};

__global__ void plain(float *p) { *p = 1; }
__global__ void calls(float *p, int n) { p[threadIdx.x] = heavy(p, n); }
__global__ void shares(float *p, int n) { *p = exchange(n); }
__global__ void recurses(int *p) { p[threadIdx.x] = walk(p, p[threadIdx.x]); }
__global__ void points(float *p, int n) { *p = choices[n](n); }
__global__ void prints(int n) { printf("%d", n); }
__global__ void peeks(float *p, int n) { *p = peek(n); }

__global__ void allocates(int *p) {
    int *room = (int *)alloca(*p);
    room[p[1]] = 3;
    *p = room[p[2]];
}

__global__ void __launch_bounds__(128) stages(float *p) {
    for (int i = threadIdx.x; i < 20000; i += 128) tile[i] = p[i];
    __syncthreads();
    p[threadIdx.x] = tile[19999 - threadIdx.x];
}
