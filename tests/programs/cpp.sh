#!/bin/sh
# Tests stepgrad.hpp: cpp.cc compiles silently and passes, and wrong calls do not compile.
# shellcheck disable=SC2086 # a compiler's command and a list of flags are several words
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"
cxx=${CXX:-c++} headers=$top_srcdir/lib
warnings='-Wall -Wextra -Wpedantic -Wshadow -Werror'
echo | $cxx -x c++ -std=c++17 -fsyntax-only - 2>/dev/null || exit 77

# passes COMPILER FLAG...   Links with the library's own flags, which may ask for a sanitizer.
passes() {
    flags=$(echo '@CC@ @CFLAGS@ @LDFLAGS@' | ./config.status -q --file=-) &&
        "$@" $warnings -fPIC -I"$headers" -c "$top_srcdir/tests/programs/cpp.cc" -o "$scratch/cpp.o" &&
        ./libtool --quiet --tag=CC --mode=link $flags -no-install "$scratch/cpp.o" lib/libstepgrad.la \
            "$(standard_library "$@")" -pthread -lm -o "$scratch/cpp" && "$scratch/cpp"
}

standard_library() {
    if echo '#include <string>' | "$@" -x c++ -E -dM - | grep -q _LIBCPP_VERSION; then echo -lc++; else echo -lstdc++; fi
}

# A short name needs no line of its own for C++, but each macro that it is built from does.
has_each_macro_of_c() {
    cat "$headers/stepgrad/short_names.h" "$headers/stepgrad/elementwise.h" | grep -o 'SG_[A-Z0-9_]*_\b' | sort -u |
        while read -r name; do
            ! grep -q "^#define $name(" "$headers/stepgrad/dispatch.h" ||
                grep -q "^#define $name(" "$headers/stepgrad/dispatch.hpp" || echo "dispatch.hpp has no $name"
        done | { ! grep .; }
}

# Each line of the standard input is a statement. One run of the compiler must blame every one.
are_refused() {
    {
        echo '#include <stepgrad.hpp>'
        awk '{ print "void f" NR "(sg::graph &g, sg::value v, sg::tensor t) { " $0 "; }" }'
    } >"$scratch/wrong.cc"
    $cxx -std=c++17 -w $no_limit -I"$headers" -fsyntax-only "$scratch/wrong.cc" >"$scratch/errors" 2>&1
    for line in $(seq 2 "$(wc -l <"$scratch/wrong.cc")"); do
        grep -q "wrong.cc:$line:" "$scratch/errors" || sed -n "${line}p" "$scratch/wrong.cc"
    done | { ! grep .; }
}

no_limit=$($cxx --version | grep -q clang && echo -ferror-limit=0)
check "cpp.cc passes as C++17" passes $cxx -std=c++17 -O0
check "and as C++20, optimized" passes $cxx -std=c++20 -O2 -fno-exceptions
check "C++ has each macro that the short names use" has_each_macro_of_c
check "wrong calls do not compile" are_refused <<'END'
v + t
t - t.get()
v.get() - v
t[1]
t < t
sg::graph copy = g
sg_graph_free(g)
sg_add(v, t)
sg_mul(1, 2)
sg_exp(1.0)
sg_matmul(t, v)
sg_where(t, v, 0)
sg_sum(t, 0.5)
sg_backward(g.get())
sg_const(g, t)
sg_param(g, 1.0)
sg_set(v, t->data)
short x = 1; sg_view(&x, SG_SHAPE(1))
SG_SHAPE(1, 2, 3, 4, 5, 6, 7, 8, 9)
sg_sum_of(&t, 1)
sg_stack({t, t}, 2)
sg_conv(t, t, NULL, .strid = SG_SHAPE(2))
sg_conv(t, t, NULL, .stride = 2)
sg_conv(t, t, NULL, .groups = 2.5f)
sg_conv(t, t, NULL, 2)
sg_conv(t, t, .groups = 2)
sg_conv(t, t)
sg_linear_layer(g, "a", 1, 2, .no_bias)
sg_attention_with(t, t, t, .mask = v)
sg_sample_with(t, .top_k = 1, .top_k = 2, .top_k = 3, .top_k = 4, .top_k = 5, .top_k = 6, .top_k = 7, .top_k = 8, .top_k = 9)
sg_graph_reset_except(g, t)
sg_graph_reset_except(g, &t, &v)
sg_graph_reset_except(g)
END
finish
