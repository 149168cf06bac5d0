// ptxas cannot keep this multiply in flight across the call, and says so.
__device__ __noinline__ float outside(float x) { return x * x; }

__global__ void serialised(float *p, unsigned long long a, unsigned long long b)
{
    float d0 = p[0], d1 = p[1], d2 = p[2], d3 = p[3];
    asm volatile("wgmma.fence.sync.aligned;");
    for (int i = 0; i < 2; i++) {
        asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, %4, %5, 1, 1, 1, 0, 0;"
                     : "+f"(d0), "+f"(d1), "+f"(d2), "+f"(d3) : "l"(a), "l"(b));
        d0 = outside(d0);
    }
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;");
    *p = d0 + d1 + d2 + d3;
}

__global__ void quiet(float *p) { *p = 1; }
