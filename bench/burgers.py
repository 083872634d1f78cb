"""Times a step on Burgers' equation in stepgrad and in PyTorch, on one thread, after it has
compared their losses.

    python3 bench/burgers.py BURGERS_PROGRAM
"""
import os
import subprocess
import sys
import timeit
from pathlib import Path

sys.dont_write_bytecode = True
os.environ["OMP_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/reference"))
try:
    import torch
    from higher_order import burgers_step
except ImportError as error:
    print(f"Skipping Burgers' equation: {error}. Choose another Python with PYTHON=PATH.")
    sys.exit()


def run(*arguments: str) -> list[float]:
    return list(map(float, subprocess.check_output([sys.argv[1], *arguments]).split()))


step = burgers_step(torch.float64)
difference = max(abs(loss - step().item()) for loss in run("losses"))
if not difference < 1e-9:
    sys.exit(f"The losses differ from PyTorch's by {difference}.")

step = burgers_step(torch.float32)
ours, theirs = [], []
for _ in range(int(os.environ.get("TURNS", 5))):
    ours += run()
    theirs.append(1e6 * min(timeit.repeat(step, number=50, repeat=7)) / 50)
print(f"burgers: {min(ours):.0f} us. PyTorch {torch.__version__} takes {min(theirs):.0f} us, "
      f"which is {min(theirs) / min(ours):.2f} times as long. The float64 losses differ by {difference:.0e}.")
