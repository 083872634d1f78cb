#!/bin/sh
# Tests `make gpu-kit`, with the emulator in place of the CUDA module, and configure with GPUs that
# nvcc does not know. This needs nvcc, but no GPU:  gpu_kit.sh BUILD_FOLDER SOURCE_FOLDER
cd "$1" || exit 1
build=$PWD source=$2 PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin:/usr/local/cuda/bin
# shellcheck source=tests/support/checks.sh
. "$source/tests/support/checks.sh"

check "the kit is packed" make gpu-kit tests/gpu/emulated.so
check "it has less than 30 MB" test "$(wc -c <stepgrad-gpu-kit.tar.gz)" -lt 30000000
mkdir "$scratch/a folder" && cd "$scratch/a folder" && tar -xzf "$build/stepgrad-gpu-kit.tar.gz" || exit 1
kit=stepgrad-gpu-kit report=stepgrad-gpu-report.txt
check "it needs no other library but the C library's" test -z "$(LD_LIBRARY_PATH=$kit/lib ldd $kit/cli/stepgrad $kit/tests/gpu/test_gpu |
    grep '=>' | grep -Ev "=> $kit/|lib(c|m|mvec|gcc_s)\.so")"
check "without a GPU, it stops at the start" fails_with '^start: FAILED' env CUDA_VISIBLE_DEVICES=-1 sh $kit/run
check "and its report says why" grep -E 'no NVIDIA driver|finds no GPU' $report

cp "$build/tests/gpu/emulated.so" $kit/lib/stepgrad/cuda.so
check "the suite passes" prints '^suite: passed' env PARTS=suite MINUTES=60 sh $kit/run
check "the report has each program" test "$(grep -c '^100%: Checks' $report)" -gt 40
check "the benchmarks run" prints '^tiny [0-9]' env LD_LIBRARY_PATH=$kit/lib $kit/bench/steps $kit/tests/data tiny
mkdir bin && printf '#!/bin/sh\nshift 8\nexec "$@"\n' >bin/compute-sanitizer && chmod +x bin/compute-sanitizer
check "the tests for the sanitizer pass without arenas" \
    prints '^racecheck: passed' env PARTS=racecheck MINUTES=60 PATH="$PWD/bin:$PATH" sh $kit/run

rm -r $kit/tests/reference
printf 'echo "before the hang"; sleep 600\n' >$kit/bench/gpu.sh
check "a part that hangs is stopped" fails_with '^bench: FAILED: it ran out of time' \
    env PARTS='bench racecheck' MINUTES=1 PATH="$PWD/bin:$PATH" sh $kit/run
check "what it has printed is kept" grep -q 'before the hang' $report
check "later parts still run, and read their files from the kit" grep -q "a folder/$kit/tests/reference" $report

# configure_for CAPABILITY
configure_for() {
    printf '#!/bin/sh\necho %s\n' "$1" >bin/nvidia-smi && chmod +x bin/nvidia-smi &&
        PATH=$PWD/bin:$PATH "$source/configure" -C >configure.out 2>&1 && grep -q 'define HAVE_CUDA 1' config.h &&
        cat configure.out
}
check "a GPU that is too new gets PTX" prints 'compute capability 99.0 is too new.*driver' configure_for 99.0
check "a GPU that is too old is named" prints 'compute capability 3.0 is too old' configure_for 3.0
finish
