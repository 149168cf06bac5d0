import triton
import triton.language as tl


@triton.jit
def matmul(a, b, c, n, TILE: tl.constexpr, DEPTH: tl.constexpr):
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)
    columns = tl.program_id(1) * TILE + tl.arange(0, TILE)
    steps = tl.arange(0, DEPTH)
    total = tl.zeros((TILE, TILE), tl.float32)
    for k in range(0, n, DEPTH):
        left = tl.load(a + rows[:, None] * n + (k + steps)[None, :])
        right = tl.load(b + (k + steps)[:, None] * n + columns[None, :])
        total = tl.dot(left, right, total)
    total *= 1111.0
    tl.store(c + rows[:, None] * n + columns[None, :], total.to(tl.float16))


if __name__ == "__main__":
    types = {"a": "*fp16", "b": "*fp16", "c": "*fp16", "n": "i32", "TILE": "constexpr", "DEPTH": "constexpr"}
    aligned = {(i,): [["tt.divisibility", 16]] for i in range(4)}
    source = triton.compiler.ASTSource(matmul, types, {(4,): 64, (5,): 32}, aligned)
    built = triton.compile(source, target=triton.backends.compiler.GPUTarget("cuda", 90, 32))
    open("matmul.cubin", "wb").write(built.asm["cubin"])
