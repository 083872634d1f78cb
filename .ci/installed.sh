#!/bin/sh
# Uses an installed stepgrad as a user would:  installed.sh PREFIX SOURCE_FOLDER
prefix=$1 root=$2
# shellcheck source=tests/support/checks.sh
. "$root/tests/support/checks.sh"
export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
library=$prefix/lib/libstepgrad.so

# Builds $scratch/program, with no warning from either compiler.
build() {
    for compiler in clang gcc; do
        # shellcheck disable=SC2046 # a list of flags
        $compiler -std=c11 -O2 -Wall -Wextra -Wpedantic -Wshadow -Werror "$1" -o "$scratch/program" \
            $(pkg-config --cflags --libs stepgrad) || return 1
    done
}

# Runs the commands of a transcript, which start with "$ ", and makes it anew.
replay() {
    sed -n 's/^\$ //p' "$1" | while IFS= read -r command; do
        printf '$ %s\n' "$command"
        PATH=$prefix/bin:$PATH sh -c "$command" </dev/null 2>&1
    done
}

# Each ```c block of a page that has a main must print the ```text block that follows it, and each
# ```console block must be a true transcript. In those, the latest program is ./example.
examples_work() (
    mkdir "$scratch/page-${1##*/}" && cd "$scratch/page-${1##*/}" || exit 1
    awk '
        /^```c$/ { file = sprintf("block-%02d.c", ++n); next }
        /^```text$/ { file = sprintf("printed-%02d", n); next }
        /^```console$/ { file = sprintf("block-%02d.console", ++n); next }
        /^```/ { file = ""; next }
        file { print >file }' "$1"
    blocks=$(grep -lE 'int main|^\$ ' block-*) || exit 1
    for block in $blocks; do
        case $block in
        *.c) cp "$block" example.c && build example.c && mv "$scratch/program" example &&
            ./example | diff - "printed-$(echo "$block" | tr -dc 0-9)" ;;
        *) replay "$block" | diff - "$block" ;;
        esac || exit 1
    done
)

exports_only_the_headers_names() {
    names=$(nm -D --defined-only "$library" | awk '{ print $3 }') && [ -n "$names" ] || return 1
    for name in $names; do
        grep -qrE "\\b$name\\(" "$prefix/include" || { echo "$name is exported" && return 1; }
    done
}

# Each of these is called only from a loop that was vectorised, for AVX2 and for AVX-512.
calls_vector_maths() {
    nm -D --undefined-only "$library" >"$scratch/undefined"
    for name in v_exp v_log v_log1p v_sin v_cos v_tanh vv_pow; do
        for symbol in "dN8${name}f" "dN4$name" "eN16${name}f" "eN8$name"; do
            grep -q "_ZGV$symbol@" "$scratch/undefined" || { echo "no _ZGV$symbol" && return 1; }
        done
    done
}

# Large enough for BLAS and threads, and slow enough for any thread of theirs to go wrong.
works_when_static() {
    cat >"$scratch/static.c" <<EOF
#include <stepgrad.h>
int main(void)
{
    sg_tensor *x = sg_full(sg_graph_new(), SG_SHAPE(2000, 2000), SG_F32, 1);
    return sg_item(sg_mean(sg_matmul(x, x), SG_ALL)) != 2000;
}
EOF
    # shellcheck disable=SC2046 # a list of flags
    gcc -static "$scratch/static.c" -o "$scratch/static" $(pkg-config --static --cflags --libs stepgrad) &&
        "$scratch/static"
}

check "a static program works" works_when_static
for page in README.md docs/api.md docs/networks.md docs/explain.md docs/inspect.md docs/checking.md docs/derivatives.md \
    docs/files.md; do
    check "the examples of $page work" examples_work "$root/$page"
done
check "the installed CUDA module is found, and loads" \
    prints 'cuda:0|NVIDIA driver' "$prefix/bin/stepgrad" info
check "only public names are exported" exports_only_the_headers_names
if [ "$(uname -m)" = x86_64 ]; then
    check "the elementwise loops are vectorised" calls_vector_maths
fi

# The programs that the interface was designed around, where they lie beside the source.
programs=$root/../shared/programs

neuron_works() {
    build "$programs/neuron.c" && "$scratch/program" >"$scratch/output" &&
        printf 'loss 0.144659  dw -0.846033\nloss 0.086338\n' | diff - "$scratch/output"
}

moons_works() {
    build "$programs/moons.c" && "$scratch/program" "$root/tests/data" >"$scratch/output" &&
        tail -n +2 "$root/tests/data/moons_loss.csv" | paste -d, "$scratch/output" - |
        awk -F, '$2 ~ /^[0-9]/ && ($2 - $4) ^ 2 < 1e-18 { good++ } END { exit good != 100 }'
}

fashion_works() {
    build "$programs/fashion.c" && "$scratch/program" |
        awk '{ print } $2 == 5 && $4 >= 0.855 && $4 <= 1 { good = 1 } END { exit !good }'
}

if [ -d "$programs" ]; then
    check "neuron.c prints what its comments say" neuron_works
    check "moons.c has micrograd's 100 losses" moons_works
    check "fashion.c reaches 85.5%" fashion_works
fi
finish
