# shellcheck shell=bash
# Stand-ins for a GPU and for its tools. They replay tests/data/gpu, which compute-sanitizer and ncu
# printed on an H100 for the sources there, built in /tmp/p. A folder or a name tells the release;
# the others are from CUDA 13.0.

# with_gpu FILE: copies it from there, and makes the machine seem to have an H100.
with_gpu() {
    cp "$TESTS_DIR/data/gpu/$1" .
    program nvidia-smi 'echo 9.0'
}

# with_sanitizer [RELEASE]: the program's last argument names the fault. A tool that has no recording
# for it finds nothing.
with_sanitizer() {
    program compute-sanitizer "[ \$1 != --help ] || exit 0
        for fault; do :; done; echo \"\$*\" >>$PWD/asked; cd $TESTS_DIR/data/gpu/${1:-}
        [ -e \$2-\$fault.txt ] || exec cat $TESTS_DIR/data/gpu/memcheck-none.txt
        sed 's,/tmp/p,$PWD,' \$2-\$fault.txt
        grep -q 'SUMMARY: 0' \$2-\$fault.txt || exit 86"
}

with_profiler() {
    program ncu "echo \"\$*\" >>$PWD/asked
        [ \$1 = --import ] || { echo NVR >\$5; exit; }
        [ \$4 = raw ] || cat $TESTS_DIR/data/gpu/strided.csv"
}

# The debugger is cuda-gdb's ancestor, and can stop in main().
with_debugger() { program cuda-gdb 'exec gdb -nx -iex "set debuginfod enabled off" "$@"'; }

# host.cu, which needs no GPU to run. It prints its arguments and its input, or does as it is told.
write_host_program() {
    cat >host.cu <<'END'
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <csignal>
#include <unistd.h>
__global__ void idle(int *p) { *p = 1; }
int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    if (!strcmp(mode, "crash")) raise(SIGSEGV);
    if (!strcmp(mode, "fail")) return 3;
    if (!strcmp(mode, "hang")) { signal(SIGTERM, SIG_IGN); printf("hanging %d\n", getpid()); fflush(stdout); for (;;) pause(); }
    while (!strcmp(mode, "flood")) puts("\033]0;title\a flood");
    for (int i = 1; i < argc; i++) printf("[%s]\n", argv[i]);
    for (int c; (c = getchar()) != EOF;) putchar(c);
    fputs("on the side\n", stderr);
}
END
}

no_job_files() { [[ -z $(ls -A "$HOME/.cache/cupane/jobs") ]]; }

# serve REPLY [STATUS]: a Compiler Explorer on loopback, at $server. tests/data/remote has the replies
# of a real one for the project there. The last request is kept in $root/request.
# shellcheck disable=SC2154 # lib.sh sets root
serve() {
    echo "${2:-200 OK}" >"$root/status"
    cp "$1" "$root/reply"
    [[ -z ${server:-} ]] || return 0
    cat >"$root/serve" <<END
read -r method path _
while read -r name value && [[ \$value ]]; do [[ \$name != Content-Length: ]] || length=\${value%?}; done
if [[ \$method == POST ]]; then
    head -c "\$length" >$root/request
    echo "\$path" >$root/path
    [[ \$(<$root/status) != never ]] || exec cat >/dev/null
    printf 'HTTP/1.0 %b\r\n\r\n' "\$(<$root/status)"
    cat $root/reply
else
    printf 'HTTP/1.0 200 OK\r\n\r\n'
    cat $TESTS_DIR/data/remote/compilers.json
fi
END
    timeout 300 socat -d -d TCP-LISTEN:0,bind=127.0.0.1,fork EXEC:"bash $root/serve" >/dev/null 2>"$root/socat" &
    background+=($!)
    eventually grep -qs 'listening on' "$root/socat"
    server=http://$(grep -om1 '127.0.0.1:[0-9]*' "$root/socat")
}
