"""Times two large ops and two pretrained models beside PyTorch, on one thread, with gradients off.

    python3 bench/inference.py BUILD_FOLDER

Each time is the difference between a long run and a short one, so loading does not count.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"  # for both programs; PyTorch reads it when it is imported

import numpy as np
import timm
import torch
import torch.nn.functional as F
import transformers
from huggingface_hub import snapshot_download

TURNS = int(os.environ.get("TURNS", "5"))


def compare(what: str, units: int, ours: Callable[[int], str], theirs: Callable[[int], list[int]]) -> None:
    """Both functions do the given number of units of work, and must give the same indices, such as classes."""
    if ours(1 + units).split() != list(map(str, theirs(1 + units))):
        sys.exit(f"{what}: the results differ")
    best = np.full((2, 2), np.inf)
    for _ in range(TURNS):
        for i, j in np.ndindex(2, 2):
            start = time.perf_counter()
            (ours, theirs)[i](1 + j * units)
            best[i, j] = min(best[i, j], time.perf_counter() - start)
    ms = 1000 * (best[:, 1] - best[:, 0]) / units
    print(f"{what}: stepgrad {ms[0]:.1f} ms, PyTorch {ms[1]:.1f} ms, {ms[1] / ms[0]:.2f} times as fast")


def run(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout


def download(name: str) -> str:
    return str(snapshot_download(name, allow_patterns=["config.json", "tokenizer.json", "model.safetensors"]))


def time_op(what: str, units: int, op: Callable[..., torch.Tensor], shapes: list[tuple[int, ...]], scratch: Path) -> None:
    inputs, paths = [torch.randn(shape) for shape in shapes], [scratch / f"input{i}.npy" for i in range(len(shapes))]
    for path, x in zip(paths, inputs):
        np.save(path, x.numpy())

    def theirs(count: int) -> list[int]:
        for _ in range(count):
            y = op(*inputs)
        return [int(y.argmax())]

    compare(what, units, lambda count: run(Path(sys.argv[1]) / "bench/inference", count, *paths), theirs)


def time_resnet(program: Path, scratch: Path) -> None:
    name = "timm/resnet18.a1_in1k"
    weights, model = f"{download(name)}/model.safetensors", timm.create_model(f"hf_hub:{name}", pretrained=True).eval()
    images = np.random.default_rng(0).integers(0, 256, (128, 14, 14, 3), dtype=np.uint8).repeat(16, 1).repeat(16, 2)
    mean, std = (torch.tensor(model.pretrained_cfg[key]) for key in ("mean", "std"))
    for batches in (1, 4):
        np.save(scratch / f"{batches}.npy", images[: 32 * batches])

    def ours(batches: int) -> str:
        lines = run(program, weights, scratch / f"{batches}.npy").splitlines()
        return " ".join(line.split()[3].rstrip(",") for line in lines)

    def theirs(batches: int) -> list[int]:
        x = ((torch.from_numpy(images[: 32 * batches]) / 255 - mean) / std).permute(0, 3, 1, 2)
        return [int(c) for batch in x.split(32) for c in model(batch).argmax(1)]

    compare("ResNet-18, a batch of 32", 3, ours, theirs)


def time_gpt2(program: Path) -> None:
    folder, prompt = download("distilbert/distilgpt2"), "The meaning of life is"
    model = transformers.GPT2LMHeadModel.from_pretrained(folder).eval()
    first = transformers.AutoTokenizer.from_pretrained(folder).encode(prompt)

    def ours(tokens: int) -> str:
        return run(program, "generate", folder, prompt, "--ids", "--tokens", tokens)

    def theirs(tokens: int) -> list[int]:
        """A bare loop with the cache of keys and values, without the extra work of model.generate."""
        made: list[int] = []
        past = None
        while len(made) < tokens:
            result = model(torch.tensor([made[-1:] or first]), past_key_values=past, logits_to_keep=1)
            past = result.past_key_values
            made.append(int(result.logits[0, -1].argmax()))
        return made

    compare("distilgpt2, one token", 64, ours, theirs)


if __name__ == "__main__":
    transformers.logging.disable_progress_bar()
    with tempfile.TemporaryDirectory() as folder, torch.inference_mode():
        causal = partial(F.scaled_dot_product_attention, is_causal=True)
        time_op("Linear, 1 x 768 by 50257 x 768", 100, F.linear, [(1, 768), (50257, 768)], Path(folder))
        time_op("Causal attention, 12 x 4096 x 64", 3, causal, [(1, 12, 4096, 64)] * 3, Path(folder))
        time_resnet(Path(sys.argv[1]) / "examples/resnet", Path(folder))
        time_gpt2(Path(sys.argv[1]) / "examples/gpt2/gpt2")
