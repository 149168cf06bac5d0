// Kernels that pass through double, and kernels whose data is double, whatever they are called.
typedef double real;
struct Unused { double unused; float *p; };
struct Used { double scale; float *p; };

template <class T> __global__ void sum(T *out, const T *in, const int *key, int n)
{
    T total = 0;
    for (int i = threadIdx.x; i < n; i += 32)
        total += key[i] == 0 ? in[i] : 0.0;
    *out = total;
}
auto *narrow = &sum<float>;
auto *wide = &sum<double>;

__global__ void double_buffer(float *p) { *p = *p * 0.1; }
__global__ void commented(float *p) { *p = *p * 0.1; } // double buffered
__global__ void integers(int *p, int n) { *p = (int)(*p * 0.3 + n); }
__global__ void power(float *p) { *p = pow(*p, 2.5); }
__global__ void sine(float *p) { *p = sin(*p * 0.5); }
__global__ void quotient(float *p) { *p = *p / (p[1] + 0.1); }
__global__ void compares(float *p) { if (*p > 0.1) p[1] = 0; }
__global__ void beside(Unused a) { *a.p = *a.p * 0.3; }

extern "C" __global__ void aliased(real *p, float x) { *p = x * 0.1; }
__global__ void scaled(Used a) { *a.p = *a.p * a.scale; }
__global__ void library(real *p) { *p = pow(exp(p[1]), sin(p[2])) / p[3]; }
__global__ void shuffled(real *p, float *q) { *q = __shfl_xor_sync(~0u, *p, 1) * 0.1; }
__global__ void atomic(real *p, float x) { atomicAdd(p, x * 0.1); }

__global__ void mixed(real *p, float *q)
{
    p[0] = p[1] * p[2] + 1;
    q[0] = q[1] * 0.1;
}

__global__ void trig(float *p) { *p = sinf(*p); }
