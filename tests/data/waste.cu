// For each finding, a kernel that has it and one like it that has not.
#include <cstdio>

#define EACH _Pragma("unroll") for (int i = 0; i < 48; i++)

__global__ void __launch_bounds__(1024, 2) spills(float *p, int n, float *more)
{
    float a[48], table[256] = {};
    EACH a[i] = p[i * n];
    for (int j = 0; j < n; j++)
        EACH a[i] = a[i] * a[(i + 7) % 48] + p[j];
    EACH p[i * n] = a[i];
    table[n & 255] = *more, table[(int)more[2] & 255] = 1;
    *more = table[(int)more[1] & 255];
}

__global__ void array(float *p, int n)
{
    float a[64] = {};
    for (int i = 0; i < n; i++)
        a[(int)p[i] & 63] += 1;
    *p = a[n & 63];
}

__global__ void prints(float *p) { printf("%f %f", p[0], p[1]); }
__global__ void stray(float *p) { *p = *p * 0.1 + p[1]; }
__global__ void single(float *p) { *p = *p * 0.1f + p[1]; }
__global__ void meant(float *p, double *sum) { *sum += *p; }
__global__ void divides(float *p) { *p = p[1] / p[2]; }
__global__ void halves(float *p) { *p = p[1] / 2; }
__global__ void generic(float **p) { **p = 1; __shared__ float s[2]; *p = s; }

__global__ void nested(float *p, int n, char tag)
{
#pragma unroll 1
    for (int i = 0; i < n; i++) {
#pragma unroll 1
        for (int j = 0; j < n; j++)
            p[j] += p[i] * tag;
        p[i] += blockDim.y + gridDim.z;
    }
}

__global__ void diverges(float *p)
{
    if (p[threadIdx.x] > 0)
        p[0] = __shfl_xor_sync((unsigned)p[1], p[2], 1) / p[3];
    p[4] = 1;
}

__global__ void wide(float4 *in, float *out)
{
    float4 v = in[threadIdx.x];
    *out = v.x * v.y + v.z * v.w;
}
