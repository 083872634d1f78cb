#!/bin/sh
# `make check-gpu`: the test suite on a real GPU, the largest sizes, training, and compute-sanitizer.
# PARTS may select some of these parts. All output appears at once, so a part that hangs loses nothing.
# shellcheck source=tests/gpu/suite.sh
. "${top_srcdir:?}/tests/gpu/suite.sh"
all_parts="suite huge examples memcheck racecheck" failures=0
has_gpu || exit 1
PATH=$PATH:$(dirname "${NVCC:?}")

# sanitized TOOL PROGRAMS   One test runs out of memory on purpose, so API errors are not reported.
sanitized() {
    if ! command -v compute-sanitizer >/dev/null; then
        echo "compute-sanitizer is missing. It is part of the full CUDA toolkit."
        return 1
    fi
    run_on_cuda "$2" env STEPGRAD_CUDA_ARENAS=0 \
        compute-sanitizer --tool "$1" --target-processes all --report-api-errors no --error-exitcode 1
}

run_part() {
    case $1 in
    suite) run_on_cuda "$short_tests $long_tests debug/test_gradcheck" timeout --foreground "${SECONDS_EACH:-600}" ;;
    huge) run_on_cuda gpu/test_huge ;;
    examples) STEPGRAD_DEVICE=cuda sh "$top_srcdir/tests/programs/examples.sh" ;;
    memcheck) sanitized memcheck "$sanitized_tests tensor/test_refusals tensor/test_casts tensor/test_large" ;;
    racecheck) sanitized racecheck "$sanitized_tests" ;;
    *) echo "There is no such part. The parts are: $all_parts" && false ;;
    esac
}

for part in ${PARTS:-$all_parts}; do
    if run_part "$part"; then
        echo "passed: $part"
    else
        echo "FAILED: $part"
        failures=1
    fi
done
exit $failures
