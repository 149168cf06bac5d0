#pragma once

// Each block makes a BLOCK x BLOCK tile of C = A B, each thread a THREAD x THREAD part of it.
template <int BLOCK, int DEPTH, int THREAD>
__global__ void tiled(int n, const float *a, const float *b, float *c)
{
    __shared__ float left[DEPTH][BLOCK], right[DEPTH][BLOCK];
    int row = threadIdx.x / (BLOCK / THREAD) * THREAD, column = threadIdx.x % (BLOCK / THREAD) * THREAD;
    float sums[THREAD][THREAD] = {};
    for (int k = 0; k < n; k += DEPTH) {
        for (int i = threadIdx.x; i < DEPTH * BLOCK; i += blockDim.x) {
            left[i % DEPTH][i / DEPTH] = a[(blockIdx.y * BLOCK + i / DEPTH) * n + k + i % DEPTH];
            right[i / BLOCK][i % BLOCK] = b[(k + i / BLOCK) * n + blockIdx.x * BLOCK + i % BLOCK];
        }
        __syncthreads();
        for (int step = 0; step < DEPTH; step++)
            for (int y = 0; y < THREAD; y++)
                for (int x = 0; x < THREAD; x++)
                    sums[y][x] += left[step][row + y] * right[step][column + x];
        __syncthreads();
    }
    // EDIT
    for (int y = 0; y < THREAD; y++)
        for (int x = 0; x < THREAD; x++)
            c[(blockIdx.y * BLOCK + row + y) * n + blockIdx.x * BLOCK + column + x] = sums[y][x];
}
