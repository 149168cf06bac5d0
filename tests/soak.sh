# shellcheck shell=bash
# Rebuilds, random keys and resizes, for a long time.
# shellcheck source=tests/screen.sh
source "$(dirname "${BASH_SOURCE[0]}")/screen.sh"

# 250 rebuilds and 50,000 keys where CI=true; else a fifth.
rounds=${SOAK_ROUNDS:-$([[ ${CI:-} == true ]] && echo 250 || echo 50)}
keys_per_round=200

# The header tells the builds apart by their shared memory.
save() {
    printf '%s\n' '__device__ float twice(float x) { return 2 * x; }' \
        "__global__ void k(float *p, int n) { __shared__ volatile char s[$1];" \
        "    for (int i = 0; i < n; i++) p[i] = twice(p[i + $1]) + s[i];" '}' >k.cu
}

# Any printable key but q, which quits; control keys, arrows and the mouse.
random_keys() {
    awk -v seed="$1" -v count=$keys_per_round 'BEGIN {
        srand(seed)
        n = split("\t,\r,\r,\r,\r,\r,\004,\025,\005,\017,\177,\033[A,\033[B,\033[Z,\033[5~,\033[6~,\033[F", others, ",")
        for (i = 0; i < count; i++) {
            kind = rand()
            code = 32 + int(rand() * 95)
            if (kind < 0.05) printf "\033[<%d;%d;%dM", rand() < 0.5 ? 0 : 65, 1 + rand() * 150, 1 + rand() * 40
            else if (kind < 0.3 || code == 113) printf "%s", others[1 + int(rand() * n)]
            else printf "%c", code
        }
    }'
}

# Leaves a prompt, closes every layer, and takes the flags back.
come_home() {
    press C-u Escape Escape Escape Escape Escape Escape Escape Escape Escape Escape
    tmux resize-window -x 150 -y 30
    shows 'Source.*PTX|Source.*SASS|^ (PTX|SASS)' || shows ' Source '
}

memory() { awk '$1 == "VmRSS:" { print $2 }' "/proc/$(viewer_pid)/status"; }
descriptors() { find "/proc/$(viewer_pid)/fd" -mindepth 1 | wc -l; }
has_descriptors() { (($(descriptors) <= $1)); }

soak() {
    save 1
    commit
    # These would end the viewer or change what it builds for good.
    settings '[keys]' 'quit = Ctrl-C' 'instantiate = F2' 'flags = F3' 'presets = F4' 'edit = F5' 'open = F6'
    with=ASAN_OPTIONS=quarantine_size_mb=8:allocator_release_to_os_interval_ms=100 open 150x30 k.cu
    RANDOM=1
    local early_memory early_descriptors
    for ((round = 1; round <= rounds; round++)); do
        tmux resize-window -x $((1 + RANDOM % 200)) -y $((1 + RANDOM % 50))
        save $((2 * round + 1))
        random_keys $round | tmux load-buffer - \; paste-buffer -r
        eventually come_home
        see "smem $((2 * round + 1)) B"
        if ((round == rounds / 5)); then early_memory=$(memory) early_descriptors=$(descriptors); fi
    done
    press -
    eventually has_descriptors $((early_descriptors + 4))
    echo "memory: $early_memory kB, then $(memory) kB" >&3
    (($(memory) < early_memory * 3 / 2)) || fail "memory grew from $early_memory to $(memory) kB"
    quit
}
