# shellcheck shell=bash
# For tests of the real program in a real terminal: tmux, on a socket of the test's own.
# shellcheck source=tests/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

tmux() { command tmux -u -f /dev/null -S "$root/tmux" "$@"; }
screen() { tmux capture-pane -p "$@"; }
on_timeout() { screen; }
on_exit() { tmux kill-server 2>/dev/null || true; }

# terminal WIDTHxHEIGHT COMMAND
terminal() {
    on_exit
    rm -f "$root/tmux"
    tmux start-server \; set -g status off \; set -s escape-time 0 \; set -g default-shell /bin/sh \; \
        set -g default-terminal tmux-256color \; new-session -d -x "${1%x*}" -y "${1#*x}" "$2"
}

# start WIDTHxHEIGHT ARGUMENT...: with the words of $with as extra environment. The shell around
# the viewer reports its exit status and whether the terminal's modes are back as they were.
start() {
    local size=$1
    shift
    cat >"$root/run" <<END
before=\$(stty -g)
sh -c 'echo \$\$ >$root/pid; exec "\$@"' - env ${with:-} $(printf '%q ' "$CUPANE" "$@")
status=\$?
[ "\$before" = "\$(stty -g)" ] && echo "exit \$status, terminal restored"
exec sleep 600
END
    terminal "$size" "bash $root/run"
}

open() {
    start "$@"
    see 'built in'
}

viewer_pid() { cat "$root/pid"; }
press() { tmux send-keys "$@"; }
write() { tmux send-keys -l -- "$1"; }
enter() {
    write "$1"
    press Enter
}
# A pause, lest the next key be read as the rest of an escape sequence.
escape() {
    press Escape
    sleep 0.2
}
# mouse BUTTON X Y, counted from 1.
mouse() { write $'\e'"[<$1;$2;$3M"$'\e'"[<$1;$2;$3m"; }

shows() { screen | grep -Eq -- "$1"; }
hides() { ! shows "$1"; }
never() { hides "$1" || fail "'$1' is on the screen:" "$(screen)"; }
see() { eventually shows "$1"; }
see_no() { eventually hides "$1"; }

# The rows that are marked in pane 1, 2 or 3, without their gutters, joined by "|".
marked() {
    screen | awk -F'│' -v pane="$1" '$pane ~ /^▌/ { print $pane }' |
        sed -E 's/^▌ *[0-9a-f]+[+*>]? +//; s/ +[0-9]* *$//' | paste -sd'|'
}
is_marked() { [[ $(marked "$1") =~ $2 ]]; }
# marks PANE REGEX
marks() { eventually is_marked "$1" "^$2\$"; }

# From any screen but a list or a prompt. Leaks are reported at exit, so every test should end with this.
quit() {
    press C-c
    see '^exit 0, terminal restored'
    left_nothing || fail "left behind: $(helpers) $(ls -A "$TMPDIR")"
}
