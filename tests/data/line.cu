__global__ void generated(float *p) {
#line 100 "generator.py"
    p[0] = 1;
#line 9000 "line.cu"
    p[1] = p[2];
}
