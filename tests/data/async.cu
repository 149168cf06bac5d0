// The tests count on the lines of this file.
#include <cstdint>
#define WAIT(phase) asm volatile("{\n.reg .pred p;\nagain: mbarrier.try_wait.parity.shared.b64 p, [%0], %1;\n@!p bra again;\n}" ::"r"(barrier), "r"(phase))
__global__ void pipeline(const void *map, uint64_t a, uint64_t b, int n, int *out) {
    extern __shared__ char tile[];
    unsigned shared = __cvta_generic_to_shared(tile), barrier = shared + 4096, tensor = out[0], value;
    asm volatile("cp.async.bulk.tensor.1d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2}], [%3];" ::"r"(shared), "l"(map), "r"(n), "r"(barrier));
    WAIT(n & 1);
    asm volatile("tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %2, %3, 1;" ::"r"(tensor), "l"(a), "l"(b), "r"(n));
    asm volatile("tcgen05.commit.cta_group::1.mbarrier::arrive::one.b64 [%0];" ::"r"(barrier));
    WAIT(~n & 1);
    asm volatile("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1];" : "=r"(value) : "r"(tensor));
    asm volatile("tcgen05.st.sync.aligned.32x32b.x1.b32 [%1], {%0};" ::"r"(value + 1), "r"(tensor));
    asm volatile("cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [%1, {%2}], [%0];" ::"r"(shared), "l"(map), "r"(n));
}
__global__ void one_of_each(cudaTextureObject_t texture, cudaSurfaceObject_t surface, float *p) {
    float fetched = tex1Dfetch<float>(texture, threadIdx.x);
    float sampled = tex2D<float>(texture, p[0], p[1]);
    float sum = fetched + sampled;
    surf1Dwrite(sum, surface, 4);
}
__global__ void in_any_order(cudaTextureObject_t texture, float *p) {
    float first = tex2D<float>(texture, p[0], p[1]);
    float second = tex2D<float>(texture, p[2], p[3]);
    p[4] = first + second;
}
