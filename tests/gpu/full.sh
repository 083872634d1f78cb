#!/bin/sh
# `make check-gpu`: the suite on a real card, the largest sizes, training, and compute-sanitizer.
# PARTS may name some of these. Each part says how it went as soon as it ends.
# shellcheck source=tests/gpu/suite.sh
. "${top_srcdir:?}/tests/gpu/suite.sh"
# shellcheck source=tests/support/checks.sh
. "$top_srcdir/tests/support/checks.sh"
all_parts="suite huge examples memcheck racecheck"
has_card || exit 1
PATH=$PATH:$(dirname "${NVCC:?}")

# Running out of memory is one of the tests, and is no fault of a kernel's.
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
    *) echo "There is no such part. They are: $all_parts" && false ;;
    esac
}

for part in ${PARTS:-$all_parts}; do
    failed_before=$failed
    check "$part" run_part "$part"
    [ "$failed" -gt "$failed_before" ] || echo "passed: $part"
done
finish
