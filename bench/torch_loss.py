#!/usr/bin/env python3
"""PyTorch's cross-entropy, forward and backward, timed as streams.c times stepgrad's.

    torch_loss.py DEVICE ROWS CLASSES
"""
import sys
import time

import torch


def main(device: str, rows: int, classes: int) -> None:
    logits = torch.randn(rows, classes, device=device, requires_grad=True)
    labels = torch.randint(classes, (rows,), device=device)

    def wait() -> None:
        if device != "cpu":
            torch.cuda.synchronize()

    def ten_passes() -> float:
        wait()
        start = time.perf_counter()
        for _ in range(10):
            logits.grad = None
            torch.nn.functional.cross_entropy(logits, labels).backward()
        wait()
        return time.perf_counter() - start

    print(f"pytorch-loss {1e5 * min(ten_passes() for _ in range(7)):.2f}")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
