#!/bin/sh
# Asking for "cuda" where it cannot be had says what is missing.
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
check "a lost module is named" refuses 'module is missing.*lost.so' STEPGRAD_CUDA_MODULE="$scratch/lost.so"
check "so is one that does not load" refuses 'cannot be loaded' STEPGRAD_CUDA_MODULE="$PWD/config.h"
if grep -q 'define HAVE_CUDA 0' config.h; then
    check "a missing toolkit is named" refuses 'built without the CUDA toolkit'
else
    check "the module loads, and names the driver or the card" \
        refuses 'no NVIDIA driver|driver finds no card|driver is too old' CUDA_VISIBLE_DEVICES=-1
fi
if [ -f "$emulated" ]; then
    check "a missing card is named" refuses 'finds no card' STEPGRAD_CUDA_MODULE="$emulated" CUDA_VISIBLE_DEVICES=-1
    check "so is a number too high" refuses 'the last GPU is cuda:0' STEPGRAD_CUDA_MODULE="$emulated" STEPGRAD_DEVICE=cuda:1
    check "the emulation does not pass for a GPU" \
        prints 'cuda:0, .*not a GPU' env STEPGRAD_CUDA_MODULE="$emulated" cli/stepgrad info
fi
check "a CPU program does not open the module" \
    prints 'value = 1' env STEPGRAD_CUDA_MODULE="$scratch/lost.so" cli/stepgrad explain 'x' x=1
finish
