#include <cstdio>
#include <square.cuh>

__global__ void ratio(float *p)
{
    float top = square(p[0]);
    p[2] = top + square(p[1]);
}

int main(int argc, char **argv)
{
    char word[32] = "";
    printf("%s, %s\n", argv[argc - 1], fgets(word, sizeof word, stdin));
    return 3;
}
