#!/usr/bin/env python3
"""Writes networks.txt: PyTorch's losses in 20 float64 steps of Adam, on a CNN and on a GPT.

tests/support/networks.c draws the same weights and batches. The format is that of generate.py.
"""
import math
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from generate import heading, line


class Sequence:
    """The minimal standard generator of Park and Miller."""

    def __init__(self) -> None:
        self.state = 1

    def draw(self, shape: tuple[int, ...], low: float, high: float) -> Tensor:
        numbers = []
        for _ in range(math.prod(shape)):
            self.state = self.state * 48271 % 2147483647
            numbers.append(low + (high - low) * (self.state / 2147483647))
        return torch.tensor(numbers, dtype=torch.float64).reshape(shape)


class Layer(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.norms = nn.ModuleList([nn.LayerNorm(width), nn.LayerNorm(width)])
        self.attention = nn.MultiheadAttention(width, heads, batch_first=True)
        self.mlp = nn.Sequential(nn.Linear(width, 4 * width), nn.GELU("tanh"), nn.Linear(4 * width, width))

    def forward(self, x: Tensor) -> Tensor:
        z = self.norms[0](x)
        future = torch.ones(x.shape[1], x.shape[1], dtype=torch.bool).triu(1)
        x = x + self.attention(z, z, z, attn_mask=future)[0]
        return x + self.mlp(self.norms[1](x))


class Positions(nn.Embedding):
    def forward(self, x: Tensor) -> Tensor:
        return x + self.weight


def model_for(is_gpt: int, size: int, width: int, classes: int, heads: int, depth: int) -> nn.Module:
    if is_gpt:
        return nn.Sequential(nn.Embedding(classes, width), Positions(size, width),
                             *(Layer(width, heads) for _ in range(depth)), nn.LayerNorm(width),
                             nn.Linear(width, classes, bias=False))
    stages = [[nn.Conv2d(a, b, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)]
              for a, b in [(1, width), (width, 2 * width)]]
    return nn.Sequential(*stages[0], *stages[1], nn.Flatten(), nn.Linear(2 * width * (size // 4) ** 2, classes))


def losses_of(model: nn.Module, is_gpt: int, batch: int, size: int, classes: int) -> Tensor:
    sequence, bound = Sequence(), 0.0
    for module in model.double().modules():
        for name, p in module.named_parameters(recurse=False):
            if p.dim() > 1:
                bound = 1 if isinstance(module, nn.Embedding) else 1 / math.sqrt(p[0].numel())
            is_norm = isinstance(module, nn.LayerNorm)
            middle, reach = (float(name == "weight"), 0.1) if is_norm else (0, bound)
            p.data = sequence.draw(p.shape, middle - reach, middle + reach)
    optimizer, losses = torch.optim.Adam(model.parameters(), 1e-3), []
    for _ in range(20):
        x = sequence.draw((batch, size), 0, classes).long() if is_gpt else sequence.draw((batch, 1, size, size), 0, 1)
        labels = sequence.draw((batch, size) if is_gpt else (batch,), 0, classes).long()
        loss = F.cross_entropy(model(x).flatten(0, -2), labels.flatten())
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.detach())
    return torch.stack(losses)


def main() -> None:
    lines = [f"# From networks.py, with PyTorch {torch.__version__}"]
    for sizes in [(0, 4, 10, 3, 5, 0, 0), (1, 3, 5, 8, 7, 2, 2), (0, 64, 28, 16, 10, 0, 0), (1, 32, 16, 64, 27, 4, 4)]:
        is_gpt, batch, size, width, classes, heads, depth = sizes
        losses = losses_of(model_for(is_gpt, size, width, classes, heads, depth), is_gpt, batch, size, classes)
        lines += [heading("network", []), line("in", torch.tensor(sizes)), line("out", losses)]
    Path(__file__).with_name("networks.txt").write_text("\n".join([*lines, ""]))


if __name__ == "__main__":
    main()
