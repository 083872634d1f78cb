# shellcheck shell=sh
# Helpers for test scripts: a scratch folder, and the functions `check`, `prints` and `finish`.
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

finish() {
    echo "$passed passed, $failed failed"
    [ "$failed" -eq 0 ]
}
