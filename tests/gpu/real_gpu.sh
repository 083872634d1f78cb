#!/bin/sh
# The suite on a real card, if there is one. `make check-gpu` does more.
# shellcheck source=tests/gpu/suite.sh
. "${top_srcdir:?}/tests/gpu/suite.sh"
has_card || exit $skipped
run_on_cuda "$short_tests $long_tests"
