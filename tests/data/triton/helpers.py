import triton


@triton.jit
def square(x):
    return x * x


open("the-top-level-ran", "w").close()
