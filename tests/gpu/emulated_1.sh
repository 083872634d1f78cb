#!/bin/sh
# Runs the long tests of the library's CUDA kernels in the emulator.
# shellcheck source=tests/gpu/suite.sh
. "${top_srcdir:?}/tests/gpu/suite.sh"
use_emulation
if grep -q __asan_init "$STEPGRAD_CUDA_MODULE"; then
    echo "test_large and test_launches are skipped: with AddressSanitizer their barriers take minutes."
    long_tests=${long_tests#tensor/test_large }
else
    long_tests="$long_tests gpu/test_launches"
fi
run_on_cuda "$long_tests"
