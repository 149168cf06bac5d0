// With V at 0 and at 1 every kernel here differs, though its text may not, or only in what a
// careless comparison masks.
__global__ void literal(double *p) { p[0] = p[1] * 1.0987654321 + (V ? 0.1111111111 : 0.7777777777); }
__constant__ float weights[2] = {1, V ? 2.f : 3.f};
__global__ void table(float *p, int i) { p[0] = weights[i]; }
__global__ void shared(float *p, int i) {
    __shared__ float staged[V ? 1024 : 8192];
    staged[i] = p[0];
    __syncthreads();
    p[1] = staged[threadIdx.x];
}
__global__ void operand(float *p) { float a = p[0], b = p[1]; p[2] = a; p[3] = b; p[4] = V ? a : b; }
__global__ void parameter(int *p, int m, int n) { p[0] = V ? m : n; }
__global__ void half_of_pair(float2 *in, float *out) { float2 v = in[threadIdx.x]; out[0] = v.x + v.y; out[1] = V ? v.x : v.y; }
__device__ int initial = V, first, second;
__global__ void variable(int *p) { p[0] = initial; }
__global__ void other_variable(int *p) { p[0] = V ? first : second; }
#include <cstdio>
__global__ void message() { printf(V ? "yes" : "not"); }
__global__ void __launch_bounds__(V ? 128 : 256) bounds(int *p) { p[0] = 1; }
__device__ __noinline__ int helper(int x) { return x * (V ? 5 : 7); }
__global__ void caller(int *p) { p[0] = helper(p[1]); }
