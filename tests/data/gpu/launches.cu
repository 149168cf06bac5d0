// Launches of several shapes, every kind of jump, and memory that is never used or freed.
#include <cstdio>

__global__ void staged(float *p)
{
    extern __shared__ float stage[];
    stage[threadIdx.x] = p[threadIdx.x];
    __syncthreads();
    p[threadIdx.x] = stage[blockDim.x - 1 - threadIdx.x];
}

__device__ __noinline__ int doubled(int x) { return 2 * x; }
__device__ __noinline__ int squared(int x) { return x * x; }
__device__ int (*steps[])(int) = {doubled, squared};

__global__ void jumps(int *p)
{
    int x = p[threadIdx.x];
    while (x > 9)
        x = p[x % 7] - 1;
    p[threadIdx.x] = steps[x & 1](x);
}

int main()
{
    float *p;
    cudaMalloc(&p, 4096);
    cudaMemset(p, 0, 1024);
    cudaFuncSetAttribute(staged, cudaFuncAttributeMaxDynamicSharedMemorySize, 80000);
    staged<<<1, dim3(64, 2), 80000>>>(p);
    jumps<<<1, 32>>>((int *)p);
    jumps<<<1, 64>>>((int *)p);
    printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
