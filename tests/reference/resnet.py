#!/usr/bin/env python3
"""The reference for examples/resnet, from timm in float64.

    python3 tests/reference/resnet.py

This writes the folder resnet/: a small ResNet with random weights, two images, and their logits.
.ci/pretrained.py uses `logits_of` for the real model.
"""
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from timm.models.resnet import BasicBlock, ResNet
from torch import nn


def logits_of(model: nn.Module, images: np.ndarray) -> np.ndarray:
    """The images are uint8 (count, height, width, 3)."""
    x = torch.tensor((images / 255 - IMAGENET_DEFAULT_MEAN) / IMAGENET_DEFAULT_STD).permute(0, 3, 1, 2)
    with torch.no_grad():
        return torch.cat([model.double().eval()(part) for part in x.split(4)]).numpy()


def small_resnet(width: int = 4) -> nn.Module:
    model = ResNet(BasicBlock, (1, 2, 1, 1), channels=(64, 5, 6, 7), num_classes=5)
    # timm's stem always has 64 channels, so it is replaced, with all that takes its output.
    model.conv1 = nn.Conv2d(3, width, 7, stride=2, padding=3, bias=False)
    model.bn1 = nn.BatchNorm2d(width)
    model.layer1 = nn.Sequential(BasicBlock(width, width))
    downsample = nn.Sequential(nn.Conv2d(width, 5, 1, stride=2, bias=False), nn.BatchNorm2d(5))
    model.layer2[0] = BasicBlock(width, 5, stride=2, downsample=downsample)
    for name, tensor in model.state_dict().items():  # a new batch norm would change almost nothing
        if tensor.dim() == 1:
            tensor.uniform_(*((0.5, 1.5) if name.endswith(("weight", "var")) else (-0.3, 0.3)))
    return model


def main() -> None:
    torch.manual_seed(0)
    folder, model = Path(__file__).with_suffix(""), small_resnet()
    folder.mkdir(exist_ok=True)
    save_file(model.state_dict(), folder / "model.safetensors")
    images = np.random.default_rng(0).integers(0, 256, (2, 35, 34, 3), dtype=np.uint8)
    images[1] //= 4
    np.save(folder / "images.npy", images)
    logits = logits_of(model, images)
    np.savetxt(folder / "logits.txt", logits, fmt="%.7f")
    best = torch.tensor(logits).softmax(1).max(1)
    lines = [f"image {i}: class {k}, probability {p:.3f}\n" for i, (p, k) in enumerate(zip(*best))]
    (folder / "classes.txt").write_text("".join(lines))


if __name__ == "__main__":
    main()
