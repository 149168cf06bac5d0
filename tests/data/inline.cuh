__device__ __forceinline__ float scaled_sine(float x) {
    return __sinf(x) * 3.0f;
}
__device__ __forceinline__ float wave(float x) {
    return scaled_sine(x) + x * x;
}
__global__ void in_header(float *p) { p[0] = wave(p[1]); }
