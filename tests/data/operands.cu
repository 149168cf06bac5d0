// Instructions whose operands are wider than they are spelt. Never run.
#include <cuda_runtime.h>

__global__ void textures(cudaTextureObject_t t, cudaSurfaceObject_t s, float4 *o, float *p, int n)
{
    float x = p[threadIdx.x], y = p[threadIdx.x + n], z = p[threadIdx.x + 2 * n];
    o[0] = tex1Dfetch<float4>(t, n + threadIdx.x);
    o[1] = tex2D<float4>(t, x, y);
    o[2] = tex3D<float4>(t, x, y, z);
    p[0] = tex2D<float>(t, y, x);
    float2 pair = tex2DLod<float2>(t, x, z, y);
    p[1] = pair.x * pair.y;
    o[3] = tex2Dgather<float4>(t, x, y, 1);
    o[4] = tex2DLayered<float4>(t, x, y, n);
    o[5] = surf2Dread<float4>(s, n, threadIdx.x);
    surf2Dwrite(o[9], s, threadIdx.x, n);
    surf1Dwrite(x, s, n);
}

__global__ void votes(void **pointers, int *p)
{
    p[0] = __isShared(pointers[threadIdx.x]);
    p[1] = __syncthreads_or(p[threadIdx.x]);
    if (__all_sync(~0U, p[threadIdx.x + 2]))
        p[2] = __ballot_sync(~0U, p[threadIdx.x + 64]);
}

#if __CUDA_ARCH__ >= 900
__global__ void bulk(const void *map, void *global, int *p, unsigned to, unsigned barrier, int x, int y)
{
    unsigned long long state;
    asm volatile("mbarrier.init.shared.b64 [%0], 32;" ::"r"(barrier));
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];" ::"r"(to), "l"(map), "r"(x), "r"(y), "r"(barrier));
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 64, [%2];" ::"r"(to), "l"(global), "r"(barrier));
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 %0, [%1], 64;" : "=l"(state) : "r"(barrier));
    asm volatile("{ .reg .pred p; mbarrier.try_wait.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }" : "=r"(p[0]) : "r"(barrier), "l"(state));
    asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %1}], [%3];" ::"l"(map), "r"(x), "r"(y), "r"(to));
    asm volatile("cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.bulk_group [%0, {%1, %2}], [%3];" ::"l"(map), "r"(x), "r"(y), "r"(to));
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 64;" ::"l"(global), "r"(to));
    asm volatile("cp.async.bulk.prefetch.tensor.2d.L2.global [%0, {%1, %2}];" ::"l"(map), "r"(x), "r"(y));
    asm volatile("prefetch.tensormap [%0];" ::"l"(map));
    asm volatile("st.async.shared::cluster.mbarrier::complete_tx::bytes.b64 [%0], %1, [%2];" ::"r"(to + threadIdx.x), "l"(state), "r"(barrier));
    asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(barrier));
}
#endif
