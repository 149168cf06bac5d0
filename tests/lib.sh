# shellcheck shell=bash
# What every test script sources. A script defines functions named test_*, then calls run_tests.
# Each runs in an empty folder, with a home, cache and temporary folder of its own.
# To run some: make check-one NAME=part_of_a_name

: "${CUPANE:?must name the program under test}"
TESTS_DIR=${TESTS_DIR:-$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)}
export LC_ALL=C.UTF-8 LSAN_OPTIONS=suppressions=$TESTS_DIR/data/leaks.supp:print_suppressions=0
export TSAN_OPTIONS=suppressions=$TESTS_DIR/threads/threads.supp:halt_on_error=1 G_SLICE=always-malloc
# A build without sanitizers, for the tests that limit or measure memory.
: "${CUPANE_PLAIN:=$CUPANE}"
unset NVCC_APPEND_FLAGS NVCC_PREPEND_FLAGS NO_COLOR TMUX VISUAL EDITOR COLORFGBG "${!GIT_@}"

fail() {
    printf '%s\n' "$@" >&2
    local frame=0
    while caller $((frame++)) >&2; do :; done
    exit 1
}

# Copies files from tests/data into the current folder.
use() {
    for name; do cp -R --no-preserve=mode "$TESTS_DIR/data/$name" .; done
}

# cupane STATUS ARGUMENT...: runs it, leaving its output in $out and $err.
cupane() {
    local wanted=$1 status=0
    shift
    "$CUPANE" "$@" >"$root/out" 2>"$root/err" </dev/null || status=$?
    out=$(<"$root/out")
    err=$(<"$root/err")
    [[ $status == "$wanted" && $err != *Sanitizer* ]] ||
        fail "cupane $*: exit status $status, not $wanted" "$err" "${out:0:2000}"
}

equal() { [[ $1 == "$2" ]] || fail "got:    ${1:0:600}" "wanted: ${2:0:600}"; }
contains() { [[ $1 == *"$2"* ]] || fail "'$2' is not in:" "$1"; }
lacks() { [[ $1 != *"$2"* ]] || fail "'$2' is in:" "$1"; }
matches() { grep -Eq -- "$2" <<<"$1" || fail "no line matches '$2' in:" "$1"; }

# Asks about the JSON in $out. `place` spells a source chain as "a.h:2 b.cu:7".
query() {
    jq -r 'def place: [.source[] | "\(.file | split("/")[-1]):\(.line)"] | join(" ");
           def kernel(name): .kernels[] | select(.label == name);
           def op(pattern): .sass[] | select(.text | test(pattern)); '"$1" <<<"$out" | paste -sd'|'
}

# Runs a command until it succeeds. The limit is only there to end a failing test.
eventually() {
    local deadline=$((SECONDS + ${PATIENCE:-60}))
    until "$@"; do
        ((SECONDS < deadline)) || fail "this never became true: $*" "$(on_timeout)"
        sleep 0.03
    done
}
on_timeout() { :; }
on_exit() { :; }

# The toolkit that cupane itself finds, for comparing with what nvcc makes by hand.
tool() {
    "$CUPANE" doctor "${@:2}" | awk -v name="$1" '$2 == name { print $3 }'
}

# The processes, other than cupane, that were started with this test's temporary folder.
helpers() { grep -lsz "^TMPDIR=$TMPDIR/cupane" /proc/[0-9]*/environ | cut -d/ -f3; }
has_helpers() { [[ -n $(helpers) ]]; }
left_nothing() { [[ -z $(helpers)$(ls -A "$TMPDIR") ]]; }

has_ended() { [[ ! -e /proc/$1 ]] || grep -qs '^State:.Z' "/proc/$1/status"; }

# Changes if anything below a folder does.
fingerprint() { find "$1" -printf '%p %s %m %T@\n' | sort | cksum; }

# kernel_storing VALUE [LINES BEFORE]
kernel_storing() { printf '%b__global__ void k(int *p) {\n    *p = %s;\n}\n' "${2:-}" "$1"; }

# with_cicc SCRIPT: makes ./toolkit, the real one with a script for its front end, which is $real.
with_cicc() {
    mkdir -p toolkit
    printf '#!/bin/sh\nreal=$CICC_PATH/cicc\n%s\n' "$1" >toolkit/cicc
    [[ -e toolkit/nvcc ]] || cat >toolkit/nvcc <<END
#!/bin/sh
{ $(tool nvcc) "\$@" 2>&1 >&3 | sed -E 's,^#[$] "?([$]CICC_PATH/)?cicc"? ,#$ $PWD/toolkit/cicc ,' >&2; } 3>&1
END
    chmod +x toolkit/{cicc,nvcc}
}

settings() {
    mkdir -p "$XDG_CONFIG_HOME/cupane"
    printf '%s\n' "$@" >"$XDG_CONFIG_HOME/cupane/settings"
}

# Commits everything in the current folder, making the repository first if need be.
commit() {
    [[ -e .git ]] || git init -q -b main
    git add -A
    git commit -q --allow-empty -m "${1:-change}"
}

# large.a: saxpy, and more code than is disassembled unasked, from 50 copies of one object.
make_large_library() {
    local nvcc
    nvcc=$(tool nvcc)
    if [[ ! -e bulk.o ]]; then
        for i in $(seq 16); do
            echo "static __global__ void bulk$i(float *p) { _Pragma(\"unroll\") for (int i = 0; i < 64; i++) p[i] = p[i + $i] * p[i] + i; }"
        done >bulk.cu
        "$nvcc" -w -c bulk.cu
    fi
    "$nvcc" -lineinfo -c saxpy.cu
    # shellcheck disable=SC2046 # several words
    ar qc new.a $(yes bulk.o | head -50) saxpy.o
    mv new.a large.a
}

run_one() {
    set -e
    background=() # processes that end with the test
    trap 'on_exit; kill "${background[@]}" 2>/dev/null && wait "${background[@]}" || true' EXIT
    export HOME=$root/home TMPDIR=$root/tmp XDG_CACHE_HOME=$root/cache XDG_CONFIG_HOME=$root/config
    mkdir "$HOME" "$TMPDIR" "$root/work" "$root/bin"
    printf '[user]\nname = test\nemail = test@localhost\n[protocol "file"]\nallow = always\n' >"$HOME/.gitconfig"
    # No test depends on this machine's GPU or cluster unless it brings its own.
    for name in nvidia-smi sinfo; do ln -s /bin/false "$root/bin/$name"; done
    PATH=$root/bin:$PATH
    cd "$root/work"
    "$1"
}

# program NAME SCRIPT: puts a stand-in on PATH.
program() {
    rm -f "$root/bin/$1"
    printf '#!/bin/sh\n%s\n' "$2" >"$root/bin/$1"
    chmod +x "$root/bin/$1"
}

run_tests() {
    local failures=0 status
    (($#)) || mapfile -t names < <(compgen -A function test_)
    for name in "${names[@]}" "$@"; do
        root=$(realpath "$(mktemp -d)")
        (run_one "$name") >"$root/log" 2>&1
        status=$?
        if ((status == 0)); then
            echo "ok ${name#test_}"
        else
            echo "not ok ${name#test_}"
            sed 's/^/    /' "$root/log"
            failures=$((failures + 1))
        fi
        chmod -R u+w "$root"
        rm -rf "$root"
    done
    ((failures == 0))
}
