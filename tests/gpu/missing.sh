#!/bin/sh
# When "cuda" is requested but not available, the error says what is missing.
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"
unset STEPGRAD_CUDA_MODULE
emulated=$PWD/tests/gpu/emulated.so

# refuses PATTERN VARIABLE=VALUE...
refuses() {
    pattern=$1
    shift
    ! env STEPGRAD_DEVICE=cuda "$@" cli/stepgrad explain 'x' x=1 >"$scratch/output" 2>&1 &&
        cat "$scratch/output" && grep -Eq "STEPGRAD_DEVICE is .*$pattern" "$scratch/output"
}

check "an unknown device is named" refuses '"tpu", and should be' STEPGRAD_DEVICE=tpu
check "a missing module is named" refuses 'module is missing.*lost.so' STEPGRAD_CUDA_MODULE="$scratch/lost.so"
check "a module that does not load is reported" refuses 'cannot be loaded' STEPGRAD_CUDA_MODULE="$PWD/config.h"
if grep -q 'define HAVE_CUDA 0' config.h; then
    check "a missing toolkit is named" refuses 'built without the CUDA toolkit'
else
    check "the module loads, and names the missing driver or GPU" \
        refuses 'no NVIDIA driver|driver finds no GPU|driver is too old' CUDA_VISIBLE_DEVICES=-1
fi
if [ -f "$emulated" ]; then
    check "a missing GPU is named" refuses 'finds no GPU' STEPGRAD_CUDA_MODULE="$emulated" CUDA_VISIBLE_DEVICES=-1
    check "a GPU number that is too high is reported" refuses 'the last GPU is cuda:0' STEPGRAD_CUDA_MODULE="$emulated" STEPGRAD_DEVICE=cuda:1
    check "the emulator says that it is not a GPU" \
        prints 'cuda:0, .*not a GPU' env STEPGRAD_CUDA_MODULE="$emulated" cli/stepgrad info
fi
check "a CPU program does not open the module" \
    prints 'value = 1' env STEPGRAD_CUDA_MODULE="$scratch/lost.so" cli/stepgrad explain 'x' x=1
finish
