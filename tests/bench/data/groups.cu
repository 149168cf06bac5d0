#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

template <class T> __global__ void softmax(T *out, const T *in, int rows, int columns)
{
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    int row = blockIdx.x * warp.meta_group_size() + warp.meta_group_rank();
    if (row >= rows)
        return;
    in += (size_t)row * columns;
    out += (size_t)row * columns;

    float largest = -INFINITY, sum = 0;
    for (int i = warp.thread_rank(); i < columns; i += warp.size())
        largest = fmaxf(largest, (float)in[i]);
    largest = cg::reduce(warp, largest, cg::greater<float>());
    for (int i = warp.thread_rank(); i < columns; i += warp.size())
        sum += expf((float)in[i] - largest);
    sum = cg::reduce(warp, sum, cg::plus<float>());
    for (int i = warp.thread_rank(); i < columns; i += warp.size())
        out[i] = (T)(expf((float)in[i] - largest) / sum);
}

template __global__ void softmax(float *, const float *, int, int);
template __global__ void softmax(__half *, const __half *, int, int);
template __global__ void softmax(__nv_bfloat16 *, const __nv_bfloat16 *, int, int);

__global__ void layer_norm(float *out, const float *in, const float *weight, int columns)
{
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    size_t start = (size_t)(blockIdx.x * warp.meta_group_size() + warp.meta_group_rank()) * columns;
    float sum = 0, squares = 0;
    for (int i = warp.thread_rank(); i < columns; i += warp.size()) {
        sum += in[start + i];
        squares += in[start + i] * in[start + i];
    }
    float mean = cg::reduce(warp, sum, cg::plus<float>()) / columns;
    float scale = rsqrtf(cg::reduce(warp, squares, cg::plus<float>()) / columns - mean * mean + 1e-5f);
    // EDIT
    for (int i = warp.thread_rank(); i < columns; i += warp.size())
        out[start + i] = (in[start + i] - mean) * scale * weight[i];
}
