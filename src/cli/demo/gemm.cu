// Move with j and k, change panes with Tab, and press ? for all keys.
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
