import torch
import triton
import triton.language as tl

from helpers import square

DEVICE = triton.runtime.driver.active.get_active_torch_device()
FACTOR = tl.constexpr(1111.0)
configs = [triton.Config({"BLOCK": size}, num_warps=warps) for size, warps in [(128, 4), (1024, 8)]]


@triton.autotune(configs=configs, key=["n"])
@triton.jit
def scale(x, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    value = square(tl.load(x + i, mask=i < n))
    tl.store(x + i, value * FACTOR + tl.sum(value), mask=i < n)


x = torch.ones(4096, device=DEVICE)
configs = [torch.cuda.get_device_name()]
scale[lambda meta: (triton.cdiv(4096, meta["BLOCK"]),)](x, 4096)
