#!/bin/sh
# examples/resnet, on a tiny model. The expected numbers are from timm: see reference/resnet.py.
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"
if ! grep -q 'define HAVE_JANSSON 1' config.h; then
    echo "Skipped: examples/resnet needs Jansson."
    exit 77
fi
data=$top_srcdir/tests/reference/resnet

classifies() {
    examples/resnet "$data/model.safetensors" "$data/images.npy" "$scratch/logits.npy" | diff "$data/classes.txt" -
}

# The 2 x 5 logits are the last 40 bytes of the NPY file.
has_logits() {
    tail -c 40 "$scratch/logits.npy" | od -An -v -tf4 | same_numbers "$data/logits.txt"
}

check "the classes are those of timm" classifies
check "and so are the logits" has_logits
check "an array that is not of images is refused" \
    fails_with 'must hold uint8 images' examples/resnet "$data/model.safetensors" "$scratch/logits.npy"
check "another model is refused, with the name that it lacks" \
    fails_with 'fc\.bias' examples/resnet "$data/../gpt2/model/model.safetensors" "$data/images.npy"
finish
