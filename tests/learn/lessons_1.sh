#!/bin/sh
# Verifies the lessons on scalars. The course has several scripts, so that they can run in parallel.
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"
# shellcheck source=tests/support/learn.sh
. "$top_srcdir/tests/support/learn.sh"

verify_range 1 14
