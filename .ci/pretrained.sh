#!/bin/sh
# Compares the examples with PyTorch, on pretrained models:  pretrained.sh BUILD_FOLDER SOURCE_FOLDER
# PRETRAINED_PYTHON may name a Python that has the packages below. Otherwise they are installed.
set -eu
build=$1 root=$2
if [ -z "${PRETRAINED_PYTHON:-}" ]; then
    python3 -m venv "$build/venv"
    PRETRAINED_PYTHON=$build/venv/bin/python
    "$PRETRAINED_PYTHON" -m pip install --quiet huggingface_hub pillow timm torch transformers
fi
exec "$PRETRAINED_PYTHON" -B "$root/.ci/pretrained.py" "$build"
