#!/bin/sh
# The examples, run as ./quickstart runs them.
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"

# By hand: y = tanh(0.5), and d(1 - y)^2 / dw = -2 (1 - y) (1 - y^2) * 2 = -1.69207.
check "the neuron's trace ends with w's gradient" prints 'w.grad .* now -1.69207$' examples/neuron "$scratch/page.html"
check "the moons are told apart" prints '^step 100 .* 100 of 100 right' examples/moons "$scratch/plot.svg"
check "the page has the neuron" grep -q '"name":"xw"' "$scratch/page.html"
check "the plot has every point" test "$(grep -c '<circle' "$scratch/plot.svg")" -eq 102

export STEPGRAD_DATA="$scratch"
check "without data, fashion learns generated pictures" \
    prints 'generated pictures, after 5 epochs: 9[0-9]' examples/fashion
check "and says how to get the real ones" grep -q dataset-fashion-mnist "$scratch/output"

unset STEPGRAD_DATA
if [ -d /usr/share/datasets/fashion-mnist ] && grep -q 'define HAVE_ZLIB' config.h; then
    check "Fashion-MNIST reaches 85.5%" \
        prints 'Fashion-MNIST, after 5 epochs: (85\.[5-9]|8[6-9]|9[0-9])' examples/fashion
else
    echo "Fashion-MNIST is left out: it needs Debian's dataset-fashion-mnist, and zlib."
fi
finish
