#!/bin/sh
# `make check-gpu`: the test suite on a real GPU, the largest sizes, training, and compute-sanitizer.
# PARTS may select some of these parts. The result of each part is printed as soon as it ends.
# shellcheck source=tests/gpu/suite.sh
. "${top_srcdir:?}/tests/gpu/suite.sh"
# shellcheck source=tests/support/checks.sh
. "$top_srcdir/tests/support/checks.sh"
all_parts="suite huge examples memcheck racecheck"
has_gpu || exit 1
PATH=$PATH:$(dirname "${NVCC:?}")

# One test runs out of memory on purpose, so API errors are not reported.
sanitized() {
    if ! command -v compute-sanitizer >/dev/null; then
        echo "compute-sanitizer is missing. It is part of the full CUDA toolkit."
        return 1
    fi
    run_on_cuda "gpu/test_gpu gpu/test_cuda_graphs tensor/test_reference ${2:-}" \
        compute-sanitizer --tool "$1" --target-processes all --report-api-errors no --error-exitcode 1
}

run_part() {
    case $1 in
    suite) run_on_cuda "$short_tests $long_tests debug/test_gradcheck" ;;
    huge) run_on_cuda gpu/test_huge ;;
    examples) STEPGRAD_DEVICE=cuda sh "$top_srcdir/tests/programs/examples.sh" ;;
    memcheck) sanitized memcheck "tensor/test_refusals tensor/test_casts tensor/test_large" ;;
    racecheck) sanitized racecheck ;;
    *) echo "There is no such part. The parts are: $all_parts" && false ;;
    esac
}

for part in ${PARTS:-$all_parts}; do
    failed_before=$failed
    check "$part" run_part "$part"
    [ "$failed" -gt "$failed_before" ] || echo "passed: $part"
done
finish
