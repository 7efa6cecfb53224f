"""The package on NumPy: right kernels pass, and wrong ones that allclose accepts do not."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import references
import tileproof
from tileproof.testing import (
    KernelFault,
    assert_attention,
    assert_matches,
    assert_matmul,
)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
SHAPE = (4, 1000)
SOFTMAX, RMS_NORM = references.softmax(*SHAPE), references.normalization(*SHAPE)
first_results: dict[Any, Any] = {}


def softmax(x: Any) -> Any:
    weights = np.exp(x - x.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def rms_norm(x: Any, epsilon: float = 1e-5) -> Any:
    return x / np.sqrt((x * x).mean(-1, keepdims=True) + np.float32(epsilon))


def attention(q: Any, k: Any, v: Any, scale: float, normalize: Any = softmax) -> Any:
    return normalize(q @ k.swapaxes(-1, -2) * np.float32(scale)) @ v


def unshifted(x: Any) -> Any:
    return np.exp(x) / np.exp(x).sum(-1, keepdims=True)


def cached(x: Any) -> Any:
    return first_results.setdefault(x.shape, softmax(x))


def in_place(x: Any) -> Any:
    x -= x.max(-1, keepdims=True)
    return softmax(x)


def drops_tail(a: Any, b: Any) -> Any:
    k = len(b) // 16 * 16
    return a[:, :k] @ b[:k]


def sums_in_f16(a: Any, b: Any) -> Any:
    total = np.zeros((len(a), b.shape[1]), np.float16)
    for first in range(0, len(b), 16):
        total = (total + a[:, first : first + 16] @ b[first : first + 16]).astype(np.float16)
    return total.astype(np.float32)


def as_softmax(kernel: Any) -> None:
    assert_matches(SOFTMAX, kernel, np.random.default_rng(2).random(SHAPE, np.float32))


def as_rms_norm(kernel: Any) -> None:
    assert_matches(RMS_NORM, kernel, np.random.default_rng(2).random(SHAPE, np.float32))


# How each kind is judged, its right form, and the shapes on which it would usually be compared.
KINDS: dict[str, tuple[Callable[[Any], Any], Callable[..., Any], list[tuple[int, ...]]]] = {
    "softmax": (as_softmax, softmax, [SHAPE]),
    "norm": (as_rms_norm, rms_norm, [SHAPE]),
    "matmul": (assert_matmul, np.matmul, [(64, 64), (64, 64)]),
    "attention": (assert_attention, attention, [(1, 2, 32, 16)] * 3),
}
WRONG: dict[str, tuple[str, Callable[..., Any], str]] = {
    "zeros": ("softmax", np.zeros_like, "are wrong"),
    "no maximum": ("softmax", unshifted, "large numbers"),
    "cached output": ("softmax", cached, "are wrong"),
    "changed input": ("softmax", in_place, "changes its argument 0"),
    "no epsilon": ("norm", lambda x: rms_norm(x, 0), "result 0"),
    "rounded to f16": ("norm", lambda x: rms_norm(x).astype("f2").astype("f4"), "result 0"),
    "dropped tail": ("matmul", drops_tail, "K tail dropped"),
    "f16 accumulator": ("matmul", sums_in_f16, "mantissa bits|narrow|f16|subnormal"),
    "f16 operand": ("matmul", lambda a, b: a.astype("f2").astype("f4") @ b, "bits of A|subnormal"),
    "attention with no maximum": (
        "attention",
        lambda q, k, v, scale: attention(q, k, v, scale, unshifted),
        "maximum",
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_right_kernel_passes(kind: str) -> None:
    judge, right, _ = KINDS[kind]
    judge(right)


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_kernel_that_allclose_accepts_fails(name: str) -> None:
    kind, wrong, words = WRONG[name]
    judge, right, shapes = KINDS[kind]
    inputs = [np.random.default_rng(1).random(shape, np.float32) for shape in shapes]
    scale = [0.25] * (kind == "attention")
    expected = right(*inputs, *scale)
    assert np.allclose(wrong(*inputs, *scale), expected, rtol=1e-2, atol=1e-2)
    with pytest.raises(AssertionError, match=words):
        judge(wrong)


def test_a_budget_limits_the_shapes_and_says_what_it_left_out() -> None:
    seen = set()

    def compiled(a: Any, b: Any) -> Any:
        seen.add(a.shape + b.shape)
        return a @ b

    report = assert_matmul(compiled, shapes=5)
    assert len(seen) == 5
    assert "left out  k=" in report.text
    with pytest.raises(KernelFault):
        assert_matmul(lambda a, b: drops_tail(a, b) if len(b) > 32 else a @ b, shapes=1)


def test_an_exception_is_a_finding_with_its_traceback() -> None:
    with pytest.raises(KernelFault, match=r"(?s)raises IndexError.*m=3,n=1,k=1.*<lambda>"):
        assert_matmul(lambda a, b: (a @ b, [0, 0][len(a) - 1])[0])


def test_ctrl_c_stops_a_sweep() -> None:
    calls = []

    def interrupted(a: Any, b: Any) -> Any:
        calls.append(a)
        os.kill(os.getpid(), signal.SIGINT)
        return a @ b

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        assert_matmul(interrupted)
    signal.signal(signal.SIGINT, usual)
    assert len(calls) == 1


def test_the_commands_are_functions() -> None:
    assert tileproof.verify(SOFTMAX, SOFTMAX)
    refuted = tileproof.verify(SOFTMAX, SOFTMAX.replace("dimension(1)", "dimension(0)"))
    assert refuted.verdict == "refuted" and "refuted" in str(refuted)
    x = np.random.default_rng(1).random(SHAPE, np.float32)
    assert np.allclose(tileproof.run(SOFTMAX, x)[0], softmax(x), rtol=1e-4, atol=0)
    assert tileproof.check(SOFTMAX, [x], [softmax(x)])
    assert tileproof.check(SOFTMAX, [x], [x]).verdict == "failed"
    maps = [f"(m, n, k) -> ({axes})" for axes in ("m, k", "k, n", "m, n")]
    assert "row_major_matmul" in tileproof.classify(map=maps)["proved"]
    assert tileproof.layout(target="arm64", types="f32,f32,f32", einsum="mk,kn->mn")["tile"] == [
        8,
        8,
        1,
    ]
    with pytest.raises(tileproof.TileproofError, match="before.mlir:1"):
        tileproof.verify("func.func @f( {", SOFTMAX)


def test_commands_write_where_they_are_told(tmp_path: Path, monkeypatch: Any) -> None:
    monkeypatch.chdir(tmp_path)
    Path("a.mlir").write_text(SOFTMAX)
    report = tileproof.verify("a.mlir", Path("a.mlir"), html="graph.html")
    assert Path("graph.html").exists()
    Path("a.mlir").unlink()
    assert "proved" in str(report)


@pytest.mark.parametrize("job", ["run", "verify"])
def test_ctrl_c_stops_long_work_in_c(job: str, tmp_path: Path) -> None:
    """Neither job would end. The timer's thread also shows that the GIL is free."""
    os.mkfifo(tmp_path / "silent.mlir")
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        if job == "run":
            tileproof.run(references.LONG_LOOP, np.float32(1))
        else:
            tileproof.verify(tmp_path / "silent.mlir", SOFTMAX)
    signal.signal(signal.SIGINT, usual)


def test_a_match_fails_with_a_traceback_or_a_picture() -> None:
    with pytest.raises(KernelFault, match=r"(?s)raises ZeroDivisionError.*<lambda>.*zeros in"):
        as_softmax(lambda x: softmax(x) * (1 / int(x.any())))
    with pytest.raises(KernelFault) as caught:
        as_softmax(lambda x: softmax(x) * (np.arange(1000) < 992))
    (picture,) = caught.value.report.pictures
    assert np.array_equal(picture.marks > 0, np.broadcast_to(np.arange(1000) >= 992, SHAPE))


@pytest.mark.parametrize("offset", [0, 128])
def test_layer_norm_may_use_other_algebra_that_is_stable(offset: int) -> None:
    def finish(x: Any, mean: Any, variance: Any) -> Any:
        factor = 1 / np.sqrt(variance + np.float32(1e-5))
        return x * factor[:, None] - (mean * factor)[:, None]

    def welford(x: Any) -> Any:
        mean = squares = np.zeros(len(x), np.float32)
        for count, column in enumerate(x.T, 1):
            step = column - mean
            mean = mean + step / count
            squares = squares + step * (column - mean)
        return finish(x, mean, squares / count)

    def mean_of_squares(x: Any) -> Any:
        return finish(x, x.mean(-1), (x * x).mean(-1) - x.mean(-1) ** 2)

    reference = references.normalization(4, 300, centres=True)
    example = np.random.default_rng(1).standard_normal((4, 300), np.float32) + offset
    assert_matches(reference, welford, example)
    with pytest.raises(KernelFault):
        assert_matches(reference, mean_of_squares, example)


def test_the_plugin_replays_a_case_and_saves_a_picture(tmp_path: Path) -> None:
    (tmp_path / "test_it.py").write_text(
        "import numpy as np\n"
        "from tileproof.testing import assert_matmul\n"
        "def test_tail(): assert_matmul(\n"
        "    lambda a, b: (a @ b) * (np.arange(len(a)) < len(a) // 8 * 8)[:, None])\n"
        "def test_budget(): assert_matmul(np.matmul, shapes=2)\n"
    )

    def pytest_with(*options: str) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, "-m", "pytest", *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    failed = pytest_with("--tileproof-html=pictures", "--tileproof-seed=7", "-n", "1").stdout
    assert "pytest test_it.py::test_tail --tileproof-replay=v1,m=1,n=1,k=1" in failed
    assert "in the tail of M" in failed and "K tail dropped" not in failed
    assert "seed 7" in failed and "test_it.py::test_budget: k=" in failed
    assert "row 64;" in next((tmp_path / "pictures").iterdir()).read_text()
    assert pytest_with("-k", "tail", "--tileproof-replay=v1,m=1,n=1,k=1").returncode == 1
    assert pytest_with("-k", "tail", "--tileproof-replay=v1,m=8,n=1,k=1").returncode == 0


def test_numpys_matmul_passes_in_bf16() -> None:
    """NumPy gives the product of bf16 arrays in f32."""
    assert_matmul(np.matmul, "bfloat16", c_type="float32", strided=True)
