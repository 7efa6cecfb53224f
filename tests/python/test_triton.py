"""A matmul and an attention in Triton: on a GPU if there is one, and else in its interpreter."""

import os
from typing import Any

import pytest
from tileproof.testing import KernelFault, assert_attention, assert_matmul

torch = pytest.importorskip("torch")
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
os.environ["TRITON_INTERPRET"] = str(int(DEVICE == "cpu"))
triton = pytest.importorskip("triton")
tl = pytest.importorskip("triton.language")
constexpr: Any = tl.constexpr
TILE = 32


@triton.jit  # type: ignore[untyped-decorator]
def multiply(a: Any, b: Any, c: Any, m: Any, n: Any, k: Any, steps: Any, T: constexpr) -> None:
    rows = tl.program_id(0) * T + tl.arange(0, T)[:, None]
    columns = tl.program_id(1) * T + tl.arange(0, T)[None, :]
    total = tl.zeros((T, T), tl.float32)
    for step in range(steps):
        j = step * T + tl.arange(0, T)
        x = tl.load(a + rows * k + j[None, :], (rows < m) & (j[None, :] < k), 0.0)
        y = tl.load(b + j[:, None] * n + columns, (j[:, None] < k) & (columns < n), 0.0)
        total += tl.dot(x, y, input_precision="ieee")
    tl.store(c + rows * n + columns, total, (rows < m) & (columns < n))


@triton.jit  # type: ignore[untyped-decorator]
def attend(q: Any, k: Any, v: Any, out: Any, m: Any, keys: Any, scale: Any, T: constexpr) -> None:
    """The head size is T."""
    head, lanes = tl.program_id(0), tl.arange(0, T)
    rows = tl.program_id(1) * T + lanes[:, None]
    place = (head * m + rows) * T + lanes[None, :]
    queries = tl.load(q + place, rows < m, 0.0)
    most, total = tl.full((T,), float("-inf"), tl.float32), tl.zeros((T,), tl.float32)
    result = tl.zeros((T, T), tl.float32)
    for start in range(0, keys, T):
        j = start + lanes
        block = (head * keys + j[:, None]) * T + lanes[None, :]
        these = tl.load(k + block, j[:, None] < keys, 0.0)
        scores = tl.dot(queries, tl.trans(these), input_precision="ieee") * scale
        scores = tl.where(j[None, :] < keys, scores, float("-inf"))
        new_most = tl.maximum(most, tl.max(scores, 1))
        weights, rescale = tl.exp(scores - new_most[:, None]), tl.exp(most - new_most)
        values = tl.load(v + block, j[:, None] < keys, 0.0)
        result = result * rescale[:, None] + tl.dot(weights, values, input_precision="ieee")
        most, total = new_most, total * rescale + tl.sum(weights, 1)
    tl.store(out + place, result / total[:, None], rows < m)


def matmul(a: Any, b: Any, drops_tail: bool = False) -> Any:
    (m, k), n = a.shape, b.shape[1]
    c = a.new_empty(m, n)
    steps = max(k // TILE, 1) if drops_tail else triton.cdiv(k, TILE)
    multiply[triton.cdiv(m, TILE), triton.cdiv(n, TILE)](a, b, c, m, n, k, steps, TILE)
    return c


def attention(q: Any, k: Any, v: Any, scale: float) -> Any:
    out, (batch, heads, m, _) = torch.empty_like(q), q.shape
    attend[batch * heads, triton.cdiv(m, TILE)](q, k, v, out, m, k.shape[2], scale, TILE)
    return out


def test_matmul() -> None:
    print(assert_matmul(matmul, torch.float32, device=DEVICE, shapes=4))


def test_a_dropped_tail_is_found() -> None:
    with pytest.raises(KernelFault, match="K"):
        assert_matmul(lambda a, b: matmul(a, b, True), torch.float32, device=DEVICE, shapes=1)


def test_attention() -> None:
    print(assert_attention(attention, torch.float32, device=DEVICE, k=TILE, n=TILE, shapes=4))
