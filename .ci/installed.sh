#!/bin/sh
# Uses an installed stepgrad as a user would:  installed.sh PREFIX SOURCE_FOLDER
prefix=$1 root=$2
# shellcheck source=tests/support/checks.sh
. "$root/tests/support/checks.sh"
export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
library=$prefix/lib/libstepgrad.so moved="$scratch/moved here"

# with_flags OPTION COMMAND...   Adds pkg-config's flags, where a backslash escapes each space.
with_flags() {
    # shellcheck disable=SC2086 # the option may be empty
    flags=$(pkg-config $1 --cflags --libs stepgrad) && shift && eval "\"\$@\" $flags"
}

# Builds $scratch/program, with no warning from either compiler.
build() {
    for compiler in clang gcc; do
        with_flags '' $compiler -std=c11 -O2 -Wall -Wextra -Wpedantic -Wshadow -Werror "$1" \
            -o "$scratch/program" || return 1
    done
}

# Removing a name breaks programs. docs/building.md says how the library's version must then change.
exports_the_listed_names() {
    nm -D --defined-only "$library" | awk '{ print $3 }' >"$scratch/exported" &&
        ! grep -vxFf "$scratch/exported" "$root/.ci/exports.txt" && ! grep -v '^sg_' "$scratch/exported"
}

exports_only_the_headers_names() {
    while read -r name; do
        grep -qrE "\\b$name\\(" "$prefix/include" || { echo "$name is in no header" && return 1; }
    done <"$scratch/exported"
}

# In a static library, even a hidden name can clash with a name in the user's program.
archive_has_only_sg_names() {
    nm -g --defined-only "$prefix/lib/libstepgrad.a" | awk 'NF == 3 { print $3 }' >"$scratch/names" &&
        grep -qx sg_graph_new "$scratch/names" && ! grep -v '^sg_' "$scratch/names"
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

# works PATTERN COMPILER_AND_FLAGS...   Builds and runs it. Its dynamic section must match PATTERN.
works() {
    needs=$1
    shift
    "$@" -o "$scratch/user" && (cd "$scratch" && ./user "$root/tests/data/files") &&
        readelf -d "$scratch/user" | grep -E "$needs"
}

# The archive is named, since the linker would prefer the shared library beside it.
archive_reads_npz() {
    with_flags --static works 'NEEDED.*libzip' gcc -DREADS_NPZ "$root/.ci/user.c" -Wl,--as-needed \
        "$prefix/lib/libstepgrad.a" -lzip && ! readelf -d "$scratch/user" | grep 'NEEDED.*libstepgrad'
}

trains_and_predicts() (
    cd "$scratch" && awk 'BEGIN { print "x,y"; for (i = 0; i < 200; i++) print i / 100 "," 3 * i / 100 + 1 }' >line.csv &&
        "$prefix/bin/stepgrad" train line.csv --target y -o line.safetensors &&
        printf 'x\n1\n' | "$prefix/bin/stepgrad" predict line.safetensors - |
        awk '{ print } NR == 2 && ($1 - 4) ^ 2 < 0.04 { good = 1 } END { exit !good }'
)

# cmake_builds PREFIX TARGET [VERSION]   Builds a C program and a C++ program in $scratch/cmake.
cmake_builds() {
    rm -rf "$scratch/cmake" && mkdir "$scratch/cmake" && cat >"$scratch/cmake/CMakeLists.txt" <<EOF &&
cmake_minimum_required(VERSION 3.19)
project(user C CXX)
find_package(stepgrad ${3:-} REQUIRED)
find_package(stepgrad REQUIRED) # as a second folder of the project would
link_libraries($2)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Werror -DREADS_NPZ)
add_executable(user "$root/.ci/user.c")
add_executable(cpp "$root/tests/programs/cpp.cc")
EOF
        cmake -S "$scratch/cmake" -B "$scratch/cmake" -DCMAKE_PREFIX_PATH="$1" -DCMAKE_CXX_COMPILER=clang++ &&
        cmake --build "$scratch/cmake" && (cd "$scratch/cmake" && ./user "$root/tests/data/files" && ./cpp)
}

cmake_links_shared() {
    cmake_builds "$1" stepgrad::stepgrad 0.1 && ldd "$scratch/cmake/user" | grep -F "$1/lib/libstepgrad.so.0"
}

cmake_links_static() {
    cmake_builds "$@" && ! readelf -d "$scratch/cmake/user" | grep 'NEEDED.*libstepgrad'
}

cmake_follows_a_move() {
    mkdir "$moved" && cp -RP "$prefix/lib" "$prefix/include" "$moved" && cmake_links_shared "$moved" &&
        grep -F "$moved/include" "$scratch/cmake/CMakeFiles/user.dir/flags.make"
}

cmake_does_without_shared() {
    rm "$moved"/lib/libstepgrad.so* && cmake_links_static "$moved" stepgrad::stepgrad 0.1...9
}

cmake_refuses_version() {
    ! cmake_builds "$prefix" stepgrad::stepgrad "$1" >"$scratch/output" 2>&1 && grep 'requested version' "$scratch/output"
}

check "a C program uses the versioned library" with_flags '' works 'NEEDED.*\[libstepgrad\.so\.0\]' \
    gcc -DREADS_NPZ "$root/.ci/user.c"
for compiler in g++ clang++; do
    check "so does a C++ program, by $compiler" with_flags '' works 'NEEDED.*libstepgrad' \
        $compiler -x c++ -std=c++11 -Wall -Wextra -Wpedantic -Werror -DREADS_NPZ "$root/.ci/user.c"
done
check "a static program works" with_flags --static works 'no dynamic section' gcc -static "$root/.ci/user.c"
check "with -lzip, the static library reads NPZ" archive_reads_npz
check "CMake links the shared library" cmake_links_shared "$prefix"
check "and the static one" cmake_links_static "$prefix" stepgrad::static
check "and a copy in another folder" cmake_follows_a_move
check "which may have only the static library" cmake_does_without_shared
for version in 0.99 9 '0.0...<0.1'; do
    check "CMake knows that this is not version $version" cmake_refuses_version "$version"
done
check "stepgrad train learns y = 3x + 1" trains_and_predicts
check "stepgrad learn finds its lessons, and the library" prints '^ok .*own-op' "$prefix/bin/stepgrad" learn verify own-op
check "the installed CUDA module is found, and loads" \
    prints 'cuda:0|NVIDIA driver' "$prefix/bin/stepgrad" info
check "every name in .ci/exports.txt is still exported" exports_the_listed_names
check "each exported name is public" exports_only_the_headers_names
check "the static library defines only sg_ names" archive_has_only_sg_names
if [ "$(uname -m)" = x86_64 ]; then
    check "the elementwise loops are vectorised" calls_vector_maths
fi

# The programs that the interface was designed around, if they are next to the source.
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
