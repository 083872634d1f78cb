#!/usr/bin/env python3
"""Writes higher_order.txt from PyTorch, in the format of generate.py: the losses of five steps on
Burgers' equation, and the gradients of a gradient penalty. bench/burgers.py times the same step.
"""
import math
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from generate import heading, line


def scrambled(shape: tuple[int, ...], seed: int) -> Tensor:
    return (torch.arange(math.prod(shape), dtype=torch.float64) + 100 * seed).square().sin().reshape(shape)


def with_scrambled_params(model: nn.Module) -> nn.Module:
    for i, p in enumerate(model.parameters()):
        p.data = 0.3 * scrambled(p.shape, i)
    return model


def derivative(y: Tensor, x: Tensor) -> Tensor:
    return torch.autograd.grad(y.sum(), x, create_graph=True)[0]


def burgers_step(dtype: torch.dtype) -> Callable[[], Tensor]:
    """Returns a function that takes one step of Adam, and returns its loss."""
    model = with_scrambled_params(nn.Sequential(nn.Linear(2, 32), nn.Tanh(), nn.Linear(32, 32), nn.Tanh(),
                                                nn.Linear(32, 32), nn.Tanh(), nn.Linear(32, 1))).to(dtype)
    optimizer = torch.optim.Adam(model.parameters(), 1e-3, fused=True)
    x, t = (scrambled((1024, 1), seed).to(dtype).requires_grad_() for seed in (10, 30))

    def step() -> Tensor:
        u = model(torch.cat([x, t], 1))
        u_t, u_x = derivative(u, t), derivative(u, x)
        loss = (u_t + u * u_x - 0.03 * derivative(u_x, x)).square().mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        return loss.detach()

    return step


def penalty_gradients() -> Tensor:
    critic = with_scrambled_params(nn.Sequential(
        nn.Conv2d(2, 3, 4, stride=2, padding=1), nn.LeakyReLU(0.2), nn.Conv2d(3, 4, 3, stride=2, padding=1),
        nn.LeakyReLU(0.2), nn.Flatten(), nn.Linear(16, 1)))
    images = scrambled((3, 2, 8, 8), 10).requires_grad_()
    scores = critic(images)
    norms = derivative(scores, images).flatten(1).norm(dim=1)
    (scores.mean() + 10 * (norms - 1).square().mean()).backward()
    return torch.cat([p.grad.flatten() for p in critic.parameters()])


def main() -> None:
    step = burgers_step(torch.float64)
    lines = [f"# From higher_order.py, with PyTorch {torch.__version__}",
             heading("burgers", []), line("in", torch.tensor([10, 30])), line("out", torch.stack([step() for _ in range(5)])),
             heading("penalty", []), line("in", torch.tensor([10])), line("out", penalty_gradients())]
    Path(__file__).with_suffix(".txt").write_text("\n".join([*lines, ""]))


if __name__ == "__main__":
    main()
