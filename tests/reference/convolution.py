#!/usr/bin/env python3
"""Writes convolution.txt from PyTorch, in the format that generate.py describes.

    python3 tests/reference/convolution.py

The "text" line of a case has its options, as in "stride=2,1 groups=3".
"""
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from generate import INF, NAN, OPS, Shape, case, cases_of, numbers


def apply(name: str, inputs: Sequence[Tensor], options: dict[str, Any]) -> Tensor:
    x = inputs[0]
    if name == "upsample":
        linear = "linear" if x.dim() == 3 else "bilinear"
        mode = linear if options.get("linear") else "nearest"
        return F.interpolate(x, scale_factor=options["factor"], mode=mode)
    axes = (inputs[1] if name.startswith("conv") else x).dim() - 2
    renamed = {"kernel_size" if key == "size" else key: value for key, value in options.items()}
    return getattr(F, f"{name}{axes}d")(*inputs, **renamed)  # type: ignore[no-any-return]


def case_with(name: str, inputs: Sequence[Tensor], **options: int | Shape) -> str:
    OPS[name] = lambda *leaves: apply(name, leaves, options)
    words = [f"{key}={','.join(map(str, value)) if isinstance(value, tuple) else value}"
             for key, value in options.items()]
    return case(name, inputs) + (f"\ntext {' '.join(words)}" if words else "")


def random_case(name: str, *shapes: Shape, **options: int | Shape) -> str:
    return case_with(name, [numbers(shape, -1, 1) for shape in shapes], **options)


def convolutions() -> Iterator[str]:
    name = "conv"
    yield random_case(name, (2, 2, 6), (3, 2, 3), (3,))
    yield random_case(name, (2, 9), (3, 2, 2), (3,), stride=2, padding=3, dilation=3)
    yield random_case(name, (2, 3, 7), (3, 1, 3), padding=2, dilation=2, groups=3)
    yield random_case(name, (2, 4, 3, 4), (6, 2, 2, 3), (6,), stride=(2, 1), padding=(0, 1), groups=2)
    yield random_case(name, (1, 2, 5, 4), (4, 1, 3, 3), (4,), padding=2, dilation=2, groups=2)
    yield random_case(name, (2, 4, 7), (1, 2, 2, 2), (1,), stride=(1, 3), dilation=(3, 2))
    yield random_case(name, (1, 1, 2, 2), (1, 1, 3, 3), padding=5, dilation=5)
    yield random_case(name, (0, 2, 4), (2, 1, 3), (2,), groups=2)


def transposed_convolutions() -> Iterator[str]:
    name = "conv_transpose"
    yield random_case(name, (2, 2, 4), (2, 3, 3), (3,))
    yield random_case(name, (4, 3), (4, 3, 2), (6,), stride=3, output_padding=2, groups=2)
    yield random_case(name, (2, 2, 2, 3), (2, 1, 4, 4), (1,), stride=2, padding=1)
    yield random_case(name, (1, 4, 3, 2), (4, 1, 3, 2), stride=(2, 1), padding=(1, 0),
                      output_padding=(1, 0), dilation=(1, 2), groups=2)
    # With this output padding, the output has room for more windows than the input has positions.
    yield random_case(name, (1, 3, 4), (1, 2, 2, 2), (2,), padding=2, output_padding=1, dilation=3)
    yield random_case(name, (0, 2, 4), (2, 1, 3), (1,))


def pools() -> Iterator[str]:
    for name in ["max_pool", "avg_pool"]:
        yield random_case(name, (2, 2, 7), size=2)
        yield random_case(name, (1, 2, 8), size=5, stride=1, padding=2)
        yield random_case(name, (2, 1, 5, 6), size=3, stride=2, padding=1)
        yield random_case(name, (1, 1, 3, 9), size=2, padding=(0, 1))
        yield random_case(name, (1, 1, 4, 12), size=(2, 3), stride=2)
        yield random_case(name, (1, 2, 3, 1), size=(2, 4), stride=(1, 3), padding=(1, 2))
        yield random_case(name, (0, 2, 4), size=2)
    for row in [[-INF, -INF, -INF], [-1, NAN, -2], [-3, -3, -3]]:  # the padding never wins
        x = torch.tensor([[[row, row]]], dtype=torch.float64)
        yield case_with("max_pool", [x], size=2, stride=1, padding=1)


def upsamplings() -> Iterator[str]:
    for linear in [0, 1]:
        yield random_case("upsample", (2, 2, 3), factor=2, linear=linear)
        yield random_case("upsample", (1, 2, 1), factor=5, linear=linear)
        yield random_case("upsample", (2, 1, 2, 3), factor=2, linear=linear)
        yield random_case("upsample", (1, 1, 3, 2), factor=(3, 4), linear=linear)
        yield random_case("upsample", (1, 2, 2, 2), factor=(1, 2), linear=linear)
        yield random_case("upsample", (0, 2, 3), factor=2, linear=linear)


def main() -> None:
    origin = f"# From convolution.py, with PyTorch {torch.__version__}"
    cases = cases_of(convolutions, transposed_convolutions, pools, upsamplings)
    Path(__file__).with_suffix(".txt").write_text("\n".join([origin, *cases, ""]))


if __name__ == "__main__":
    main()
