// Between -DV=0 and -DV=1 each kernel changes in one way, mostly outside its instructions.
#if V
#define PICK(before, after) after
#else
#define PICK(before, after) before
#endif

struct Large { int *out; char rest[PICK(8, 2056)]; };
struct alignas(PICK(8, 16)) Aligned { long words[2]; };
extern "C" __global__ void grows(Large large) { *large.out = 1; }
extern "C" __global__ void aligned(int *out, Aligned unused) { *out = 1; }
extern "C" __global__ void split(int *out, PICK(short, int) a, PICK(int, short) b) { *out = 1; }
extern "C" __global__ void in_place(const PICK(, __grid_constant__) Aligned a, const void **out) { *out = &a; }

__global__ void __launch_bounds__(PICK(128, 256)) threads(int *out) { *out = 1; }
__global__ void __launch_bounds__(128, PICK(1, 2)) blocks(int *out) { *out = 1; }
__global__ void __maxnreg__(PICK(32, 64)) limited(int *out) { *out = 1; }
__global__ void __cluster_dims__(PICK(2, 4)) cluster(int *out) { *out = 1; }

__shared__ int outside[PICK(64, 128)];
__global__ void shared_inside(int *out) { __shared__ int s[PICK(64, 128)]; *out = atomicAdd(s + *out, 1); }
__global__ void shared_outside(int *out) { *out = atomicAdd(outside + *out, 1); }
__global__ void shared_too(int *out) { *out = atomicAdd(outside + *out, 2); }
__global__ void shared_aligned(int *out) { __shared__ __align__(PICK(4, 2048)) int s[64]; *out = atomicAdd(s + *out, 1); }
__global__ void dynamic(int *out) { extern __shared__ __align__(PICK(16, 2048)) int d[]; *out = atomicAdd(d + *out, 1); }

__device__ int first[2] = {1, 2}, second[2] = {1, PICK(2, 3)}, room[PICK(8, 16)];
__device__ int *pointer = first + PICK(0, 1), *chain = second;
PICK(__device__, __managed__) int placed;
__global__ void managed(int *out) { *out = placed; }
__global__ void initialised(int *out) { *out = second[*out]; }
__global__ void longer(int *out) { *out = room[*out]; }
__global__ void points(int *out) { *out = *pointer; }
__global__ void chained(int *out) { *out = chain[*out]; }
__global__ void counter(int *out) { static int count = PICK(1, 2); *out = count++; }
__global__ void texel(float *out, cudaTextureObject_t t) { *out = PICK(tex1Dfetch, tex1D)<float>(t, 1); }
__global__ void stack(int *out) { volatile int a[PICK(32, 64)]; a[*out] = 1; *out = a[out[1]]; }

__global__ void same(int *out) { *out = first[*out]; }
