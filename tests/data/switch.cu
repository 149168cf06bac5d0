#define CASE(n) case n: p[3 * n] = __sinf(p[n] * n); __syncthreads(); p[n] = n; break;
#define SIX(n) CASE(n) CASE(n + 1) CASE(n + 2) CASE(n + 3) CASE(n + 4) CASE(n + 5)
__global__ void dispatch(float *p, int which) {
    switch (which) { SIX(0) SIX(6) SIX(12) }
}
