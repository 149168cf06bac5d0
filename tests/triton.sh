# shellcheck shell=bash
# For the tests that need Triton, which ./bootstrap installs only where CI=true.
[[ ${CI:-} == true || -n ${CUPANE_TEST_PYTHONS:-} ]] || exit 77
IFS=: read -ra pythons <<<"${CUPANE_TEST_PYTHONS:?must name a Python for each release of Triton}"
# conda-forge's Triton takes ptxas from PATH.
PATH=$(dirname "${pythons[0]}"):$PATH

use_triton() { use triton/scale.py triton/helpers.py; }

# by_hand PYTHON: fills Triton's cache.
by_hand() {
    grep -q warmup scale.py || with_launch
    PATH=$(dirname "$1"):$PATH "$1" -B scale.py
    rm the-top-level-ran
}

# Has scale.py go through Triton's own launch as far as that needs no GPU.
with_launch() {
    sed -i '/^import torch/d; /^DEVICE/d; /^x = /,$d' scale.py
    cat >>scale.py <<'END'
import types
from triton.backends.compiler import GPUTarget
triton.runtime.driver.set_active(types.SimpleNamespace(
    get_current_target=lambda: GPUTarget("cuda", 90, 32), get_current_device=lambda: 0, get_current_stream=id))
scale.fn.warmup(triton.runtime.jit.MockTensor("float32"), 4096, BLOCK=128, grid=(1,))
END
}
