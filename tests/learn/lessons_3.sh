#!/bin/sh
# Verifies the C lessons on the layers of larger networks.
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"
# shellcheck source=tests/support/learn.sh
. "$top_srcdir/tests/support/learn.sh"

verify_range 22 30
