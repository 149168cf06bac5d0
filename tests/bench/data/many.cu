// 120 instantiations of one reduction, and a kernel that is being worked on.
template <class T, int THREADS, int ITEMS> __global__ void reduce(const T *in, T *out, int n)
{
    __shared__ T partial[THREADS];
    T sum = 0;
    for (int i = blockIdx.x * THREADS * ITEMS + threadIdx.x; i < n; i += gridDim.x * THREADS * ITEMS)
        for (int item = 0; item < ITEMS; item++)
            sum += i + item * THREADS < n ? in[i + item * THREADS] : 0;
    partial[threadIdx.x] = sum;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = partial[0];
}

#define ONE(T, THREADS, ITEMS) template __global__ void reduce<T, THREADS, ITEMS>(const T *, T *, int);
#define SIZES(T, N) ONE(T, 32, N) ONE(T, 64, N) ONE(T, 128, N) ONE(T, 256, N) ONE(T, 512, N) ONE(T, 1024, N)
#define ALL(T) SIZES(T, 1) SIZES(T, 2) SIZES(T, 4) SIZES(T, 8) SIZES(T, 16)
ALL(int) ALL(long) ALL(float) ALL(double)

__global__ void finish(const float *partial, float *total, int n)
{
    float sum = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        sum += partial[i];
    // EDIT
    atomicAdd(total, sum);
}
