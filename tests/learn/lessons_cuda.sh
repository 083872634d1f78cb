#!/bin/sh
# Verifies the CUDA lessons in one run, so that the emulator is compiled only once.
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"
# shellcheck source=tests/support/learn.sh
. "$top_srcdir/tests/support/learn.sh"

has_cxx || exit 77
verify_lessons "$(lessons_in cu)"
finish
