"""Feeds `run` and `check` what NumPy and ml_dtypes write, and reads back what tileproof writes."""

import itertools
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np

TILEPROOF = Path(os.environ["TILEPROOF_BUILD"]) / "tileproof"
TYPES: dict[str, Any] = {
    "f64": np.float64,
    "f32": np.float32,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f8E5M2": ml_dtypes.float8_e5m2,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E4M3FNUZ": ml_dtypes.float8_e4m3fnuz,
    "i1": np.bool_,
    "i4": ml_dtypes.int4,
    "i8": np.int8,
    "i32": np.int32,
}
WIDEN = """func.func @f(%x: tensor<2x3x4x{0}>) -> (tensor<2x3x4x{0}>, tensor<2x3x4xf64>) {{
  %y = arith.{1} %x : tensor<2x3x4x{0}> to tensor<2x3x4xf64>
  return %x, %y : tensor<2x3x4x{0}>, tensor<2x3x4xf64>
}}"""
ATTENTION = """func.func @f(%q: TYPE, %k: TYPE, %v: TYPE, %mask: tensor<200x200xi1>) -> TYPE {
  %scale = arith.constant 0.125 : ELEMENT
  %r = iree_linalg_ext.attention {indexing_maps = [MAP(b, m, k)>, MAP(b, j, k)>, MAP(b, j, n)>,
      MAP()>, MAP(m, j)>, MAP(b, m, n)>]}
    ins(%q, %k, %v, %scale, %mask : TYPE, TYPE, TYPE, ELEMENT, tensor<200x200xi1>) outs(%q : TYPE) {
    ^bb0(%x: f32):
      iree_linalg_ext.yield %x : f32
  } -> TYPE
  return %r : TYPE
}"""


def expect(status: int, line: str) -> None:
    done = subprocess.run([TILEPROOF, *line.split()], capture_output=True, text=True, check=False)
    if done.returncode != status:
        raise SystemExit(f"{line}: status {done.returncode}\n{done.stdout}{done.stderr}")


def compare_files() -> None:
    layouts = list(itertools.product(("C", "F"), (False, True), ((1, 0), (2, 0), (3, 0))))
    for name, dtype in TYPES.items():
        widen = {"f64": "bitcast", "i1": "uitofp"}.get(name, "sitofp" if name[0] == "i" else "extf")
        Path("f.mlir").write_text(WIDEN.format(name, widen))
        values = (np.arange(24).reshape(2, 3, 4) / 2 - 6).astype(dtype)
        for order, swaps, version in layouts:
            saved = np.asfortranarray(values) if order == "F" else values
            if swaps and saved.itemsize > 1:
                saved = saved.byteswap().view(saved.dtype.newbyteorder(">"))
            with open("x.npy", "wb") as file:
                np.lib.format.write_array(file, saved, version=version)
            expect(0, "run f.mlir --input x.npy --output same.npy --output wide.npy")
            same = np.load("same.npy")
            same = same.view(dtype) if same.dtype.kind == "V" else same
            for found in (same, np.load("wide.npy")):
                np.testing.assert_array_equal(found.astype("f8"), values.astype("f8"), name)
    print(f"{len(TYPES) * len(layouts)} .npy files agree with NumPy {np.__version__}")


def compare_attention() -> None:
    """Attention in f64, which rounds nothing that IREE does, passes; a wrong mask does not."""
    generator = np.random.default_rng(1)
    line = "check f.mlir --input q.npy --input k.npy --input v.npy --input m.npy --actual o.npy"
    for name, spread in itertools.product(("f32", "f16", "bf16"), (1, 1 / 64)):
        text = ATTENTION.replace("TYPE", "tensor<2x200x16xELEMENT>").replace("ELEMENT", name)
        Path("f.mlir").write_text(text.replace("MAP", "affine_map<(b, m, k, j, n) -> "))
        q, k, v = generator.standard_normal((3, 2, 200, 16)).astype(TYPES[name]).astype("f8")
        q *= spread
        for letter, array in zip("qkv", (q, k, v), strict=True):
            np.save(letter, array.astype(TYPES[name]))
        np.save("m", np.tri(200, dtype=bool))
        for offset in (0, 1):
            weights = np.exp(q @ k.transpose(0, 2, 1) / 8) * np.tri(200, k=offset)
            np.save("o", (weights @ v / weights.sum(-1, keepdims=True)).astype(TYPES[name]))
            expect(offset, line)
    print("check passes NumPy's attention and fails it with a mask that is one key off")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        compare_files()
        compare_attention()
