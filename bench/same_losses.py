"""Checks that stepgrad and PyTorch do the same work, before either is timed.

    same_losses.py LOSSES_PROGRAM NETWORK...

The model from torch_peer.py gets stepgrad's batch and initial parameters. Both libraries take a
few training steps in float32, and every loss must agree.
"""

import subprocess
import sys
import tempfile

import numpy
import torch

sys.dont_write_bytecode = True
import torch_peer as peer

STEPS = 5
TOLERANCE = 1e-4  # relative: float32 sums run in another order, and each step adds error


def largest_difference(program: str, name: str) -> float:
    model = peer.network(name)[0]
    with tempfile.TemporaryDirectory() as folder:
        ours = subprocess.check_output([program, name, folder, str(STEPS)], text=True).split()

        def load(stem: object) -> torch.Tensor:
            return torch.from_numpy(numpy.load(f"{folder}/{stem}.npy"))

        x, labels = load("x"), load("labels")
        with torch.no_grad():
            for i, parameter in enumerate(model.parameters()):
                parameter.copy_(load(i))
    optimizer = peer.optimizer(name, model)
    differences = []
    for step in range(STEPS):
        differences.append(abs(float(ours[step]) / peer.loss_of(model, x, labels).item() - 1))
        peer.step(model, optimizer, x, labels)
    return float(numpy.max(differences))  # unlike Python's max, this keeps a NaN


def main() -> int:
    program, *names = sys.argv[1:]
    for name in names:
        difference = largest_difference(program, name)
        print(f"{name}: over {STEPS} steps, the relative difference from PyTorch's loss is at most {difference:.0e}")
        if not difference <= TOLERANCE:
            print(f"That is more than {TOLERANCE:.0e}, so the two do not do the same work.")
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
