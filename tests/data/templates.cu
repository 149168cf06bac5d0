template <int N> __global__ void fill(float *p) {
    p[0] = N;
}
static __global__ void is_static(float *p) { p[0] = 2; }
namespace { __global__ void is_anonymous(float *p) { p[0] = 3; } }
__device__ float never_called(float x) { return x * 2; }
#ifdef INSTANTIATE
auto *four = &fill<4>;
auto *eight = &fill<8>;
#endif
