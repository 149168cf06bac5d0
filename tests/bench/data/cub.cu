#include <cub/cub.cuh>

__global__ void sort_tiles(int *keys)
{
    using Sort = cub::BlockRadixSort<int, 128, 4>;
    __shared__ typename Sort::TempStorage storage;
    int own[4];
    cub::LoadDirectBlocked(threadIdx.x, keys + blockIdx.x * 512, own);
    Sort(storage).Sort(own);
    cub::StoreDirectBlocked(threadIdx.x, keys + blockIdx.x * 512, own);
}

__global__ void scan_tiles(float *values)
{
    using Scan = cub::BlockScan<float, 256>;
    __shared__ typename Scan::TempStorage storage;
    float value = values[blockIdx.x * 256 + threadIdx.x];
    Scan(storage).ExclusiveSum(value, value);
    // EDIT
    values[blockIdx.x * 256 + threadIdx.x] = value;
}
