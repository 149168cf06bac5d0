# shellcheck shell=bash
# For the tests that need Triton, which ./bootstrap installs only where CI=true.
[[ ${CI:-} == true || -n ${CUPANE_TEST_PYTHONS:-} ]] || exit 77
IFS=: read -ra pythons <<<"${CUPANE_TEST_PYTHONS:?must name a Python for each release of Triton}"
# conda-forge's Triton takes ptxas from PATH.
PATH=$(dirname "${pythons[0]}"):$PATH
instance='scale<*fp32:16,i32:16>'

use_triton() { use triton/scale.py triton/helpers.py; }

# by_hand PYTHON: fills Triton's cache as a launch with BLOCK=128 would.
by_hand() {
    sed -i '/^import torch/d; /^DEVICE/d; /^x = /,$d' scale.py
    PATH=$(dirname "$1"):$PATH "$1" -B - <<'END'
import triton, scale
from triton.backends.compiler import GPUTarget
aligned = [["tt.divisibility", 16]]
source = triton.compiler.ASTSource(scale.scale.fn, {"x": "*fp32", "n": "i32", "BLOCK": "constexpr"},
                                   {(2,): 128}, {(0,): aligned, (1,): aligned})
triton.compile(source, target=GPUTarget("cuda", 90, 32), options={"num_warps": 4})
END
    rm the-top-level-ran
}
