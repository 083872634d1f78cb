#!/usr/bin/env python3
"""Writes attention.txt, from PyTorch in float64.

    python3 tests/reference/attention.py

Some cases need many tiles, and are too large to store. So the inputs come from a formula, and each
result is stored as one weighted sum. A line holds: causal, the scale, the shapes of q, k, v and the
mask (each as its rank and its sizes; rank 0 means no mask), and the sums of y, dq, dk, dv and dmask.
"""
import math
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor

Shape = tuple[int, ...]
CASES: list[tuple[bool, float, Shape, Shape, Shape, Shape]] = [
    (False, 0.7, (5, 4), (6, 4), (6, 3), ()),
    (False, 0, (2, 3, 5, 4), (2, 3, 6, 4), (2, 3, 6, 3), (5, 6)),
    (True, -2, (2, 3, 5, 4), (2, 1, 6, 4), (6, 3), (2, 1, 1, 6)),
    (False, 0, (5, 4), (3, 6, 4), (2, 1, 6, 3), (6,)),
    (True, 0, (2, 6, 4), (2, 3, 4), (2, 3, 2), (2, 6, 1)),
    # Several tiles: of the batch, of the queries, and of both.
    (True, 0, (3, 5, 200, 2), (3, 1, 200, 2), (5, 200, 3), (3, 1, 1, 200)),
    (True, 0, (1101, 3), (1101, 3), (1101, 2), ()),
    (False, 0.5, (2, 801, 2), (700, 2), (2, 700, 2), (801, 700)),
    (True, 0, (2, 1500, 2), (2, 600, 2), (2, 600, 2), (600,)),
    (True, 0, (600, 2), (1500, 2), (1500, 2), (600, 1500)),
    (False, 0, (3, 1), (600000, 1), (600000, 1), ()),
]


def wave(shape: Shape, step: float) -> Tensor:
    return torch.sin(step * torch.arange(math.prod(shape), dtype=torch.float64)).reshape(shape)


def line(causal: bool, scale: float, *shapes: Shape) -> str:
    q, k, v, mask = inputs = [wave(shape, 0.7 + i).requires_grad_() for i, shape in enumerate(shapes)]
    length, keys = q.shape[-2], k.shape[-2]
    added = torch.zeros(length, keys, dtype=torch.float64)
    if causal:
        added = added.masked_fill(torch.ones(length, keys).triu(1) == 1, -math.inf)
    batch = torch.broadcast_shapes(q.shape[:-2], k.shape[:-2], v.shape[:-2])
    q, k, v = (x.expand(*batch, -1, -1) for x in (q, k, v))
    y = F.scaled_dot_product_attention(q, k, v, added + mask, scale=scale or None)
    y.backward(wave(y.shape, 0.3))
    sums = [(x * wave(x.shape, 0.11).cos()).sum().item() for x in [y, *(x.grad for x in inputs)]]
    return " ".join(map(str, [int(causal), scale, *(n for s in shapes for n in (len(s), *s)), *sums]))


Path(__file__).with_suffix(".txt").write_text("".join(line(*case) + "\n" for case in CASES))
