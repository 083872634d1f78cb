#!/bin/sh
# The examples burgers and curve_fit.
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"

# NIST certifies a = 238.94212918 +- 2.707 and b = 5.5015643181e-4 +- 7.267e-6.
check "the fit has NIST's a" prints '^a = 238\.94213 \+- 2\.7$' examples/curve_fit
check "and NIST's b" grep -Fx 'b = 0.00055015643 +- 7.3e-06' "$scratch/output"

check "the network comes within 0.1 of the solution of Burgers' equation" prints 'solution is 0\.0' \
    examples/burgers --epochs 3 --plot "$scratch/loss.svg" --out "$scratch/burgers.svg"
check "the plot has the reference" grep -q '>reference<' "$scratch/burgers.svg"
finish
