// Accesses whose addresses follow from the thread's index. accesses.txt has what ncu counted for
// each on an H100, in blocks of 32x4.
#include <cuda_pipeline.h>
#include <vector>

typedef void (*Kernel)(float *, const int *, int);
static std::vector<Kernel> kernels;
static int enter(Kernel kernel) { kernels.push_back(kernel); return 0; }

#define KERNEL(name, ...)                                                                          \
    extern "C" __global__ void name(float *g, const int *indices, int n)                           \
    {                                                                                              \
        __shared__ __align__(128) float s[8192];                                                   \
        unsigned x = threadIdx.x, y = threadIdx.y, t = y * blockDim.x + x;                         \
        float sum = g[t];                                                                          \
        s[t] = sum;                                                                                \
        __syncthreads();                                                                           \
        __VA_ARGS__;                                                                               \
        __syncthreads();                                                                           \
        g[blockIdx.x * 128 + t] = sum + s[t];                                                      \
    }                                                                                              \
    static int name##_entry = enter(name);

#define AS(type, array) ((type *)array)
#define TURNS(i, count) _Pragma("unroll 1") for (int i = 0; i < (count); i++)
__device__ float total(float2 v) { return v.x + v.y; }
__device__ float total(float4 v) { return v.x + v.y + v.z + v.w; }
__device__ float matrices(float *row)
{
    unsigned a, b, c, d;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "r"((unsigned)__cvta_generic_to_shared(row)));
    return a ^ b ^ c ^ d;
}

KERNEL(strides, sum += s[x * 2] + s[x * 3 + 1] + s[x * 4 + 2] + s[x * 32 + y] + s[x * 33 + y] + s[y] + s[x / 2 * 16])
KERNEL(narrow, sum += AS(char, s)[x] + AS(char, s)[x * 8 + 1] + AS(short, s)[x * 64] + AS(short, s)[x * 3])
KERNEL(pairs, sum += total(AS(float2, s)[x]) + total(AS(float2, s)[x / 2 + 64]) + total(AS(float2, s)[x * 2 + 1]) + total(AS(float2, s)[x % 2 * 16 + 128]))
KERNEL(quads, sum += total(AS(float4, s)[x]) + total(AS(float4, s)[y]) + total(AS(float4, s)[x % 8 * 2]) + total(AS(float4, s)[x / 4 * 3]) + total(AS(float4, s)[x % 4 + 40]) + total(AS(float4, s)[x / 16 * 8 + x % 2 + 50]))
KERNEL(stores, AS(float2, s)[x / 2 + 200] = make_float2(sum, 1); AS(float4, s)[x * 4 + 256] = make_float4(sum, 1, 2, 3); s[x % 8 * 128 + x / 8 + 4096] = sum)
KERNEL(swizzled, TURNS(k, n) sum += s[x * 32 + (k % 32 ^ x)] + total(AS(float4, s)[x * 8 + (k % 8 ^ x % 8)]) + s[x * 32 + (k % 32 ^ x % 8)])
KERNEL(skewed, TURNS(k, 32) sum += s[x * 32 + (x + k) % 32] + s[(x * 7 + k) % 96])
KERNEL(nested, TURNS(i, n) TURNS(k, 8) sum += s[(i % 4 * 8 + k) * 130 + x % 16 * 8 + x / 16])
KERNEL(halving, for (int step = 64; step > 0; step /= 2) { if (t < step) s[t] += s[t + step]; __syncthreads(); })
KERNEL(doubling, for (int step = 1; step < 8; step *= 2) { s[2 * step * t] += s[2 * step * t + step]; __syncthreads(); })
KERNEL(divided, sum += s[t / blockDim.y * 64 + t % blockDim.y] + s[t % 12 * 32 + t / 12])
KERNEL(chosen, sum += s[x < 16 ? x * 32 : x] + s[min(x, 7u) * 64] + s[abs((int)x - 16) * 16]; if (x & 1) sum += s[x * 16]; else sum *= s[x * 8])
KERNEL(by_warp, unsigned w = __shfl_sync(~0u, t / 32, 0); sum += s[w * 1024 + x * 8 + n % 8])
KERNEL(matrix, sum += matrices(s + x * 4) + matrices(s + x % 16 * 32 + x / 16 * 4) + matrices(s + x % 16 * 32 + (x / 16 ^ x % 8) * 4) + matrices(s + x * 12))
KERNEL(atomics, sum += atomicAdd(AS(int, s) + x / 4, n) + atomicExch(AS(int, s) + x * 2 + 64, n); atomicAdd(g + x * 2, sum); sum += atomicCAS(AS(int, s) + x + 256, n, 1))
KERNEL(sectors, sum += g[t + 1] + g[t * 2] + g[t * 8 + 4096] + g[y + 77] + g[x % 4 * 64 + x / 4 + 8192] + total(AS(float4, g)[t + 4096]) + total(AS(float2, g)[t * 3]) + AS(char, g)[t + 99968])
KERNEL(grid_stride, for (size_t i = blockIdx.x * 128 + t; i < n * 128; i += gridDim.x * 128) sum += g[i] + g[i * 4 + 2])
KERNEL(copies, __pipeline_memcpy_async(s + t + 128, g + t, 4); __pipeline_memcpy_async(s + t * 2 + 512, g + t * 4, 8); __pipeline_commit(); __pipeline_wait_prior(0))
KERNEL(unknown, sum += s[indices[t]] + s[x * n] + g[x * n] + g[x + n] + s[x + indices[0]] + g[t < n * 9 ? t : 0])

int main()
{
    float *g;
    int *indices;
    cudaMalloc(&g, 1 << 22);
    cudaMalloc(&indices, 4096);
    cudaMemset(indices, 0, 4096);
    for (Kernel kernel : kernels)
        kernel<<<2, dim3(32, 4)>>>(g, indices, 13);
    return cudaDeviceSynchronize();
}
