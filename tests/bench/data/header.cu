#include <cstdio>
#include <string>
#include <vector>

#include "tiled.cuh"
#include "transpose.cuh"

void launch(int n, const float *a, const float *b, float *c)
{
    tiled<64, 8, 4><<<dim3(n / 64, n / 64), 256>>>(n, a, b, c);
    tiled<64, 16, 4><<<dim3(n / 64, n / 64), 256>>>(n, a, b, c);
    tiled<128, 8, 8><<<dim3(n / 128, n / 128), 256>>>(n, a, b, c);
    tiled<128, 16, 8><<<dim3(n / 128, n / 128), 256>>>(n, a, b, c);
    transpose<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(n, a, c);
}
