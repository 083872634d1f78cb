#!/bin/sh
# Measures how many lines of lib/ the unit tests run, and fails under 95%:  run.sh BUILD_FOLDER
# It needs gcc, g++ and gcovr. lib/gpu is compiled for the CUDA emulator, and runs on it. The
# coverage must reach 95% both with and without lib/gpu.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd) jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}
mkdir -p "$1" && cd "$1"
[ -f Makefile ] || "$root/configure" --disable-static --without-cuda --with-emulation --with-zlib \
    --with-libzip --with-jansson --with-libcsv --with-libpng CC=gcc CXX=g++ CFLAGS="-O0 --coverage" \
    CXXFLAGS="-O0 --coverage" >configure.log

# shellcheck source=tests/gpu/suite.sh
. "$root/tests/gpu/suite.sh"
on_gpu="$short_tests gpu/test_gpu"
programs=$(cd "$root" && for file in tests/*/test_*.c; do echo "${file%.c}"; done |
    grep -v -e ^tests/learn/ -e ^tests/gpu/)
make -s lib/debug/page.bytes lib/export/source.bytes
# shellcheck disable=SC2046,SC2086 # lists of targets
make -s -j"$jobs" $programs $(printf 'tests/%s ' $on_gpu) tests/gpu/emulated.so
find . -name '*.gcda' -exec rm {} +

# gcov's counters are not thread-safe.
export OMP_NUM_THREADS=1
echo "$programs" | xargs -P "$jobs" -n 1 env
(use_emulation && run_on_cuda "$on_gpu")

gcovr -j "$jobs" --root "$root" --filter "$root/lib/" --json coverage.json lib

# report FILE TITLE OPTION...
report() {
    file=$1 title=$2 status=0
    shift 2
    gcovr --root "$root" --add-tracefile coverage.json "$@" --txt "$file" || status=$?
    awk -v title="$title" '/^TOTAL/ { printf "%s: %d of %d lines, %.1f%%\n", title, $3, $2, 100 * $3 / $2 }' "$file"
    return $status
}

echo "The lines that never ran are listed in $PWD/coverage.txt."
report coverage.txt "lib/" --fail-under-line 95
report host.txt "  without lib/gpu/" --exclude "$root/lib/gpu/" --fail-under-line 95
report gpu.txt "  lib/gpu/, on the emulator" --filter "$root/lib/gpu/"
