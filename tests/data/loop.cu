__global__ void total(const float *in, float *out, int count) {
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += in[i];
    *out = sum;
}
