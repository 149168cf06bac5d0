// Move with j and k, change panes with Tab, and press : to find any command.
// Press e to edit this copy: every save rebuilds it. d shows what is not committed, L the history.
#include "tile.cuh"

__global__ void saxpy(int n, float a, const float *__restrict__ x, float *__restrict__ y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

// C = A B, for square matrices whose size is a multiple of TILE.
template <int TILE>
__global__ void __launch_bounds__(TILE *TILE)
    gemm(int n, const float *a, const float *b, float *c)
{
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int row = blockIdx.y * TILE + threadIdx.y;
    int column = blockIdx.x * TILE + threadIdx.x;

    float sum = 0.0f;
    for (int k = 0; k < n; k += TILE) {
        a_tile[threadIdx.y][threadIdx.x] = a[row * n + k + threadIdx.x];
        b_tile[threadIdx.y][threadIdx.x] = b[(k + threadIdx.y) * n + column];
        __syncthreads();
        sum += tile_dot(a_tile, b_tile, threadIdx.y, threadIdx.x);
        __syncthreads();
    }
    c[row * n + column] = sum;
}

template __global__ void gemm<16>(int, const float *, const float *, float *);
template __global__ void gemm<32>(int, const float *, const float *, float *);

__global__ void sigmoid(int n, float *x)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] = 1.0f / (1.0f + __expf(-x[i]));
}

// For blocks of 1024 threads. Its history (L) has a bank conflict being fixed.
__global__ void transpose(int n, const float *in, float *out)
{
    __shared__ float tile[32][33];
    int x = blockIdx.x * 32, y = blockIdx.y * 32;
    int row = threadIdx.x / 32, column = threadIdx.x % 32;
    tile[row][column] = in[(y + row) * n + x + column];
    __syncthreads();
    out[(x + row) * n + y + column] = tile[column][row];
}

// A commit made this spill. Press ! for the spills, and type :bisect for the commit.
__global__ void __launch_bounds__(1024, 2) mix(int rounds, float *x)
{
    float v[32];
    for (int i = 0; i < 32; i++)
        v[i] = x[i * 1024 + threadIdx.x];
#pragma unroll 1
    for (int round = 0; round < rounds; round++)
        for (int i = 0; i < 32; i++)
            v[i] += v[(i + 1) % 32] * v[(i + 7) % 32];
    for (int i = 0; i < 32; i++)
        x[i * 1024 + threadIdx.x] = v[i];
}
