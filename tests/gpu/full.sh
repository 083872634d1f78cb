#!/bin/sh
# `make check-gpu`: the suite on a real card, the largest sizes, training, and compute-sanitizer.
# shellcheck source=tests/gpu/suite.sh
. "${top_srcdir:?}/tests/gpu/suite.sh"
# shellcheck source=tests/support/checks.sh
. "$top_srcdir/tests/support/checks.sh"
has_card || exit 1
PATH=$PATH:$(dirname "${NVCC:?}")
if ! command -v compute-sanitizer >/dev/null; then
    echo "compute-sanitizer is missing. It is part of the full CUDA toolkit." >&2
    exit 1
fi

# Running out of memory is one of the tests, and is no fault of a kernel's.
sanitized() {
    run_on_cuda "$2" compute-sanitizer --tool "$1" --target-processes all --report-api-errors no --error-exitcode 1
}

check "the suite passes" run_on_cuda "$short_tests $long_tests inspect/test_gradcheck"
check "more than 2^31 elements work" run_on_cuda gpu/test_huge
check "the examples learn as they do on the CPU" env STEPGRAD_DEVICE=cuda sh "$top_srcdir/tests/programs/examples.sh"
check "memcheck finds nothing" sanitized memcheck "tensor/test_reference tensor/test_refusals tensor/test_casts tensor/test_large gpu/test_gpu"
check "racecheck finds nothing" sanitized racecheck "tensor/test_reference gpu/test_gpu"
finish
