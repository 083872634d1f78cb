#!/bin/sh
# Cross-builds for aarch64, where char is unsigned and a long double has 128 bits, and runs the
# library's tests under qemu-user:  aarch64.sh BUILD_FOLDER SOURCE_FOLDER
# It needs Debian, with gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user.
set -eu
source=$(cd "$2" && pwd)
mkdir -p "$1" && cd "$1"
system=$PWD/system

# Runs apt as if on an empty arm64 machine, with separate lists. The installed packages do not change.
arm_apt() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)" \
        -o Dir::State="$PWD/apt" -o Dir::State::Status=/dev/null -o Dir::Cache="$PWD/apt" "$@"
}

mkdir -p apt/lists/partial apt/archives/partial
arm_apt update
arm_apt install --download-only --no-install-recommends check libgomp1 zlib1g-dev libzip-dev \
    libjansson-dev libcsv-dev
for package in apt/archives/*.deb; do
    case $package in
    */libc6-dev_*) ;; # the cross-compiler has its own
    *) dpkg-deb -x "$package" "$system" ;;
    esac
done

# Without the shared library, a test is a real program, which qemu can start, and not Libtool's
# wrapper script.
export PKG_CONFIG_SYSROOT_DIR="$system" PKG_CONFIG_LIBDIR="$system/usr/lib/aarch64-linux-gnu/pkgconfig"
"$source/configure" --host=aarch64-linux-gnu CC="aarch64-linux-gnu-gcc --sysroot=$system" CFLAGS=-O2 \
    --enable-werror --disable-shared --with-openmp --with-zlib --with-libzip --with-jansson \
    --with-libcsv --with-check --without-blas --without-cuda --without-emulation

# tests/learn starts other programs, which qemu-user would not follow. SLOW_MACHINE leaves out
# the few cases with billions of operations. Exported code is compiled for the host, and runs there.
# shellcheck disable=SC2016 # make expands it
QEMU_LD_PREFIX=$system SLOW_MACHINE=1 make check VERBOSE=1 LOG_COMPILER=qemu-aarch64 \
    TESTS_ENVIRONMENT='CC=gcc CXX=g++' TESTS='$(filter-out tests/learn/%,$(unit_tests))'
