#pragma once

// The dot product of a row of one tile and a column of the other.
template <int TILE>
__device__ __forceinline__ float tile_dot(const float (&a)[TILE][TILE],
                                          const float (&b)[TILE][TILE], int row, int column)
{
    float sum = 0.0f;
#pragma unroll
    for (int k = 0; k < TILE; k++)
        sum += a[row][k] * b[k][column];
    return sum;
}
