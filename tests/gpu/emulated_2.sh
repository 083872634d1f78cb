#!/bin/sh
# The rest of the suite on the emulation, and that the emulation notices what it is there to notice.
# shellcheck source=tests/gpu/suite.sh
. "${top_srcdir:?}/tests/gpu/suite.sh"
# shellcheck source=tests/support/checks.sh
. "$top_srcdir/tests/support/checks.sh"
use_emulation

# slip NAME PATTERN
slip() {
    ! (tests/gpu/buggy_kernel "$1"; status=$? && echo "status $status" && exit $status) >"$scratch/output" 2>&1 &&
        cat "$scratch/output" && grep -Eq "$2" "$scratch/output"
}

check "a right kernel gives the right sums" tests/gpu/buggy_kernel none
check "a missing barrier gives wrong sums" slip no-barrier 'wrong sum'
check "a barrier that some threads miss is named" slip divergent '__syncthreads that some'
check "so is a shuffle that some miss" slip lonely-shuffle 'shuffle that some'
check "so is a pointer to the host's memory" slip host-pointer "pointer to the host's memory"
check "so is a block that is too large" slip large-block 'too large'
check "a read that does not wait gets rubbish" slip no-wait 'wrong sum'
check "the host cannot touch the card's memory" slip host-touches 'status 1[3-9][0-9]|AddressSanitizer'
for deed in allocates waits strays; do
    check "a capture is spoilt by a host that $deed" slip $deed 'spoilt the capture'
done
finish && run_on_cuda "$short_tests"
