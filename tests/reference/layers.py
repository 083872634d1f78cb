#!/usr/bin/env python3
"""Writes layers.safetensors: PyTorch's results for layers, norms and two examples, in float64.

Each entry is named CASE/WHAT. CASE/names is the text of the layer's names, separated by spaces.
tests/support/pytorch.h reads the file.
"""
from collections.abc import Callable
from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors.torch import save_file
from torch import Tensor, nn

entries: dict[str, Tensor] = {}

# tests/nn/test_layer_reference.c has the same cases. Each layer has the shape of its input.
LAYERS: dict[str, tuple[Callable[[], nn.Module], tuple[int, ...]]] = {
    "linear": (lambda: nn.Linear(5, 2, bias=False), (2, 5)),
    "embedding": (lambda: nn.Embedding(4, 3), (2, 3)),
    "conv1d": (lambda: nn.Conv1d(4, 2, 3, stride=2, padding=2, dilation=2, groups=2), (2, 4, 7)),
    "conv2d": (lambda: nn.Conv2d(2, 3, (2, 3), stride=(2, 1), padding=(0, 1), bias=False), (1, 2, 4, 3)),
    "transpose1d": (lambda: nn.ConvTranspose1d(2, 6, 3, 2, 1, 1, groups=2, dilation=2), (2, 2, 3)),
    "transpose2d": (lambda: nn.ConvTranspose2d(4, 2, (3, 2), (2, 3), (1, 0), (0, 2)), (1, 4, 2, 2)),
    "layer_norm": (lambda: nn.LayerNorm(4, eps=0.1, bias=False), (3, 4)),
    "batch_norm": (lambda: nn.BatchNorm1d(3, eps=0.1), (2, 3, 2)),
    "rms_norm": (lambda: nn.RMSNorm(4), (2, 2, 4)),
    "group_norm": (lambda: nn.GroupNorm(2, 6, eps=0.01), (2, 6, 2, 2)),
    "lstm": (lambda: nn.LSTM(5, 2, batch_first=True), (3, 4, 5)),
    "lstm_no_bias": (lambda: nn.LSTM(2, 3, bias=False, batch_first=True), (1, 3, 2)),
    "gru": (lambda: nn.GRU(5, 2, batch_first=True), (3, 4, 5)),
    "gru_no_bias": (lambda: nn.GRU(2, 3, bias=False, batch_first=True), (2, 1, 2)),
}

# Each norm has the shapes of x, the weight and the bias.
NORMS: dict[str, tuple[Callable[..., Tensor], list[tuple[int, ...]]]] = {
    "rms": (lambda x, w: F.rms_norm(x, (4,), w, 0.1), [(3, 4), (4,)]),
    "rms_two_axes": (lambda x, w: F.rms_norm(x, (3, 2), w, 0.1), [(2, 3, 2), (3, 2)]),
    "rms_no_weight": (lambda x: F.rms_norm(x, (3,), None, 0.1), [(2, 2, 3)]),
    "group": (lambda x, w, b: F.group_norm(x, 2, w, b, 0.1), [(2, 4, 3), (4,), (4,)]),
    "group_of_rows": (lambda x, w: F.group_norm(x, 1, w, None, 0.1), [(2, 3), (3,)]),
    "group_no_weight": (lambda x: F.group_norm(x, 3, None, None, 0.1), [(2, 3, 2, 2)]),
}


def keep(case: str, arrays: dict[str, Tensor]) -> None:
    for name, array in arrays.items():
        entries[f"{case}/{name}"] = array.detach().clone().contiguous()


def keep_weights(case: str, model: nn.Module) -> None:
    names = " ".join(model.state_dict()).encode()
    keep(case, {"names": torch.tensor(list(names), dtype=torch.uint8), **model.state_dict()})


def keep_results(case: str, outputs: dict[str, Tensor], leaves: dict[str, Tensor]) -> None:
    """The gradients are those of the sum of the sines of all the outputs."""
    torch.stack([y.sin().sum() for y in outputs.values()]).sum().backward()
    keep(case, outputs)
    keep(case, {f"{name}.grad": leaf.grad for name, leaf in leaves.items() if leaf.grad is not None})


def initial_sizes(make: Callable[[], nn.Module]) -> Tensor:
    """The root mean square of each parameter's initial values, over many layers."""
    squares = [[p.square().mean().item() for p in make().parameters()] for _ in range(1000)]
    return torch.tensor(squares).mean(0).sqrt()


def layer_case(case: str, make: Callable[[], nn.Module], shape: tuple[int, ...]) -> None:
    layer = make()
    for p in layer.parameters():
        p.data += torch.randn_like(p) / 4
    keep_weights(case, nn.ModuleDict({"layer": layer}))
    x = torch.randint(4, shape) if case == "embedding" else torch.randn(shape, requires_grad=True)
    inputs = {"x": x}
    if isinstance(layer, nn.RNNBase):
        names = "hc" if isinstance(layer, nn.LSTM) else "h"
        inputs |= {name: torch.randn(shape[0], layer.hidden_size, requires_grad=True) for name in names}
        first = tuple(inputs[name][None] for name in names)
        y, last = layer(x, first if names == "hc" else first[0])
        outputs = {"y": y, **{f"last_{n}": s[0] for n, s in zip(names, last if names == "hc" else [last])}}
    else:
        outputs = {"y": layer(x)}
    keep(case, {**inputs, "initial_sizes": initial_sizes(make)})
    keep(case, {f"{name}.after": buffer for name, buffer in layer.named_buffers()})
    keep_results(case, outputs, inputs | dict(layer.named_parameters("layer")))


def norm_case(case: str, norm: Callable[..., Tensor], shapes: list[tuple[int, ...]]) -> None:
    inputs = {name: torch.randn(shape, requires_grad=True) for name, shape in zip(["x", "weight", "bias"], shapes)}
    keep(case, inputs)
    keep_results(case, {"y": norm(*inputs.values())}, inputs)


def keep_training(case: str, model: nn.Module, loss_at: Callable[[int], Tensor]) -> None:
    keep_weights(case, model)
    optimizer, losses = torch.optim.Adam(model.parameters(), 0.01), []
    for step in range(20):
        losses.append(loss_at(step))
        optimizer.zero_grad()
        losses[-1].backward()
        optimizer.step()
    keep(case, {"losses": torch.stack(losses)})


def forecaster_case(case: str, recurrent: nn.RNNBase) -> None:
    """The model of examples/lstm.c, with truncated backpropagation through windows of 5 steps."""
    model = nn.ModuleDict({"recurrent": recurrent, "output": nn.Linear(recurrent.hidden_size, 1)})
    series = (torch.arange(202) * 0.4).sin().reshape(2, 101, 1) + torch.randn(2, 101, 1) / 10
    state: Tensor | tuple[Tensor, ...] | None = None

    def loss_at(step: int) -> Tensor:
        nonlocal state
        t = 5 * step
        y, last = recurrent(series[:, t:t + 5], state)
        state = tuple(s.detach() for s in last) if isinstance(last, tuple) else last.detach()
        return F.mse_loss(model["output"](y), series[:, t + 1:t + 6])

    keep(case, {"series": series})
    keep_training(case, model, loss_at)


def vae_case() -> None:
    """The model of examples/vae.c, with 2 channels and 2 latent numbers."""
    net = nn.ModuleDict({
        "down1": nn.Conv2d(1, 2, 4, 2, 1), "down2": nn.Conv2d(2, 4, 4, 2, 1),
        "mean": nn.Linear(196, 2), "log_variance": nn.Linear(196, 2), "expand": nn.Linear(2, 196),
        "up1": nn.ConvTranspose2d(4, 2, 4, 2, 1), "up2": nn.ConvTranspose2d(2, 1, 4, 2, 1)})
    images, noise = (255 * torch.rand(3, 28, 28) ** 3).to(torch.uint8), torch.randn(20, 3, 2)

    def loss_at(step: int) -> Tensor:
        pixels = images[:, None] / 255
        x = net["down2"](net["down1"](pixels).relu()).relu().flatten(1)
        posterior = torch.distributions.Normal(net["mean"](x), net["log_variance"](x).exp().sqrt())
        z = posterior.loc + posterior.scale * noise[step]
        logits = net["up2"](net["up1"](net["expand"](z).relu().reshape(3, 4, 7, 7)).relu())
        kl = torch.distributions.kl_divergence(posterior, torch.distributions.Normal(0.0, 1.0))
        return (F.binary_cross_entropy_with_logits(logits, pixels, reduction="sum") + kl.sum()) / 3

    keep("vae", {"images": images, "noise": noise})
    keep_training("vae", net, loss_at)


def main() -> None:
    torch.set_default_dtype(torch.float64)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    for case, (make, shape) in LAYERS.items():
        layer_case(case, make, shape)
    for case, (norm, shapes) in NORMS.items():
        norm_case(case, norm, shapes)
    forecaster_case("lstm_forecaster", nn.LSTM(1, 4, batch_first=True))
    forecaster_case("gru_forecaster", nn.GRU(1, 4, batch_first=True))
    vae_case()
    save_file(entries, Path(__file__).with_name("layers.safetensors"), {"PyTorch": torch.__version__})


if __name__ == "__main__":
    main()
