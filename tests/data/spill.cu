// Forty-eight live values do not fit in the 32 registers that these bounds allow.
__global__ void __launch_bounds__(1024, 2) spills(float *p, int n) {
    float held[48];
#pragma unroll
    for (int i = 0; i < 48; i++) held[i] = p[i * n];
    for (int round = 0; round < n; round++) {
#pragma unroll
        for (int i = 0; i < 48; i++) held[i] = held[i] * held[(i + 7) % 48] + p[round];
    }
#pragma unroll
    for (int i = 0; i < 48; i++) p[i * n] = held[i];
}
// An array indexed at run time lives in local memory, but nothing is spilled.
__global__ void histogram(float *p, int n) {
    float bins[64] = {};
    for (int i = 0; i < n; i++) bins[(int)p[i] & 63] += 1;
    p[0] = bins[n & 63];
}
__global__ void reverses(float *p) {
    __shared__ float staged[512];
    staged[threadIdx.x] = p[threadIdx.x];
    __syncthreads();
    p[threadIdx.x] = staged[511 - threadIdx.x];
}
