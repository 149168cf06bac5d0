// V chooses what changes behind a call whose target is known only when it runs.
#include <new>

struct Shape { __device__ virtual int area(int x) = 0; };
struct Square : Shape { __device__ int area(int x) override { return x * x + (V == 1 ? 2 : 1); } };
__global__ void make(Shape *room) { new (room) Square; }
__global__ void virtual_call(Shape *shape, int *out) { *out = shape->area(*out); }

typedef int (*Step)(int);
__device__ int twice(int x) { return x * (V == 2 ? 7 : 6); }
__device__ int flip(int x) { return x ^ 5; }
__device__ int taken(int x) { return x + (V == 3 ? 9 : 8); }
__device__ Step steps[] = {V == 4 ? flip : twice, V == 4 ? twice : flip};
__global__ void choose(Step *step) { *step = taken; }
__global__ void pointer_call(Step step, int *out) { *out = step(*out); }
__global__ void table_call(int *out) { *out = steps[*out](1); }

__device__ __noinline__ int plain(int x) { return x * 3; }
__global__ void direct_call(int *out) { *out = plain(*out); }
