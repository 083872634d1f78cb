#!/bin/sh
# A third of the lessons, so that make -j proves them side by side.
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"
# shellcheck source=tests/support/learn.sh
. "$top_srcdir/tests/support/learn.sh"

verify_share 3
