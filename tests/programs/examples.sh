#!/bin/sh
# The examples, run as ./quickstart runs them.
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"

# example NAME ARGUMENT...   It must plot its loss.
example() {
    program=$1
    shift
    rm -f "$scratch/loss.svg" && "examples/$program" --plot "$scratch/loss.svg" "$@" && grep -q '<svg' "$scratch/loss.svg"
}

# refuses PATTERN NAME ARGUMENT...
refuses() {
    pattern=$1
    shift
    ! example "$@" >"$scratch/output" 2>&1 && grep "$pattern" "$scratch/output"
}

# By hand: y = tanh(0.5), and d(1 - y)^2 / dw = -2 (1 - y) (1 - y^2) * 2 = -1.69207.
check "the neuron's trace ends with w's gradient" prints 'w.grad .* now -1.69207$' examples/neuron "$scratch/page.html"
check "the moons are told apart" prints 'gets 100 of 100 right' example moons "$scratch/plot.svg"
check "the page has the neuron" grep -q '"name":"xw"' "$scratch/page.html"
check "the plot has every point" test "$(grep -c '<circle' "$scratch/plot.svg")" -eq 102
check "xor is learnt" test "$(example xor | awk '/ xor / { printf "%.0f", $5 }')" = 0110

for name in xor moons fashion cnn rnn gpt; do
    check "$name has --help" prints "^Usage: $name" "examples/$name" --help
done
check "neuron takes no option for a page's name" test "$(examples/neuron --help 2>&1)" = 'Usage: neuron [PAGE.html]'
check "a bad option is named" refuses 'needs a whole number' xor --epochs 0
check "so is an unknown one" refuses 'fast is not expected' xor --fast
check "an option is never abbreviated" refuses 'epoch is not expected' xor --epoch 3
check "a missing value is named" refuses 'seed needs a value' xor --seed

# Three words, in a file as Windows saves it. A model that has learnt them generates nothing else.
{ printf '\357\273\277' && for _ in $(seq 320); do printf 'caf\303\251\r\ntea\r\n cocoa \r\n\r\n'; done; } >"$scratch/words"
for name in rnn gpt; do
    check "$name learns a list" test "$(example "$name" --epochs 3 "$scratch/words" | grep -c 'in the list')" -ge 18
done
check "it counts characters, not bytes" prints '960 words, and 7 different' example rnn --epochs 1 "$scratch/words"
printf 'caf\351\ntea\n' >"$scratch/latin"
check "a list in another encoding is refused" refuses 'not UTF-8' gpt "$scratch/latin"
check "a missing list is named" refuses 'nowhere: No such file' rnn "$scratch/nowhere"

export STEPGRAD_DATA="$scratch"
check "without data, fashion learns generated images" \
    prints 'generated images, after 5 epochs: 9[0-9]' example fashion
check "and says how to get the real ones" grep -q dataset-fashion-mnist "$scratch/output"
check "the cnn gets several times what guessing would" prints 'generated images: [3-9][0-9]' example cnn --epochs 1

unset STEPGRAD_DATA
if [ -d /usr/share/datasets/fashion-mnist ] && grep -q 'define HAVE_ZLIB' config.h; then
    check "Fashion-MNIST reaches 85.5%" \
        prints 'Fashion-MNIST, after 5 epochs: (85\.[5-9]|8[6-9]|9[0-9])' example fashion
else
    echo "Fashion-MNIST is left out: it needs Debian's dataset-fashion-mnist, and zlib."
fi
finish
