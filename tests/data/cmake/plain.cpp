__global__ void plain(int *p) { p[1] = FACTOR; }
