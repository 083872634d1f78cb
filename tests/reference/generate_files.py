"""Writes tests/data/files with NumPy, PyTorch and the safetensors package.

    python3 tests/reference/generate_files.py

The files named *-format-N.safetensors are not made here. They are stepgrad's own, and stay as they
were released.
"""

import csv
import gzip
import io
from pathlib import Path

import numpy
import torch
from numpy.lib import format as npy
from safetensors import safe_open
from safetensors.torch import load_file, save_file

folder = Path(__file__).parent.parent / "data" / "files"
grid = numpy.arange(24).reshape(2, 3, 4)


def extremes(code: str) -> numpy.ndarray:
    kind = numpy.dtype(code)
    if kind.kind == "f":
        return numpy.array([-1.5, 0.25, 65504], kind)
    limits = numpy.iinfo(kind)
    return numpy.array([limits.min, 1, min(limits.max, 2**53)], kind)


def write_numpy() -> None:
    numpy.save(folder / "float32.npy", grid.astype("<f4"))
    numpy.save(folder / "scalar.npy", numpy.uint8(7))
    numpy.save(folder / "fortran.npy", numpy.asfortranarray(grid.astype(">i2")))
    for major in 2, 3:
        with open(folder / f"version-{major}.npy", "wb") as file:
            npy.write_array(file, grid.astype("<f8"), version=(major, 0))
    codes = ["f2", "f4", "f8", "u1", "i1", "i2", "u2", "i4", "u4", "i8"]
    arrays = {order + code: extremes(order + code) for code in codes for order in "<>"}
    numpy.savez_compressed(
        folder / "types.npz",
        **arrays,
        bool=numpy.array([False, True, True]),
        uint64=numpy.zeros(1, "u8"),
        objects=numpy.array([None]),
        records=numpy.zeros(1, [("a]", "i4"), ("b", "f4", (2,))]),
        deep=numpy.zeros((1,) * 9),
    )
    numpy.savez(folder / "stored.npz", grid=grid.astype("f4"), empty=numpy.zeros((0, 5)))


def write_packed() -> None:
    zeros, plain = numpy.zeros(3 << 20, "u1"), io.BytesIO()
    numpy.savez_compressed(folder / "zeros.npz", zeros)
    numpy.save(plain, zeros)
    contents = {
        "zeros.npy.gz": plain.getvalue(),
        "zeros.csv.gz": b"0.0000000000000\n" * (3 << 16),
        "vast.idx.gz": b"\0\0\x08\x01\x80\0\0\0" + bytes(64),
    }
    for name, data in contents.items():
        (folder / name).write_bytes(gzip.compress(data, mtime=0))


def write_torch() -> None:
    names = ["float16", "bfloat16", "float32", "float64", "int8", "int16", "int32", "int64"]
    tensors = {name: torch.tensor([-128, 1, 96]).to(getattr(torch, name)) for name in names}
    tensors["fp8"] = torch.zeros(3, dtype=torch.float8_e4m3fn)
    tensors["scalar"] = torch.tensor(True)
    tensors["empty"] = torch.zeros(2, 0)
    save_file(tensors, folder / "types.safetensors", metadata={"author": "Zoë"})

    torch.manual_seed(0)
    net = torch.nn.Sequential(
        torch.nn.Linear(3, 4), torch.nn.BatchNorm1d(4), torch.nn.Tanh(), torch.nn.Linear(4, 2)
    )
    optimizer = torch.optim.SGD(net.parameters(), lr=0.1)
    for _ in range(5):
        net(torch.randn(8, 3)).square().mean().backward()
        optimizer.step()
    save_file(net.state_dict(), folder / "torch-net.safetensors")
    x = torch.randn(5, 3)
    numpy.save(folder / "torch-net-x.npy", x.numpy())
    numpy.save(folder / "torch-net-y.npy", net.eval()(x).detach().numpy())


def under(facts: dict[str, str], prefix: str) -> list[str]:
    count = sum(key.startswith(prefix) for key in facts)
    return [facts[f"{prefix}{i}"] for i in range(count)]


def encoded(facts: dict[str, str], row: dict[str, str]) -> list[float]:
    numbers: list[float] = []
    for i in range(sum(key.endswith(".name") for key in facts) - 1):
        cell, categories = row[facts[f"input.{i}.name"]], under(facts, f"input.{i}.category.")
        if categories:
            numbers += [cell == category for category in categories]
        else:
            mean, scale = float(facts[f"input.{i}.mean"]), float(facts[f"input.{i}.scale"])
            numbers.append((float(cell) - mean) / scale if cell else 0)
    return numbers


def write_predictions(name: str) -> None:
    """What PyTorch makes of a model from `stepgrad train`, going by docs/train.md."""
    path = folder / f"{name}-format-1.safetensors"
    facts, weights = safe_open(path, "pt").metadata(), load_file(path)
    layers = []
    for i in range(0, len(weights), 2):
        layers += [torch.nn.Linear(*weights[f"{i}.weight"].T.shape), torch.nn.ReLU()]
    net = torch.nn.Sequential(*layers[:-1])
    net.load_state_dict(weights)
    with open(folder / "shop.csv") as file:
        y = net(torch.tensor([encoded(facts, row) for row in csv.DictReader(file)]))
    classes = under(facts, "target.category.")
    if classes:
        rows = [[classes[p.argmax()], *p.tolist()] for p in y.softmax(1)]
    else:
        rows = (y * float(facts["target.scale"]) + float(facts["target.mean"])).tolist()
    with open(folder / f"{name}-expected.csv", "w") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    folder.mkdir(exist_ok=True)
    write_numpy()
    write_packed()
    write_torch()
    write_predictions("amounts")
    write_predictions("classes")
