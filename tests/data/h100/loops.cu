// Loops that time themselves. For each, the program prints the cycles of one turn for a warp alone,
// and for each warp of a full scheduler. loops.txt has what an H100 printed.
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <vector>

typedef void (*Kernel)(long long *, unsigned *, int, unsigned);
struct Entry { const char *name; Kernel kernel; };
static std::vector<Entry> entries;
static int enter(const char *name, Kernel kernel) { entries.push_back({name, kernel}); return 0; }

#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)

// BODY works on x (integers), f (floats) and d (doubles), and may use the shared words at `base`.
#define LOOP(name, ...)                                                                            \
    extern "C" __global__ void __launch_bounds__(1024, 1)                                          \
        name(long long *clocks, unsigned *out, int turns, unsigned seed)                           \
    {                                                                                              \
        __shared__ __align__(128) unsigned words[8192];                                            \
        float *floats = (float *)words;                                                            \
        unsigned lane = threadIdx.x % 32, base = __cvta_generic_to_shared(words), x[16];           \
        unsigned y = out[lane], z = out[lane + 32];                                                \
        float f[32], g = __uint_as_float(y) + 0.5f, h = __uint_as_float(z) + 0.25f;                \
        double d[8], e = g;                                                                        \
        UNROLLED(i, 32) f[i] = g + i / 32.0f;                                                      \
        UNROLLED(i, 16) x[i] = lane + i;                                                           \
        UNROLLED(i, 8) d[i] = 1 + i / 8.0;                                                         \
        UNROLLED(i, 256) words[i * 32 + lane] = seed;                                              \
        __syncthreads();                                                                           \
        long long start = clock64();                                                               \
        _Pragma("unroll 1") for (int turn = 0; turn < turns; turn++) { __VA_ARGS__; }              \
        long long end = clock64();                                                                 \
        UNROLLED(i, 32) y += __float_as_uint(f[i]);                                                \
        UNROLLED(i, 16) y ^= x[i];                                                                 \
        UNROLLED(i, 8) y += (unsigned)d[i];                                                        \
        out[threadIdx.x + 64] = y + floats[lane] + base + z + h + e;                               \
        clocks[threadIdx.x] = start, clocks[threadIdx.x + 1024] = end;                             \
    }                                                                                              \
    static int name##_entry = enter(#name, name);

// An operation on eight values side by side, and on one value over and over.
#define BOTH(name, ...)                                                                            \
    LOOP(name##_wide, UNROLLED(k, 4) UNROLLED(i, 8) { __VA_ARGS__; })                              \
    LOOP(name##_chain, UNROLLED(k, 16) { const int i = 0; __VA_ARGS__; })
#define ON_X(name, text) BOTH(name, asm volatile(text : "+r"(x[i]) : "r"(y), "r"(z)))
#define ON_F(name, text) BOTH(name, asm volatile(text : "+f"(f[i]) : "f"(g), "f"(h)))
#define ON_D(name, text) BOTH(name, asm volatile(text : "+d"(d[i]) : "d"(e)))

ON_F(ffma, "fma.rn.f32 %0, %0, %1, %2;")
ON_F(fadd, "add.rn.f32 %0, %0, %1;")
ON_F(fmnmx, "{max.f32 %0, %0, %1; min.f32 %0, %0, %2;}")
ON_F(fsel, "{.reg .pred p; setp.gt.f32 p, %0, %1; selp.f32 %0, %2, %1, p;}")
ON_F(ex2, "ex2.approx.ftz.f32 %0, %0;")
ON_F(rsq, "rsqrt.approx.ftz.f32 %0, %0;")
ON_F(frnd, "{cvt.rmi.f32.f32 %0, %0; add.rn.f32 %0, %0, %1;}")
ON_X(imad, "mad.lo.u32 %0, %0, %0, %1;")
ON_X(imad_high, "mad.hi.u32 %0, %0, %1, %2;")
ON_X(lop, "{lop3.b32 %0, %0, %1, %2, 0x96; shf.l.wrap.b32 %0, %0, %1, 3;}")
ON_X(prmt, "prmt.b32 %0, %0, %1, %2;")
ON_X(popc, "popc.b32 %0, %0;")
ON_X(flo, "bfind.u32 %0, %0;")
ON_X(idp, "dp4a.u32.u32 %0, %1, %2, %0;")
ON_X(hfma, "fma.rn.f16x2 %0, %0, %1, %2;")
ON_X(hadd, "add.rn.f16x2 %0, %0, %1;")
ON_X(bfma, "fma.rn.bf16x2 %0, %0, %1, %2;")
ON_X(hmnmx, "{max.f16x2 %0, %0, %1; min.f16x2 %0, %0, %2;}")
ON_X(i2f, "cvt.rn.f32.s32 %0, %0;")
ON_X(i2f_up, "cvt.rp.f32.s32 %0, %0;")
ON_X(f2i, "cvt.rzi.s32.f32 %0, %0;")
ON_X(f2fp, "cvt.rn.f16x2.f32 %0, %0, %1;")
ON_X(f2f, "{.reg .f64 w; cvt.f64.f32 w, %0; add.rn.f64 w, w, 0d3FB999999999999A; cvt.rn.f32.f64 %0, w;}")
ON_X(shfl, "shfl.sync.bfly.b32 %0, %0, 1, 31, -1;")
ON_X(vote, "{.reg .pred p; setp.gt.u32 p, %0, %1; vote.sync.ballot.b32 %0, p, -1;}")
ON_X(redux, "{xor.b32 %0, %0, %1; redux.sync.add.u32 %0, %0, -1;}")
ON_D(dfma, "fma.rn.f64 %0, %0, %1, %1;")
ON_D(dadd, "add.rn.f64 %0, %0, %1;")
BOTH(imad_wide, asm volatile("{.reg .b32 a, b; .reg .b64 w; mov.b64 w, %0; mov.b64 {a, b}, w; mad.wide.u32 w, a, b, w; mov.b64 %0, w;}" : "+d"(d[i])))

#define LOAD(width, stride, outputs, ...)                                                          \
    asm volatile("ld.volatile.shared" width " " outputs ";" : __VA_ARGS__ : "r"(base + lane * stride + i * 16))
#define LDS(name, stride) \
    LOOP(name, UNROLLED(k, 2) UNROLLED(i, 8) { unsigned v; LOAD(".u32", stride, "%0, [%1]", "=r"(v)); x[i] ^= v; })
LDS(lds, 4)
LDS(lds_2_way, 8)
LDS(lds_8_way, 32)
LDS(lds_broadcast, 0)
#define LDS2(name, stride) \
    LOOP(name, UNROLLED(i, 8) { unsigned v, w; LOAD(".v2.u32", stride, "{%0, %1}, [%2]", "=r"(v), "=r"(w)); x[i] ^= v ^ w; })
LDS2(lds_64, 8)
LDS2(lds_64_broadcast, 0)
#define LDS4(name, stride) \
    LOOP(name, UNROLLED(i, 6) { uint4 v; LOAD(".v4.u32", stride, "{%0, %1, %2, %3}, [%4]", "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)); x[i] ^= v.x ^ v.y; x[i + 8] ^= v.z ^ v.w; })
LDS4(lds_128, 16)
LDS4(lds_128_broadcast, 0)
LDS4(lds_128_4_way, 64)
LOOP(lds_one, x[0] += ((volatile unsigned *)words)[lane])
LOOP(lds_one_8_way, x[0] += ((volatile unsigned *)words)[lane * 8])
LOOP(sts, UNROLLED(i, 16) ((volatile unsigned *)words)[lane + 32 * i] = x[i])
LOOP(sts_4_way, UNROLLED(i, 16) ((volatile unsigned *)words)[lane * 4 + 128 * i] = x[i])
LOOP(sts_64, UNROLLED(i, 8) asm volatile("st.volatile.shared.v2.u32 [%0], {%1, %2};" ::"r"(base + lane * 8 + i * 256), "r"(y), "r"(z)))
LOOP(sts_128, UNROLLED(i, 8) asm volatile("st.volatile.shared.v4.u32 [%0], {%1, %2, %3, %4};" ::"r"(base + lane * 16 + i * 512), "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3])))
LOOP(atoms, UNROLLED(i, 8) atomicAdd(&words[lane + 32 * i], y))
LOOP(atoms_result, UNROLLED(i, 8) x[i] = atomicAdd(&words[lane + 32 * i], x[i]))
#define LDSM(name, stride) \
    LOOP(name, UNROLLED(i, 4) { uint4 v; asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w) : "r"(base + lane * stride + (turn & 1) * 8192 + i * 1024)); x[i] ^= v.x ^ v.y; x[i + 8] ^= v.z ^ v.w; })
LDSM(ldsm, 16)
LDSM(ldsm_4_way, 64)
LOOP(barrier, UNROLLED(i, 4) { f[i] += g; __syncthreads(); })
LOOP(nearly_empty, f[0] *= g)

#define MMA(name, text, constraint, sums)                                                          \
    BOTH(name, asm volatile("mma.sync.aligned." text : "+" constraint(sums[i % 4 * 4]), "+" constraint(sums[i % 4 * 4 + 1]), \
        "+" constraint(sums[i % 4 * 4 + 2]), "+" constraint(sums[i % 4 * 4 + 3]) : "r"(y), "r"(z)))
MMA(hmma_16816, "m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%4,%5}, {%4,%5}, {%0,%1,%2,%3};", "f", f)
MMA(hmma_1688, "m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%4}, {%0,%1,%2,%3};", "f", f)
MMA(hmma_tf32, "m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3}, {%4,%5,%4,%5}, {%4,%5}, {%0,%1,%2,%3};", "f", f)
MMA(imma, "m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5,%4,%5}, {%4,%5}, {%0,%1,%2,%3};", "r", x)
BOTH(dmma, asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%2}, {%0,%1};" : "+d"(d[i % 4 * 2]), "+d"(d[i % 4 * 2 + 1]) : "d"(e)))

// Loops as kernels have them.
#define ROW(turn) (floats + ((turn) & 7) * 512)
LOOP(gemm_4x4, UNROLLED(k, 4) {
    float4 a = ((float4 *)ROW(turn))[k * 32 + lane / 8], b = ((float4 *)ROW(turn))[k * 32 + 16 + lane % 8];
    UNROLLED(i, 4) UNROLLED(j, 4) f[i * 4 + j] += (&a.x)[i] * (&b.x)[j]; })
LOOP(gemm_8x4, UNROLLED(k, 4) {
    float4 a[2] = {((float4 *)ROW(turn))[k * 32 + lane / 8], ((float4 *)ROW(turn))[k * 32 + 8 + lane / 8]};
    float4 b = ((float4 *)ROW(turn))[k * 32 + 16 + lane % 8];
    UNROLLED(i, 8) UNROLLED(j, 4) f[i * 4 + j] += (&a[i / 4].x)[i % 4] * (&b.x)[j]; })
LOOP(gemm_1x1, UNROLLED(k, 16) f[0] += ROW(turn)[k] * ROW(turn)[k * 32 + lane])
LOOP(gemm_8x1, UNROLLED(k, 4) { float b = ROW(turn)[k * 32 + lane]; UNROLLED(i, 8) f[i] += ROW(turn)[256 + i * 8 + k] * b; })
LOOP(softmax, UNROLLED(i, 4) { float v = ROW(turn)[i * 32 + lane], m = fmaxf(f[0], v); f[1] = f[1] * __expf(f[0] - m) + __expf(v - m); f[0] = m; })
LOOP(exact_exp, UNROLLED(i, 4) f[i] = expf(-f[i]))
LOOP(gelu, UNROLLED(i, 2) f[i] = 0.5f * f[i] * (1 + tanhf(0.79f * (f[i] + 0.044f * f[i] * f[i] * f[i]))) + g)
LOOP(division, UNROLLED(i, 2) f[i] = g / f[i] + h)
LOOP(root, UNROLLED(i, 2) f[i] = sqrtf(f[i]) + h)
LOOP(sine, f[0] = sinf(f[0]) + h)
LOOP(hash, UNROLLED(i, 4) { x[i] ^= x[i] >> 16; x[i] *= 0x85ebca6b; x[i] ^= x[i] >> 13; x[i] = x[i] * 5 + turn; })
LOOP(remainder_of, UNROLLED(i, 2) x[i] = (x[i] + turn) % (y + 7))
LOOP(warp_sum, UNROLLED(k, 5) f[0] += __shfl_xor_sync(~0u, f[0], 16 >> k))
LOOP(horner, UNROLLED(i, 2) { double p = 1; UNROLLED(k, 8) p = p * d[i] + k * 0.1; d[i] = p * e; })
LOOP(gravity, UNROLLED(i, 4) {
    float4 p = ((float4 *)ROW(turn))[i];
    float a = p.x - g, b = p.y - h, c = p.z - g, r = rsqrtf(a * a + b * b + c * c + 0.1f), s = p.w * r * r * r;
    f[0] += a * s, f[1] += b * s, f[2] += c * s; })
LOOP(stencil, float *row = ROW(turn) + lane + 33; row[4096] = row[-1] + row[1] + row[-32] + row[32] - 4 * row[0])
LOOP(dequantise, UNROLLED(i, 2) { unsigned q = words[(turn & 7) * 64 + i * 32 + lane]; UNROLLED(k, 8) f[k] += g * (int)((q >> 4 * k & 15) - 8); })
LOOP(dot_bytes, UNROLLED(i, 4) { int q = words[(turn & 7) * 128 + i * 32 + lane]; x[0] = __dp4a(q & 0x0f0f0f0f, (int)y, (int)x[0]); x[1] = __dp4a(q >> 4 & 0x0f0f0f0f, (int)z, (int)x[1]); })
#include "more_loops.cuh"

static double time_turns(Kernel kernel, int threads, int turns, long long *clocks, unsigned *out)
{
    static long long host[2048];
    kernel<<<1, threads>>>(clocks, out, turns, 0);
    if (cudaMemcpy(host, clocks, sizeof host, cudaMemcpyDeviceToHost))
        return 0;
    long long start = host[0], end = host[1024];
    for (int i = 0; i < threads; i++)
        start = std::min(start, host[i]), end = std::max(end, host[i + 1024]);
    return end - start;
}

int main()
{
    long long *clocks;
    unsigned *out;
    cudaMalloc(&clocks, 2048 * sizeof *clocks);
    cudaMalloc(&out, 2048 * sizeof *out);
    cudaMemset(out, 0, 2048 * sizeof *out);
    for (Entry entry : entries) {
        printf("%s", entry.name);
        for (int threads : {32, 1024}) {
            time_turns(entry.kernel, threads, 10, clocks, out);
            double extra = time_turns(entry.kernel, threads, 3000, clocks, out) - time_turns(entry.kernel, threads, 1000, clocks, out);
            printf(" %.1f", extra / 2000 / (threads == 32 ? 1 : 8));
        }
        puts("");
    }
}
