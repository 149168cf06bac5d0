// A planted uncoalesced load, and a planted bank conflict.
#include <cstdio>

__global__ void gather(const float *in, float *out, int stride)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float near = in[i];
    float far = in[i * stride];
    out[i] = near + far;
}

__device__ __noinline__ float shrink(float x, float by)
{
    return x / by;
}

template <int STRIDE> __global__ void conflicts(float *p, int rounds)
{
    __shared__ float tile[256 * STRIDE];
    float sum = 0;
#pragma unroll 1
    for (int i = 0; i < rounds; i++) {
        tile[threadIdx.x * STRIDE] = sum;
        __syncthreads();
        sum += shrink(tile[i], i + 1.5f);
    }
    if (sum < 0)
        printf("%f\n", sum);
    p[threadIdx.x] = sum;
}

int main()
{
    const int count = 1 << 22, stride = 32;
    float *in, *out;
    cudaMalloc(&in, sizeof(float) * count * stride);
    cudaMalloc(&out, sizeof(float) * count);
    for (int i = 0; i < 2; i++)
        gather<<<count / 256, 256>>>(in, out, stride);
    conflicts<32><<<1024, 256>>>(out, 64);
    printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
