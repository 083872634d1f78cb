#!/bin/sh
# Builds the library with ThreadSanitizer, and runs test_threads:  races.sh BUILD_FOLDER
# OpenMP is limited to one thread, because the sanitizer cannot see how libgomp synchronizes threads.
# target_clones is hidden from configure: the code that picks a clone would run before the sanitizer
# has started, and crash.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1" && cd "$1"
[ -f Makefile ] || "$root/configure" --disable-static --without-cuda --without-emulation \
    CFLAGS="-O0 -g -fsanitize=thread" CPPFLAGS=-Dtarget_clones=hidden >configure.log
make -s lib/debug/page.bytes lib/export/source.bytes
make -s -j"${JOBS:-$(getconf _NPROCESSORS_ONLN)}" tests/faults/test_threads
# Without TZ, the mktime that libzip calls frees and allocates under a lock that only glibc sees.
TZ=UTC0 OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 TSAN_OPTIONS=halt_on_error=1 tests/faults/test_threads
