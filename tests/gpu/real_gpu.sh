#!/bin/sh
# Runs the test suite on a real GPU, if there is one. `make check-gpu` tests more.
# shellcheck source=tests/gpu/suite.sh
. "${top_srcdir:?}/tests/gpu/suite.sh"
has_gpu || exit $skipped
run_on_cuda "$short_tests $long_tests"
