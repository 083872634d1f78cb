#!/bin/sh
# The solution of every lesson passes its check. `make check-course` tests the lessons' other files.
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"
# shellcheck source=tests/support/learn.sh
. "$top_srcdir/tests/support/learn.sh"

names=$(lessons_in c && if has_cxx >&2; then lessons_in cu; fi)
use_quick_linker
check "no solution fails" prints ' 0 failed$' learn verify --solutions
for name in $names; do
    check "the solution of $name passes" said "^ok +$name "
done
finish
