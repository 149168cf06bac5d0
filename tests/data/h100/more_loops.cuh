// The model was not fitted to these: they were written afterwards, to try it.
LOOP(new_products, UNROLLED(i, 4) { unsigned long long w = (unsigned long long)x[i] * 0xd2511f53; x[i] = (w >> 32) ^ x[i + 4] ^ turn; x[i + 4] = w; })
LOOP(new_xorshift, UNROLLED(i, 3) { x[i] ^= x[i] << 13; x[i] ^= x[i] >> 17; x[i] ^= x[i] << 5; f[i] += x[i] * 2.3e-10f; })
LOOP(new_mandelbrot, UNROLLED(k, 4) UNROLLED(i, 2) { float r = f[i] * f[i] - f[i + 2] * f[i + 2] + g; f[i + 2] = 2 * f[i] * f[i + 2] + h; f[i] = r; x[i] += r < 4; })
LOOP(new_mandelbrot_64, UNROLLED(k, 4) { double r = d[0] * d[0] - d[1] * d[1] + e; d[1] = 2 * d[0] * d[1] + e; d[0] = r; })
LOOP(new_filter, UNROLLED(k, 9) { float w = ROW(turn)[300 + k]; UNROLLED(i, 3) f[i] += w * ROW(turn)[lane + k + 40 * i]; })
LOOP(new_transposed, UNROLLED(k, 4) f[k] += ROW(turn)[lane * 16 + k * 5])
LOOP(new_gemm_2x2, UNROLLED(k, 8) { float2 a = ((float2 *)ROW(turn))[k * 32 + lane / 16], b = ((float2 *)ROW(turn))[k * 32 + 16 + lane % 16];
    f[0] += a.x * b.x, f[1] += a.x * b.y, f[2] += a.y * b.x, f[3] += a.y * b.y; })
LOOP(new_gemm_6x4, UNROLLED(k, 2) { float4 b = ((float4 *)ROW(turn))[k * 32 + lane % 8 / 2];
    UNROLLED(i, 6) { float a = ROW(turn)[256 + k * 64 + i * 8 + lane / 8]; UNROLLED(j, 4) f[i * 4 + j] += a * (&b.x)[j]; } })
LOOP(new_outer, UNROLLED(k, 2) { UNROLLED(i, 4) UNROLLED(j, 4) f[i * 4 + j] += f[16 + i] * f[20 + j]; UNROLLED(i, 8) f[16 + i] *= g; })
LOOP(new_welford, UNROLLED(i, 2) { float v = ROW(turn)[i * 32 + lane], step = v - f[0]; f[2] += 1; f[0] += __fdividef(step, f[2]); f[1] += step * (v - f[0]); })
LOOP(new_logarithm, UNROLLED(i, 2) f[i] = logf(f[i] + 3))
LOOP(new_fast_waves, UNROLLED(i, 4) f[i] = __sinf(f[i]) * __cosf(f[i] * h) + g)
LOOP(new_error_function, f[0] = erff(f[0]) + h)
LOOP(new_halves, UNROLLED(i, 4) { __half2 v = ((__half2 *)ROW(turn))[i * 32 + lane]; float2 w = __half22float2(__hmul2(v, v)); f[0] += w.x, f[1] += w.y; })
LOOP(new_rounding, UNROLLED(i, 4) { x[i] += __float2int_rn(f[i] * g); f[i] += h; })
LOOP(new_scan, UNROLLED(k, 5) { unsigned v = __shfl_up_sync(~0u, x[0], 1 << k); x[0] += lane >= 1 << k ? v : 0; })
LOOP(new_sorting, UNROLLED(k, 2) UNROLLED(i, 4) { int a = 2 * i + k, b = (a + 1) % 8; unsigned low = min(x[a], x[b]); x[b] = max(x[a], x[b]); x[a] = low + turn; })
LOOP(new_distance, UNROLLED(i, 4) x[0] += __popc(words[(turn & 7) * 128 + i * 32 + lane] ^ y))
LOOP(new_exchange, words[threadIdx.x] = x[0]; __syncthreads(); x[0] += words[threadIdx.x ^ 1] * 3; UNROLLED(i, 16) f[i] = f[i] * g + h; __syncthreads())
LOOP(new_reciprocal_64, d[0] = 1 / (d[0] + e))
LOOP(new_tiles, UNROLLED(k, 2) { uint4 v; asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w) : "r"(base + lane * 16 + (turn & 7) * 1024 + k * 512));
    UNROLLED(i, 4) asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(f[i * 4]), "+f"(f[i * 4 + 1]), "+f"(f[i * 4 + 2]), "+f"(f[i * 4 + 3]) : "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w), "r"(y), "r"(z)); })
