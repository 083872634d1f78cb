# shellcheck shell=sh
# Helpers for test scripts: a scratch folder, `check` and `finish`, and commands to check.
# SKIP_TESTS may list the names of scripts to skip.
case " ${SKIP_TESTS:-} " in *" ${0##*/} "*) exit 77 ;; esac
passed=0 failed=0
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# check "what should hold" COMMAND...   The command's output is shown only if it fails.
check() {
    claim=$1
    shift
    if "$@" >"$scratch/check.log" 2>&1; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAILED: $claim"
        cat "$scratch/check.log"
    fi
}

# prints PATTERN COMMAND...
prints() {
    pattern=$1
    shift
    "$@" >"$scratch/output" && cat "$scratch/output" && grep -Eq -e "$pattern" "$scratch/output"
}

# fails_with PATTERN COMMAND...
fails_with() {
    pattern=$1
    shift
    ! "$@" >"$scratch/output" 2>&1 && grep -e "$pattern" "$scratch/output"
}

# same_numbers FILE   The numbers on the standard input must be within 2e-5 of those in the file.
same_numbers() {
    { xargs <"$1" && xargs; } | awk '
        NR == 1 { count = split($0, wanted); next }
        { print; same = NF == count }
        { for (i = 1; i <= NF; i++) if ($i !~ /[0-9]/ || ($i - wanted[i]) ^ 2 > 2e-5 ^ 2) same = 0 }
        END { exit !same }'
}

finish() {
    echo "$passed passed, $failed failed"
    [ "$failed" -eq 0 ]
}
