#!/bin/sh
# The examples lstm and vae, each for a short time.
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"

for name in lstm vae; do
    check "$name has --help" prints '^  --out FILE' "examples/$name" --help
done
check "an example with no such file refuses --out" \
    test "$(examples/xor --out x 2>&1)" = 'xor: --out is not expected. Try --help.'

# The variance of the series is about 0.8.
check "the lstm brings its loss below 0.03" prints 'epoch 10  loss 0\.0[0-2]' \
    examples/lstm --epochs 10 --plot "$scratch/loss.svg" --out "$scratch/forecast.svg"
check "its forecast is better than a constant" \
    test "$(awk '/^Mean error/ { print ($7 < $13 + 0) }' "$scratch/output")" = 1
check "the plot has the forecast" grep -q '>forecast<' "$scratch/forecast.svg"

if ! grep -q 'define HAVE_LIBPNG' config.h; then
    echo "The vae is left out: it needs libpng."
    finish
    exit
fi

# 640 images in IDX format, whose upper half is black and whose lower half is white. A decoder
# that knows nothing has the loss 784 ln 2 = 543.
{ head -c 392 /dev/zero && head -c 392 /dev/zero | tr '\0' '\377'; } >"$scratch/image"
set --
for _ in $(seq 640); do set -- "$@" "$scratch/image"; done
for part in train t10k; do
    { printf '\0\0\10\3\0\0\2\200\0\0\0\34\0\0\0\34' && cat "$@"; } >"$scratch/$part-images-idx3-ubyte"
    { printf '\0\0\10\1\0\0\2\200' && head -c 640 /dev/zero; } >"$scratch/$part-labels-idx1-ubyte"
done
check "the vae brings its loss below 100" prints 'epoch 4  loss [0-9]{1,2}\.' env STEPGRAD_DATA="$scratch" \
    examples/vae --epochs 4 --plot "$scratch/loss.svg" --out "$scratch/samples.png"
check "it saves its samples as PNG" test "$(head -c 4 "$scratch/samples.png" | tail -c 3)" = PNG
finish
