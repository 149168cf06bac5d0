__device__ __forceinline__ unsigned mix(unsigned n, unsigned m) { return (__umulhi(n, m) + n) >> 3; }

__device__ __forceinline__ void fill(float *y, int n, unsigned m)
{
#pragma unroll 1
    for (int j = 0; j < n; j++)
        y[mix(j, m)] = 1;
}
