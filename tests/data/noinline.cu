__device__ __noinline__ float square_plus_one(float x) {
    return x * x + 1.0f;
}
__global__ void calls(float *p) { p[0] = square_plus_one(p[1]); }
__global__ void divides(float *p) {
    p[0] = square_plus_one(p[2]);
    p[3] = p[4] / p[5];
    p[6] = sqrtf(p[7]);
}
