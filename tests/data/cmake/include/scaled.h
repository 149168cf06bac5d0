#pragma once
__device__ inline int scaled(int x)
{
    return x ^ FACTOR;
}
