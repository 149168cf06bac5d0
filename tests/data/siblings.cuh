__device__ __forceinline__ float scale(float x) {
    return x * 2.5f + 1.0f;
}



// Nearer to the kernel below than to the function above.
__global__ void in_header(float *p) {
    *p = __sinf(*p);
}
