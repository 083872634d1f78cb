#!/bin/sh
# The real kernels, on the CPU's emulation of CUDA.
# shellcheck source=tests/gpu/suite.sh
. "${top_srcdir:?}/tests/gpu/suite.sh"
use_emulation
if grep -q __asan_init "$STEPGRAD_CUDA_MODULE"; then
    echo "test_large is left out: under AddressSanitizer its barriers take minutes."
    long_tests=${long_tests#tensor/test_large }
fi
run_on_cuda "$long_tests"
