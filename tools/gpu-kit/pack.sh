#!/bin/sh
# Packs built programs for a machine that has a GPU but no build tools. `make gpu-kit` runs this in
# the build folder:  pack.sh SOURCE_FOLDER DESCRIPTION PROGRAM...
set -eu
source=$1 description=$2
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
kit=$scratch/stepgrad-gpu-kit
mkdir -p "$kit/lib/stepgrad" "$kit/bench" "$kit/tests/gpu"

# In a build folder, each program is a script of Libtool, and the real one is in .libs.
for program; do
    mkdir -p "$kit/${program%/*}"
    strip -o "$kit/$program" "${program%/*}/.libs/${program##*/}"
done
strip -o "$kit/lib/stepgrad/cuda.so" lib/.libs/stepgrad/cuda.so

# The C library and the GPU's libraries must be those of the other machine.
for program; do
    LD_LIBRARY_PATH=$PWD/lib/.libs${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} ldd "$kit/$program"
done | sed -n 's/.* => \(.*\) (0x.*/\1/p' | sort -u | grep -Ev '/(lib(c|m|mvec|dl|rt|pthread|gcc_s)\.so|ld-)[^/]*$' |
    while read -r library; do cp -L "$library" "$kit/lib"; done
strip "$kit"/lib/libstepgrad.so.*

cp -R "$source/tests/data" "$source/tests/reference" "$kit/tests"
cp "$source/tests/gpu/full.sh" "$source/tests/gpu/suite.sh" "$kit/tests/gpu"
cp "$source/bench/gpu.sh" "$source/bench/same_losses.py" "$source"/bench/torch_*.py "$kit/bench"
cp "$source/tools/gpu-kit/run" "$kit"
echo "$description, built with $(getconf GNU_LIBC_VERSION) on $(uname -m)" >"$kit/BUILT"
chmod -R u+w "$kit"
tar -czf stepgrad-gpu-kit.tar.gz -C "$scratch" stepgrad-gpu-kit
echo "Copy stepgrad-gpu-kit.tar.gz to the other machine, unpack it, and run: sh stepgrad-gpu-kit/run"
