#!/usr/bin/env python3
"""Writes the expected values in this folder, from PyTorch and NumPy.

    python3 tests/reference/generate.py

A case is a line "case NAME ARGUMENT...", and then a line for each array:
"ROLE DTYPE RANK SIZE... ELEMENT...". The roles are "in", "out", "up" (the upstream gradient)
and "grad" (one for each float input, in order). "second" is described at second_derivatives.
A "text" line has "|" for each newline.
"""
import itertools
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

Shape = tuple[int, ...]
Op = Callable[..., Tensor]
ALL = -1000000  # SG_ALL
INF, NAN = math.inf, math.nan
RANDOM = np.random.default_rng(1)

UNARY: dict[str, Op] = {
    "neg": torch.neg, "abs": torch.abs, "square": torch.square, "sqrt": torch.sqrt,
    "exp": torch.exp, "log": torch.log, "sin": torch.sin, "cos": torch.cos, "tanh": torch.tanh,
    "sigmoid": torch.sigmoid, "relu": torch.relu,
    # By default PyTorch gives x itself above 20, which is not the nearest float64.
    "softplus": lambda x: F.softplus(x, threshold=40),
    "gelu": lambda x: F.gelu(x, approximate="tanh"),
    "log1p": torch.log1p, "expm1": torch.expm1, "silu": F.silu, "erf": torch.erf, "gelu_exact": F.gelu,
}


def step(a: Tensor, b: Tensor) -> Tensor:
    """1 where a < b. PyTorch has no gradient here, so a slope of 0 is attached."""
    return (a < b).to(a.dtype) + torch.where(torch.tensor(False), a + b, 0)


BINARY: dict[str, Op] = {
    "add": torch.add, "sub": torch.sub, "mul": torch.mul, "div": torch.div, "pow": torch.pow,
    "maximum": torch.maximum, "minimum": torch.minimum, "less": step, "threshold": step,
    # These four give b a gradient too. activations() has PyTorch's own, where b is a plain number.
    "clamp_min": lambda a, b: torch.where(a > b, a, torch.where(a <= b, b, NAN)),
    "clamp_max": lambda a, b: torch.where(a < b, a, torch.where(a >= b, b, NAN)),
    "leaky_relu": lambda a, b: torch.where(a > 0, 1, b) * a,
    "elu": lambda a, b: torch.where(a > 0, 1, b) * F.elu(a),
}


def lowest(name: str) -> float:
    """Where the inputs of a rule begin."""
    return 0.125 if name in ("sqrt", "log", "pow") else -0.875 if name == "log1p" else -3


def cross_entropy_with(x: Tensor, t: Tensor, smoothing: float, per_row: int, *weights: float) -> Tensor:
    loss = F.cross_entropy(x.reshape(-1, x.shape[-1]), t.reshape(-1, x.shape[-1]) if t.is_floating_point()
                           else t.flatten().long(), torch.tensor(weights, dtype=x.dtype) if weights else None,
                           reduction="none" if per_row else "mean", label_smoothing=smoothing)
    return loss.reshape(x.shape[:-1]) if per_row else loss


def along(op: Op) -> Op:
    return lambda x, axis: op(x) if axis == ALL else op(x, axis)


OPS: dict[str, Op] = {
    **UNARY, **BINARY,
    "clamp": torch.clamp, "leaky_relu_number": F.leaky_relu, "elu_number": F.elu,
    "dot": torch.dot, "matmul": torch.matmul, "linear": F.linear,
    "sum": along(torch.sum), "mean": along(torch.mean), "max": along(torch.amax),
    "argmax": along(torch.argmax), "softmax": torch.softmax, "log_softmax": torch.log_softmax,
    "min": along(torch.amin), "cumsum": torch.cumsum,
    "logsumexp": lambda x, axis: x.flatten().logsumexp(0) if axis == ALL else x.logsumexp(axis),
    "variance": lambda x, axis, correction: x.var(None if axis == ALL else axis, correction=correction),
    "reshape": lambda x, *shape: x.reshape(shape),
    "unsqueeze": torch.unsqueeze, "transpose": torch.transpose,
    "slice": lambda x, axis, start, stop: x.movedim(axis, 0)[start:stop].movedim(0, axis),
    "concat": lambda *rest: torch.cat(rest[:-1], rest[-1]),
    "stack": lambda *rest: torch.stack(rest[:-1], rest[-1]),
    "squeeze": torch.squeeze, "flip": lambda x, axis: x.flip(axis),
    "expand": lambda x, *shape: x.expand(shape), "permute": lambda x, *order: x.permute(order),
    "pad": lambda x, axis, before, after, number: F.pad(
        x.movedim(axis, -1), (before, after), value=number).movedim(-1, axis),
    "gather": lambda x, ids, axis: torch.gather(x, axis, ids.long()),
    "where": lambda mask, a, b: torch.where(mask != 0, a, b),
    "cross_entropy": lambda x, t: F.cross_entropy(
        x.flatten(0, -2) if x.dim() > 1 else x,
        (t.flatten(0, -2) if t.dim() > 1 else t) if t.is_floating_point()
        else (t.flatten() if x.dim() > 1 else t).long()),
    "conv2d": lambda x, w, *rest: F.conv2d(x, w, rest[0] if len(rest) == 3 else None, *rest[-2:]),
    "max_pool2d": F.max_pool2d, "avg_pool2d": F.avg_pool2d,
    "embedding": lambda table, ids: F.embedding(ids.long(), table),
    "layer_norm": lambda x, w, b=None: F.layer_norm(x, w.shape, w, b),
    "batch_norm": lambda x, w, b, training: F.batch_norm(
        x, torch.full_like(w, 0.5).detach(), torch.full_like(w, 2).detach(), w, b, bool(training)),
    "attention": lambda q, k, v, causal: F.scaled_dot_product_attention(q, k, v, is_causal=bool(causal)),
    "mse": F.mse_loss, "binary_cross_entropy": F.binary_cross_entropy_with_logits,
    "l1": F.l1_loss, "huber": lambda x, y, delta: F.huber_loss(x, y, delta=delta),
    "cross_entropy_with": cross_entropy_with,
}


def reseed(name: str) -> None:
    """Each rule, and each group of ops, has its own inputs: a new one changes none of the others'."""
    RANDOM.bit_generator.state = np.random.default_rng(list(name.encode())).bit_generator.state


def numbers(shape: Shape, low: float = -3, high: float = 3) -> Tensor:
    """Sixteenths, which are short to write and exact in float32."""
    return torch.tensor(RANDOM.integers(int(16 * low), int(16 * high), shape) / 16)


def indices(shape: Shape, limit: int, dtype: torch.dtype = torch.int64) -> Tensor:
    return torch.tensor(RANDOM.integers(0, limit, shape)).to(dtype)


def line(role: str, x: Tensor) -> str:
    elements = (repr(e).removesuffix(".0") for e in x.flatten().tolist())
    dtype = str(x.dtype).removeprefix("torch.")
    return " ".join([role, dtype, str(x.dim()), *map(str, x.shape), *elements])


def heading(name: str, arguments: Sequence[float]) -> str:
    return " ".join(["case", name, *map(str, arguments)])


def wave(like: Tensor, step: float) -> Tensor:
    return torch.cos(step * torch.arange(like.numel(), dtype=torch.float64)).reshape(like.shape)


def second_derivatives(out: Tensor, leaves: Sequence[Tensor], up: Tensor) -> Tensor:
    """One number for each leaf, which is a weighted sum of the second derivatives of sum(up sin(out))."""
    loss = (up * out.sin()).sum()
    grads = torch.autograd.grad(loss, leaves, create_graph=True, materialize_grads=True)
    total = sum(((grad * wave(grad, 0.7 + k)).sum() for k, grad in enumerate(grads)), start=0 * loss)
    seconds = torch.autograd.grad(total, leaves, materialize_grads=True)
    return torch.stack([(second * wave(second, 0.3)).sum() for second in seconds])


def case(name: str, inputs: Sequence[Tensor], *arguments: float, ones: bool = False) -> str:
    leaves = [x.clone().requires_grad_(x.is_floating_point()) for x in inputs]
    out = OPS[name](*leaves, *arguments)
    lines = [heading(name, arguments), *(line("in", x) for x in inputs), line("out", out)]
    if out.requires_grad:
        up = torch.ones_like(out) if ones else numbers(tuple(out.shape)).to(out.dtype)
        out.backward(up)
        lines.append(line("up", up))
        lines += [line("grad", torch.zeros_like(x) if x.grad is None else x.grad)
                  for x in leaves if x.requires_grad]
        if not ones and out.numel() and all(x.isfinite().all() for x in [out, *inputs]):
            with sdpa_kernel(SDPBackend.MATH):  # the fused attention has no second derivative
                again = OPS[name](*leaves, *arguments)
            if name == "pow":  # at b = 0, PyTorch's own gives 0 for d/db d/da, which is 1 / a
                again = (leaves[1] * leaves[0].log()).exp()
            lines.append(line("second", second_derivatives(again, [x for x in leaves if x.requires_grad], up)))
    return "\n".join(lines)


def elementwise() -> Iterator[str]:
    for name in UNARY:
        reseed(name)
        yield case(name, [numbers((3, 6), lowest(name))])
    pairs: list[tuple[Shape, Shape]] = [((3, 6), (3, 6)), ((2, 1, 3), (2, 1)), ((), (3,))]
    for name, (a, b) in itertools.product(BINARY, pairs):
        reseed(f"{name} {a}")
        yield case(name, [numbers(a, lowest(name)),
                          numbers(b, 0.125 if name == "div" else -3)])
    reseed("broadcasts")
    for a, b in [((2, 3, 2, 2), (3, 1, 2)), ((2, 1, 2, 1), (1, 2, 1, 3)), ((0, 3), (3,)),
                 ((2, 3), ()), ((1,), (2, 0))]:
        yield case("mul", [numbers(a), numbers(b)])


def activations() -> Iterator[str]:
    x = torch.tensor([-INF, -1000, -2, -1, -0.5, 0, 0.5, 1, 2, 1000, INF], dtype=torch.float64)
    for bounds in [(-1, 0.5), (0, INF), (1, 1), (1, -1)]:
        yield case("clamp", [x], *bounds)
    yield case("leaky_relu_number", [x], 0.25)
    yield case("elu_number", [x], 1.5)


def products() -> Iterator[str]:
    yield case("dot", [numbers((5,)), numbers((5,))])
    for a, b in [((3, 4), (4, 2)), ((4,), (4, 3)), ((3, 4), (4,)), ((4,), (4,)),
                 ((2, 3, 4), (4, 2)), ((3, 4), (2, 4, 2)), ((2, 3, 2), (2, 2, 3)),
                 ((2, 1, 2, 3), (3, 3, 2)), ((3,), (2, 3, 2)), ((2, 2, 3), (3,)),
                 ((3, 2, 0), (3, 0, 3)), ((0, 3), (3, 2)), ((0, 2, 3), (1, 3, 2)),
                 ((5, 2), (2, 17)), ((1, 3), (3, 1))]:
        yield case("matmul", [numbers(a), numbers(b)])
    for x in [(5, 3), (3,), (2, 2, 3), (0, 3)]:
        yield case("linear", [numbers(x), numbers((4, 3)), numbers((4,))])
    yield case("linear", [numbers((2, 3)), numbers((4, 3))])


def reductions() -> Iterator[str]:
    for name in ["sum", "mean", "max", "argmax"]:
        for axis in [0, 1, -1, ALL]:
            yield case(name, [numbers((2, 5, 3), 0, 0.25)], axis)  # few values, so there are ties
        yield case(name, [numbers((2, 18))], 1)
        yield case(name, [numbers(())], ALL)
    for name in ["softmax", "log_softmax"]:
        for shape, axis in [((2, 3, 2), 0), ((2, 3, 2), 1), ((3, 4), -1), ((18,), 0), ((2, 0), 1),
                            ((3, 1), 0)]:
            yield case(name, [numbers(shape)], axis)


def statistics() -> Iterator[str]:
    for shape, axis in [((2, 3, 2), 0), ((2, 3, 2), 1), ((2, 3, 2), ALL), ((2, 11), -1), ((0, 2), 1)]:
        yield case("min", [numbers(shape, 0, 0.25)], axis)  # few values, so there are ties
        yield case("logsumexp", [numbers(shape)], axis)
        yield case("variance", [numbers(shape)], axis, axis % 2)
    yield case("variance", [numbers((4,))], 0, 1.5)
    for shape, axis in [((3, 2), 0), ((2, 6, 2), 1), ((2, 8), -1), ((23,), 0), ((2, 1), 1), ((2, 0), 1), ((0, 2), 1)]:
        yield case("cumsum", [numbers(shape)], axis)


def rearrangements() -> Iterator[str]:
    for sizes in [(3, 4), (-1,), (2, -1, 3)]:
        yield case("reshape", [numbers((2, 3, 2))], *sizes)
    for axis in [0, 1, 2, -1, -3]:
        yield case("unsqueeze", [numbers((2, 3))], axis)
    for axes in [(0, 1), (-1, 0), (1, 1)]:
        yield case("transpose", [numbers((2, 3, 2))], *axes)
    for bounds in [(0, 1, 3), (1, 0, 2), (-1, -3, -1), (1, 2, 2)]:
        yield case("slice", [numbers((3, 4))], *bounds)
    yield case("concat", [numbers((2, 3)), numbers((1, 3)), numbers((0, 3))], 0)
    yield case("concat", [numbers((2, 1, 2)), numbers((2, 3, 2))], -2)
    yield case("gather", [numbers((3, 4)), indices((3, 6), 4)], 1)
    yield case("gather", [numbers((3, 4)), indices((5, 2), 3, torch.int32)], 0)
    yield case("gather", [numbers((2, 3, 2)), indices((2, 2, 1), 3, torch.uint8)], -2)
    yield case("where", [indices((3, 4), 2, torch.uint8), numbers((3, 4)), numbers((3, 4))])
    yield case("where", [indices((3, 1), 2), numbers((4,)), numbers(())])
    yield case("where", [numbers((2, 3), -0.0625, 0.125), numbers((2, 1)), numbers((2, 2, 3))])


def shapes() -> Iterator[str]:
    shape: Shape
    for shape, axis in [((1, 2, 3), 0), ((2, 1, 3), -2), ((1,), 0), ((0, 1), 1)]:
        yield case("squeeze", [numbers(shape)], axis)
    for shape, sizes in [((2, 1), (2, 3)), ((1, 3, 1), (2, 2, -1, 2)), ((), (3,)), ((1, 2), (0, 2)), ((2,), (2,))]:
        yield case("expand", [numbers(shape)], *sizes)
    for shape, order in [((2, 3, 1, 2), (0, 2, 3, 1)), ((2, 3, 2), (-1, 0, 1)), ((0, 2), (1, 0)), ((), ())]:
        yield case("permute", [numbers(shape)], *order)
    for shape, axis in [((2, 3, 2), 0), ((2, 3, 2), 1), ((2, 7), -1), ((2, 0), 1), ((2, 0), 0)]:
        yield case("flip", [numbers(shape)], axis)
    for shape, count, axis in [((2, 2), 3, 0), ((2, 3), 2, 1), ((2, 3), 2, -1), ((), 3, 0), ((2,), 1, -2), ((0,), 2, 1)]:
        yield case("stack", [numbers(shape) for _ in range(count)], axis)
    for shape, *padding in [((2, 3), 0, 1, 2, 0), ((2, 2, 2), -2, 0, 1, -1.5), ((3,), 0, 2, 0, -INF), ((2, 0), 1, 1, 1, 7),
                            ((2,), 0, 0, 0, 1)]:
        yield case("pad", [numbers(shape)], *padding)


def losses() -> Iterator[str]:
    for shape, dtype in [((4, 3), torch.int64), ((2, 2, 3), torch.int32), ((2, 18), torch.uint8),
                         ((4,), torch.int64)]:
        yield case("cross_entropy", [numbers(shape), indices(shape[:-1], shape[-1], dtype)])
        yield case("cross_entropy", [numbers(shape), numbers(shape, 0, 1)])
    yield case("cross_entropy", [numbers((4, 3)), torch.tensor([2, -100, 0, -100])])
    for shape in [(3, 2), (18,), ()]:
        yield case("mse", [numbers(shape), numbers(shape)])
        yield case("binary_cross_entropy", [numbers(shape, -9, 9), numbers(shape, 0, 1)])


def loss_options() -> Iterator[str]:
    for shape in [(3, 2), (18,), ()]:
        yield case("l1", [numbers(shape, 0, 0.25), numbers(shape, 0, 0.25)])  # some errors are 0
        yield case("huber", [numbers(shape), numbers(shape)], 1.5)
    for options in [(0.25, 0), (0, 1), (0, 0, 0.5, 2, 1), (0.125, 0, 0.5, 0, 3), (0.5, 1, 2, 1, 0.25), (1, 0)]:
        yield case("cross_entropy_with", [numbers((4, 3)), torch.tensor([2, -100, 0, 1])], *options)
        yield case("cross_entropy_with", [numbers((2, 3)), numbers((2, 3), 0, 0.25)], *options)
    for shape, dtype, per_row in [((2, 2, 3), torch.uint8, 1), ((2, 2, 3), torch.int32, 0), ((3,), torch.int64, 1),
                                  ((0, 3), torch.int64, 1)]:
        yield case("cross_entropy_with", [numbers(shape), indices(shape[:-1], 3, dtype)], 0.25, per_row, 1, 2, 0.5)


def layers() -> Iterator[str]:
    x: Shape
    w: Shape
    for x, w, stride, padding in [
            ((2, 2, 4, 5), (3, 2, 3, 3), 1, 1), ((1, 2, 5, 7), (2, 2, 2, 3), 2, 0), ((2, 1, 6, 4), (2, 1, 3, 2), 3, 2),
            ((2, 3, 3), (1, 2, 1, 1), 1, 0), ((1, 1, 2, 3), (2, 1, 5, 5), 1, 2), ((1, 1, 3, 4), (1, 1, 1, 3), 1, 1),
            ((1, 1, 1, 1), (1, 1, 7, 7), 1, 3), ((1, 2, 3, 3), (1, 2, 3, 3), 1, 0), ((0, 1, 3, 3), (2, 1, 2, 2), 1, 0)]:
        yield case("conv2d", [numbers(x, -1, 1), numbers(w, -1, 1), numbers(w[:1])], stride, padding)
    yield case("conv2d", [numbers((2, 1, 3, 3)), numbers((2, 1, 2, 2))], 1, 1)
    for name in ["max_pool2d", "avg_pool2d"]:
        for x, size, stride in [((2, 2, 4, 6), 2, 2), ((1, 5, 19), 2, 2), ((1, 2, 5, 6), 3, 1), ((1, 1, 7, 6), 2, 3),
                                ((0, 1, 2, 2), 2, 2)]:
            yield case(name, [numbers(x, -0.25, 0)], size, stride)  # few values, so there are ties
    for ids, dtype in [((2, 4), torch.int64), ((), torch.int32), ((70,), torch.uint8), ((0,), torch.int64)]:
        yield case("embedding", [numbers((5, 3)), indices(ids, 5, dtype)])
    for x, w in [((3, 5), (5,)), ((2, 2, 37), (37,)), ((2, 3, 2), (3, 2)), ((4,), (4,)), ((0, 3), (3,))]:
        yield case("layer_norm", [numbers(x), numbers(w), numbers(w)])
    yield case("layer_norm", [numbers((2, 4)), numbers((4,))])
    for x, training in itertools.product([(5, 3), (2, 3, 4), (2, 2, 3, 2)], [1, 0]):
        yield case("batch_norm", [numbers(x), numbers(x[1:2]), numbers(x[1:2])], training)
    for (batch, length, keys, depth), causal in itertools.product(
            [((), 3, 3, 4), ((2, 2), 3, 3, 2), ((2,), 2, 5, 3), ((1,), 4, 2, 3)], [0, 1]):
        yield case("attention", [numbers((*batch, *last), -1, 1) for last in [(length, 4), (keys, 4), (keys, depth)]],
                   causal)


def edges() -> Iterator[str]:
    """Zeros, infinities, NaN and overflow, which depend on the type."""
    for dtype in [torch.float32, torch.float64]:
        wide = [-1000, -89, -21, -1, 0, 1, 21, 89, 1000, NAN]
        for name in UNARY:
            infinities = [] if name in ("gelu", "gelu_exact", "silu") else [-INF, INF]
            yield case(name, [torch.tensor(wide + infinities, dtype=dtype)], ones=True)
        grid = torch.cartesian_prod(*[torch.tensor([-INF, -2, 0, 0.5, 2, INF, NAN], dtype=dtype)] * 2)
        for name in BINARY:
            yield case(name, [grid[:, 0], grid[:, 1]], ones=True)
        rows = torch.tensor([[-INF, -INF, 0, 0], [-INF] * 4, [1e8, 1e8, 0, -1e8], [1, NAN, 3, NAN]],
                            dtype=dtype)
        for name in ["softmax", "log_softmax", "max", "argmax"]:
            yield case(name, [rows], 1, ones=True)
        yield case("min", [-rows], 1, ones=True)
        yield case("cumsum", [rows[[0, 1, 3]]], 1, ones=True)
        for row in [[-INF, 0, 1000], [-INF, -INF], [INF, 0], [NAN, 0], []]:
            yield case("logsumexp", [torch.tensor(row, dtype=dtype)], 0, ones=True)
        for row in [[40000, 40001, 40002, 40004], [NAN, 0], [3], []]:
            yield case("variance", [torch.tensor(row, dtype=dtype)], 0, 1, ones=True)
        for errors in [[-1000, -2, 0, 2, 1000], [INF, -INF], [NAN], []]:
            wrong = torch.tensor(errors, dtype=dtype)
            pair = [wrong, torch.zeros_like(wrong)]
            yield case("l1", pair, ones=True)
            yield case("huber", pair, 2, ones=True)
        for logits, label in [([1e8, 1e8], 1), ([1000, 0], 1), ([-INF, 0], 1), ([-INF, -INF], 0),
                              ([1, 2], -100)]:
            yield case("cross_entropy", [torch.tensor([logits], dtype=dtype), torch.tensor([label])],
                       ones=True)
            yield case("cross_entropy_with", [torch.tensor([logits], dtype=dtype), torch.tensor([label])],
                       0, 0, 2, 3, ones=True)
        windows = torch.tensor([[[-INF, -INF, NAN, 1, 2, 2, 0, INF], [-INF, -INF, 3, 0, 2, 2, NAN, 0]]], dtype=dtype)
        for stride in [2, 1]:
            yield case("max_pool2d", [windows], 2, stride, ones=True)
        yield case("binary_cross_entropy", [torch.tensor([-1000, 1000, 1000, -1000], dtype=dtype),
                                            torch.tensor([0, 1, 0, 1], dtype=dtype)], ones=True)


def casts() -> Iterator[str]:
    """Every pair of types, on numbers for which NumPy's answer is defined.

    NumPy has no bfloat16. PyTorch rounds to it by way of float32, so it gets numbers that are
    exact in float32, and then there is one rounding here too.
    """
    names = ["float16", "bfloat16", "float32", "float64", "uint8", "int32", "int64"]
    floats = [0, -0.0, 0.1, 1.5, 2.5, 254.99, -7.75, 1 + 3 * 2**-11, 1 + 2**-8, 2049, 65519, 65520,
              2**-25, 3 * 2**-25, 1e-40, 3.4e38, 1e300, -INF, NAN]
    integers = [0, 1, 255, -7, 257, 2049, 2051, 65520, 2**24 + 1, -2**31, 2**53 + 1,
                2**60 + 2**36 + 1, -2**60 - 2**36 - 1, 2**63 - 1]
    for source, target in itertools.product(names, names):
        if "float" in source:
            x = torch.tensor(floats, dtype=torch.float64).to(getattr(torch, source))
        else:
            x = torch.tensor([i for i in integers if fits(i, source)], dtype=getattr(torch, source))
        keep = [fits(e, target) and (target != "bfloat16" or is_float32(e)) for e in x.tolist()]
        x = x[torch.tensor(keep)]
        if target == "bfloat16":
            out = x.bfloat16()
        else:
            out = torch.from_numpy((x.float() if source == "bfloat16" else x).numpy().astype(target))
        yield "\n".join(["case cast", line("in", x), line("out", out)])


def fits(number: float, dtype: str) -> bool:
    return "float" in dtype or bool(np.iinfo(dtype).min <= number <= np.iinfo(dtype).max)


def is_float32(number: float) -> bool:
    return math.isnan(number) or float(np.float32(number)) == number


def optimizers() -> Iterator[str]:
    """A parameter, a gradient for each of five steps, and where they take it."""
    for lr, momentum, decay in [(0.1, 0, 0), (0.1, 0.9, 0), (0.05, 0.5, 0.1), (0.1, 0, 0.1)]:
        yield descent("sgd", [lr, momentum, decay],
                      lambda p: torch.optim.SGD([p], lr, momentum, weight_decay=decay))
    for lr, beta1, beta2, eps, decay in [(1e-3, 0.9, 0.999, 1e-8, 0), (0.1, 0.5, 0.9, 0.01, 0.1)]:
        yield descent("adam", [lr, beta1, beta2, eps, decay],
                      lambda p: torch.optim.AdamW([p], lr, (beta1, beta2), eps, decay))


def descent(name: str, settings: list[float], make: Callable[[Tensor], torch.optim.Optimizer]) -> str:
    start, grads = numbers((18,)), numbers((5, 18))
    p = start.clone().requires_grad_()
    optimizer = make(p)
    for grad in grads:
        p.grad = grad.clone()
        optimizer.step()
    return "\n".join([heading(name, settings), line("in", start), line("in", grads), line("out", p)])


def derivatives() -> Iterator[str]:
    """A row of "out" for each way of differentiating: by a, by a twice, and so on."""
    for name in [*UNARY, *BINARY]:
        reseed(name)
        inputs = [numbers((4,), lowest(name))]
        inputs += [numbers((4,), 0.125)] if name in BINARY else []
        leaves = [x.clone().requires_grad_() for x in inputs]
        rows = []
        for way in ["a", "aa", "aaa"] + (["b", "ab", "bb", "bab"] if name in BINARY else []):
            y = OPS[name](*leaves)
            for letter in way:
                x = leaves["ab".index(letter)]
                (y,) = torch.autograd.grad((y + 0 * x).sum(), x, create_graph=True)
            rows.append(y)
        yield "\n".join([f"case {name}", *(line("in", x) for x in inputs),
                         line("out", torch.stack(rows))])


def sampling() -> Iterator[str]:
    """The probability of each class, for a temperature, top_k and top_p."""
    for temperature, k, p in [(1, 3, 0), (0.7, 0, 0.8), (2, 0, 0.6), (1.5, 6, 0.7), (1, 1, 0), (1, 0, 1e-9), (1, 99, 1),
                              (3, 11, 0.99)]:
        logits = numbers((2, 12))
        logits[1, 4] = -INF
        ranked, order = (logits / temperature).sort(descending=True, stable=True)
        ranked[:, k or 12:] = -INF
        above = ranked.softmax(1).cumsum(1) - ranked.softmax(1)
        ranked[above >= (p or INF)] = -INF
        out = torch.zeros_like(logits).scatter(1, order, ranked.softmax(1))
        yield "\n".join([heading("sample_with", [temperature, k, p]), line("in", logits), line("out", out)])


def printouts() -> Iterator[str]:
    arrays: list[Any] = [
        2.0, -0.1, 1e-5, 1.5e16, 123456789.125, NAN, -INF, 0.0, np.float32(0.1), np.float32(2e7),
        np.float16(0.3), np.int64(-2**63), np.zeros((2, 0)), [1.0, 2.0], [0.0, -0.0],
        [[1.5, -2.25], [100, 0.125]], [1 / 3, 2 / 3, 0.5], [1e-5, 1], [1, 1001.5], [1, 1000.0],
        [1e8, 2.5e8], [1e-100, 1 / 3], [NAN, 1.5, -INF], [NAN, INF], [NAN, 1e-9], [0.999999999, 2],
        np.float32([0.1, 0.2, 1 / 3]), np.float32([1e6, 2e6]), np.float32([1e-4, 2e-4]),
        np.float32([1e-7, 1 / 3]), np.float16([0.1, 99.9]), np.float16([1000, 2000]),
        np.uint8([[1, 20], [255, 0]]), np.int32([-5, 100]), np.int64([2**62 + 1, -1]),
        np.arange(24).reshape(2, 3, 4), np.arange(8.0).reshape(2, 1, 2, 2) / 4,
        np.arange(40) * 11, np.arange(44).reshape(2, 22) / 8 - 1,
        np.arange(1001) % 7, np.arange(1024).reshape(8, 2, 64) % 9,
    ]
    for array in map(np.asarray, arrays):
        text = str(array).replace("\n", "|")
        yield "\n".join(["case print", line("in", torch.from_numpy(array)), f"text {text}|"])


def cases_of(*groups: Callable[[], Iterator[str]]) -> Iterator[str]:
    for group in groups:
        reseed(group.__name__)
        yield from group()


def main() -> None:
    files = {
        "ops": cases_of(elementwise, products, reductions, rearrangements, losses, layers, shapes, statistics,
                        loss_options, activations),
        "edges": edges(), "casts": casts(), "optimizers": cases_of(optimizers), "printouts": printouts(),
        "derivatives": derivatives(), "sampling": cases_of(sampling),
    }
    origin = f"# From generate.py, with PyTorch {torch.__version__} and NumPy {np.__version__}"
    warnings.filterwarnings("ignore", ".*degrees of freedom")
    with np.errstate(over="ignore"):
        for name, cases in files.items():
            Path(__file__).with_name(f"{name}.txt").write_text("\n".join([origin, *cases, ""]))


if __name__ == "__main__":
    main()
