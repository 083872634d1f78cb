#!/bin/sh
# Runs the long tests of the library's CUDA kernels in the emulator.
# shellcheck source=tests/gpu/suite.sh
. "${top_srcdir:?}/tests/gpu/suite.sh"
use_emulation
if grep -q __asan_init "$STEPGRAD_CUDA_MODULE"; then
    echo "test_large is skipped: with AddressSanitizer its barriers take minutes."
    long_tests=${long_tests#tensor/test_large }
fi
run_on_cuda "$long_tests"
