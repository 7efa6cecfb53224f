"""Confirms pairs of corpus/pairs/iree-miscompiles by compiling and running them with IREE.

The pair's command must still turn `before` into a function that tileproof refutes. IREE then runs
that function on inputs at which NumPy says what `before` gives, and must give something else.
"""

import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from subprocess import run

import iree_runner
import ml_dtypes
import numpy as np
from comparison import BUILD, TILEPROOF, output_of
from function import Array

PAIRS = Path(__file__).resolve().parents[2] / "corpus/pairs/iree-miscompiles"
Case = tuple[list[Array], Array]


def floats(values: object) -> Array:
    return np.asarray(values, np.float32)


def integers(values: object) -> Array:
    return np.asarray(values, np.int32)


def convolution_of_zeros() -> Case:
    bias = floats(np.ones([1, 6, 6, 2]))
    return [floats(np.zeros([1, 8, 8, 2])), floats(np.ones([3, 3, 2, 2])), bias], bias


def first_maximum(values: list[int]) -> Callable[[], Case]:
    return lambda: ([floats(values)], integers(np.argmax(values)))


def nan_stays_first() -> Case:
    """No value beats the NaN, so all tie with it, and the lowest index of them wins."""
    return [floats([-1, 0, -1, 0]), floats([np.nan]), integers([1])], integers([0])


def store_into_larger() -> Case:
    part, whole = integers(np.arange(4).reshape(2, 2)), integers(np.full([3, 3], 9))
    expected = whole.copy()
    expected[:2, :2] = part
    return [part, whole], expected


def zero_times_nan() -> Case:
    x, weights = floats(np.ones([2, 3])), floats([[np.nan, 1, 1], [1, 1, 1]])
    spread = floats(np.zeros([4, 3]))
    spread[::2] = x
    return [x, weights], spread @ weights.T


def first_row_rotated() -> Case:
    x = floats(np.arange(8).reshape(2, 4))
    return [x, np.asarray(1)], np.hstack([-x[:1, 2:], x[:1, :2]])


def nearest_f4() -> Case:
    x = floats([0.6, 0.8, 0.9, 1.1])
    return [x], x.astype(ml_dtypes.float4_e2m1fn).astype(np.float32)


def causal_sums() -> Case:
    """All scores are 0, so each query adds up the values of the keys that it sees."""
    zeros, values = floats(np.zeros([4, 2])), floats(np.arange(12).reshape(4, 3))
    return [zeros, zeros, values], np.cumsum(values, axis=0)


CASES: dict[str, Callable[[], Case]] = {
    "arg-compare-last-tile-base": first_maximum([0, 0, 0, 0, 0, 1]),
    "arg-compare-tie-goes-by-lane": first_maximum([0, 0, 0, 1, 1, 0, 0, 0]),
    "attention-index-counts-score-dims": causal_sums,
    "attention-tile-forgets-index-offset": causal_sums,
    "f4-rounds-up-to-zero": nearest_f4,
    "map-store-becomes-copy": store_into_larger,
    "rotate-half-ignores-slice-size": first_row_rotated,
    "strided-insert-swap-loses-nan": zero_times_nan,
    "topk-split-nan-init": nan_stays_first,
    "winograd-drops-init": convolution_of_zeros,
}


def compilable(before: str, after: str) -> str:
    """IREE cannot compile a reduction that is already split, but splits one that asks for it.
    Attention it tiles by itself."""
    if "scf.forall" in after:
        after = before.replace(
            "arg_compare dim", "arg_compare {iree_linalg_ext.split_reduction = [4]} dim"
        )
    if "online_attention" in after:
        after = before
    return output_of(["iree-opt", "--iree-transform-dialect-drop-schedule"], after)


def problem_with(name: str, inputs: list[Array], expected: Array) -> str:
    folder, before = BUILD / "conformance/iree-miscompiles" / name, PAIRS / name / "before.mlir"
    folder.mkdir(parents=True, exist_ok=True)
    about = dict(
        line.split(": ", 1) for line in (PAIRS / name / "about.txt").read_text().splitlines()
    )
    after, module, result = folder / "after.mlir", folder / "after.vmfb", folder / "result.npy"
    options = [word for word in shlex.split(about["command"]) if word.startswith("-")]
    after.write_text(output_of(["iree-opt", *options, before]))
    if run([TILEPROOF, "verify", before, after], capture_output=True, check=False).returncode != 1:
        return "is no longer refuted"
    paths = [folder / f"input{i}.npy" for i in range(len(inputs))]
    for path, data in zip(paths, inputs, strict=True):
        np.save(path, data)
    given = [word for path in paths for word in ("--input", path)]
    output_of([TILEPROOF, "run", before, *given, "--output", result])
    if not np.array_equal(np.load(result), expected, equal_nan=True):
        return "does not mean to tileproof what it does to NumPy"
    iree_runner.compile_text(compilable(before.read_text(), after.read_text()), "-o", str(module))
    values: list[Path | int] = [
        path if data.ndim else int(data) for path, data in zip(paths, inputs, strict=True)
    ]
    iree_runner.run(module, "f", values, [result])
    got = np.load(result)
    is_right = got.shape == expected.shape and np.allclose(got, expected, atol=1e-3, equal_nan=True)
    print(f"{name}: IREE gives {got.ravel()[:9]} for {expected.ravel()[:9]}")
    return "runs as it should" if is_right else ""


def main() -> None:
    problems = {name: problem_with(name, *CASES[name]()) for name in sys.argv[1:] or CASES}
    for name, problem in problems.items():
        if problem:
            print(f"{name} {problem}")
    sys.exit(any(problems.values()))


if __name__ == "__main__":
    main()
