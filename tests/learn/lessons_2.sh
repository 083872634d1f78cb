#!/bin/sh
# Verifies the lessons on tensors.
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"
# shellcheck source=tests/support/learn.sh
. "$top_srcdir/tests/support/learn.sh"

verify_range 15 21
