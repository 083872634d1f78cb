#!/bin/sh
# Tests stepgrad.c and stepgrad.h, with gcc, clang and musl:  two_files.sh WORK_FOLDER SOURCE_FOLDER [full]
# Each build runs some folders of the unit tests. With `full`, each runs all that it can, and
# there are optimized builds with every optional library.
# shellcheck disable=SC2086 # lists of flags are split into words
[ $# -eq 2 ] || [ "${3:-}" = full ] || { echo "usage: $0 WORK_FOLDER SOURCE_FOLDER [full]" >&2 && exit 2; }
mkdir -p "$1" && work=$(cd "$1" && pwd) && root=$(cd "$2" && pwd) && full=${3:-} || exit 1
# shellcheck source=tests/support/checks.sh
. "$root/tests/support/checks.sh"
two="$work/two files" amalgamate=$root/tools/amalgamate.sh
warnings='-Wall -Wextra -Wpedantic -Werror'
all_flags="-DSTEPGRAD_WITH_BLAS -DSTEPGRAD_WITH_LIBMVEC -DSTEPGRAD_WITH_ZLIB -DSTEPGRAD_WITH_LIBZIP
    -DSTEPGRAD_WITH_JANSSON -DSTEPGRAD_WITH_LIBCSV -DSTEPGRAD_WITH_LIBPNG -fopenmp"
all_libraries='-lopenblas -lmvec -lz -lzip -ljansson -lcsv -lpng'
cd "$work" || exit 1

# The script

refuses() {
    sh "$amalgamate" "$@" 2>"$scratch/error"
    [ $? -eq 2 ] && grep -E '^usage: |another folder' "$scratch/error"
}

# same_with AWK
same_with() {
    mkdir "$scratch/$1" && ln -s "$(command -v "$1")" "$scratch/$1/awk" &&
        PATH=$scratch/$1:$PATH sh "$amalgamate" "$scratch/$1" &&
        diff -r -x awk "$two" "$scratch/$1"
}

has_each_public_header_once() {
    grep '^#define STEPGRAD_.*H$' "$two/stepgrad.h" | sort >"$scratch/guards" &&
        cat "$root/lib/stepgrad.h" "$root"/lib/stepgrad/*.h | grep '^#define STEPGRAD_.*H$' | sort |
        diff - "$scratch/guards"
}

# readme_block LANGUAGE [TEXT]   The first block in that language that contains the text.
readme_block() {
    awk -v start="\`\`\`$1" -v text="${2:- }" '
        inside && /^```/ { if (index(block, text)) { printf "%s", block; exit } inside = 0 }
        inside { block = block $0 "\n" }
        $0 == start { inside = 1; block = "" }' "$root/README.md"
}

# The reader saves the program as net.c, just before the command that compiles it.
readme_works() (
    mkdir "$scratch/readme" && cd "$scratch/readme" && ln -s "$root/tools" . && readme_block c >program &&
        readme_block sh amalgamate.sh | sed 's|^cc |cp ~/program net.c; &|' >commands &&
        readme_block text >expected && [ -s expected ] || exit 1
    HOME=$PWD sh -e commands >output 2>&1 || echo "The commands failed." >>output
    diff expected output
)

check "the script writes the two files" sh "$amalgamate" 'two files'
check "stepgrad.h has each public header once" has_each_public_header_once
check "it needs a folder" refuses
check "and only one" refuses one two
check "it has no options" refuses --help
check "it does not replace lib/stepgrad.h" refuses "$root/lib"
mkdir "$scratch/names"
check "it renames the private names that collide" sh "$root/tests/two_files/names.sh" "$root" "$scratch/names"
for awk in mawk gawk ${full:+original-awk}; do
    check "$awk writes the same files" same_with $awk
done
check "the README's commands give the README's output" readme_works

# The builds. Each has a folder, and these variables: $build, $compiler and $libraries.

compile() {
    $compiler -I"$two" -I"$work/include" -I"$root/tests" -idirafter "$root/lib" \
        -DTESTS_FOLDER="\"$root/tests\"" "$@"
}

# start NAME COMPILER_AND_FLAGS [LIBRARIES]
start() {
    build=$work/$1 compiler=$2 libraries="${3:-} -lm"
    rm -rf "$build" && mkdir "$build" && cd "$build" || exit 1
    check "$1: stepgrad.c compiles without a warning" $compiler $warnings -c "$two/stepgrad.c" -o library.o
}

build_support() {
    compile -O0 -c "$root"/tests/support/*.c && mkdir support && mv ./*.o support && mv support/library.o .
}

# The status 77 means that the test needs a library that this build lacks.
unit_test() {
    compile -O0 "$1" support/*.o library.o $check $libraries -o test && { ./test || [ $? -eq 77 ]; }
}

# run_tests FOLDER...   It leaves out the tests that need more than the public interface and
# tests/support/: each of those has rules of its own in tests/local.mk.
run_tests() {
    [ -z "$full" ] || set -- graph scalar runtime autodiff tensor nn io table debug plot faults
    check "${build##*/}: tests/support/ compiles" build_support
    for folder; do
        for file in "$root/tests/$folder"/test_*.c; do
            name=$folder/$(basename "$file" .c)
            grep -Eq "^tests_${folder}_${name#*/}_(SOURCES|LDADD) " "$root/tests/local.mk" ||
                check "${build##*/}: $name" unit_test "$file"
        done
    done
}

print_bits() {
    compile $warnings "$root/tests/two_files/bits.c" "$@" -lm -o bits && ./bits >bits.txt &&
        grep -q 0x bits.txt && ! grep -m 1 nan bits.txt
}

# The library as make builds it, one file at a time, and with no optional library.
build_reference() {
    make -s -f "$root/lib/debug/local.mk" -f "$root/lib/export/local.mk" VPATH="$root" top_srcdir="$root" \
        MKDIR_P='mkdir -p' lib/debug/page.bytes lib/export/source.bytes &&
        find "$root/lib" -name '*.c' -exec gcc -std=c11 -ffp-contract=off -I. -I"$work/include" \
            -I"$root/lib" -DPACKAGE_VERSION='""' -r -o reference.o {} + && print_bits reference.o
}

has_the_same_bits() {
    print_bits library.o && cmp "$work/reference/bits.txt" bits.txt && cmp "$work/reference/page.html" page.html
}

# names_what_is_missing CXX
names_what_is_missing() {
    data=$root/tests/data/files
    $1 -std=c++11 $warnings -I"$two" -x c++ "$root/tests/two_files/missing.c" -x none library.o -o missing &&
        ./missing "$data/zeros.npy.gz" "$data/types.npz" "$data/types.safetensors" "$data/shop.csv" >errors &&
        cat errors && for part in zlib libzip libjansson libcsv libpng CUDA; do grep -q "$part" errors || return 1; done
}

runs_cpp() {
    $1 -std=c++17 $warnings -Wshadow -I"$two" "$root/tests/programs/cpp.cc" library.o -pthread -o cpp && ./cpp
}

uses_every_library() {
    nm -u library.o >undefined && for name in cblas_sgemm GOMP_parallel gzread zip_ json_ csv_parse png_ "$@"; do
        grep -q "$name" undefined || { echo "$name is not called" && return 1; }
    done
}

# The tests include config.h, to learn which libraries there are. musl-gcc does not search /usr/include.
mkdir -p include && cp "$root/tools/two_files_config.h" include/config.h
cp "$(pkg-config --variable=includedir check)"/check*.h include
check=$(pkg-config --libs check)

mkdir -p reference && cd reference && compiler=gcc || exit 1
check "the library is built from its separate files" build_reference

start gcc 'gcc -std=c11 -g'
check "gcc: the bits are the library's" has_the_same_bits
check "gcc: C++ can call it, and a missing feature is an error" names_what_is_missing g++
check "gcc: stepgrad.hpp works" runs_cpp g++
run_tests graph scalar runtime

# With -march=native the CPU's fused multiply-add is available, and must not be used. clang would use
# it at any level of optimization, and gcc from -O2.
start clang 'clang -march=native'
check "clang: the bits are the library's" has_the_same_bits
check "clang: C++ can call it, and a missing feature is an error" names_what_is_missing clang++
check "clang: stepgrad.hpp works" runs_cpp clang++
run_tests scalar autodiff plot

start native 'gcc -O2 -march=native'
check "native: the bits are the library's" has_the_same_bits
run_tests debug nn

start all "gcc $all_flags" "$all_libraries"
check "all: each flag turns its library on" uses_every_library
run_tests io table

if [ -n "$full" ]; then
    start fast "gcc -std=c11 -O2 -fno-math-errno -fno-trapping-math $all_flags" "$all_libraries"
    check "fast: the loops call libmvec" uses_every_library _ZGV
    run_tests
    start fast-clang "clang -std=c11 -O2 -march=native $(echo "$all_flags" | sed 's/-DSTEPGRAD_WITH_LIBMVEC//')" \
        "$all_libraries"
    run_tests
fi

start musl 'musl-gcc -std=c11 -static'
check "musl: the functions that Check needs compile" $compiler -c "$root/tests/two_files/check_on_musl.c" -o ../glue.o
check="../glue.o $(pkg-config --variable=libdir check)/libcheck.a"
run_tests scalar runtime tensor
finish
