// Assembly over several lines, with comments, blank lines and a CRLF in it.
__global__ void bits(unsigned *p) {
    unsigned in = p[0], out;
    asm volatile("{\n\t// count; then reverse\n\n\t.reg .u32 n; /* a comment\n of } three\n lines */\n\t"
                 "popc.b32 n, %1; brev.b32 n, n;\n\n\nclz.b32 %0,\n n;\n}" : "=r"(out) : "r"(in));
    p[1] = out;
    asm volatile("bar.sync 0;\r\nmembar.gl;");
    p[2] = __sinf(out);
}
