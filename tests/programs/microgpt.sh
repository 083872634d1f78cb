#!/bin/sh
# examples/microgpt gives the 1,000 losses of the original.
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"
data=$top_srcdir/tests/data

# has_the_losses KIND TOLERANCE
has_the_losses() {
    examples/microgpt/microgpt "$1" "$data" >"$scratch/losses" &&
        tail -n +2 "$data/microgpt_loss.csv" | paste -d, - "$scratch/losses" | LC_ALL=C awk -F, -v most="$2" '
            $2 == $5 && $6 ~ /^[0-9]/ && ($3 - $6) ^ 2 < most ^ 2 { right++ }
            END { print right, "losses are right"; exit right != 1000 }'
}

check "with values" has_the_losses values 1e-12
check "with float64 tensors" has_the_losses float64 1e-12
check "with float32 tensors" has_the_losses float32 1e-4
check "a missing file is named" prints 'nowhere/microgpt_weights.txt: it cannot' \
    sh -c '! examples/microgpt/microgpt values nowhere 2>&1'
cp "$top_srcdir/tests/data/microgpt_weights.txt" "$scratch"
sed '3s/dion/di-on/' "$top_srcdir/tests/data/microgpt_loss.csv" >"$scratch/microgpt_loss.csv"
check "a name with another character is refused" fails_with 'line 3 must be like' examples/microgpt/microgpt values "$scratch"
finish
