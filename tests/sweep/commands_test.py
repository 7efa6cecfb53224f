"""The run, check, inputs and test commands, run as a user would, without NumPy."""

import ast
import json
import math
import os
import random
import struct
import subprocess
import tempfile
import unittest
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unittest import mock

CODES = {"f4": "f", "f8": "d", "f2": "e", "i4": "i", "i1": "b", "u1": "B", "u2": "H"}
Matrix = list[list[float]]

MATMUL = """
func.func @matmul(%a: tensor<?x?xIN>, %b: tensor<?x?xIN>, %c: tensor<?x?xOUT>) -> tensor<?x?xOUT> {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xIN>, tensor<?x?xIN>)
                     outs(%c : tensor<?x?xOUT>) -> tensor<?x?xOUT>
  return %r : tensor<?x?xOUT>
}"""
SEVERAL = """
func.func @softmax(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %r = linalg.softmax dimension(1) ins(%x : tensor<2x3xf32>) outs(%x : tensor<2x3xf32>)
      -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
func.func @same(%x: tensor<2xi8>) -> tensor<2xi8> { return %x : tensor<2xi8> }
func.func @nothing() -> tensor<2xf32> {
  %e = tensor.empty() : tensor<2xf32>
  return %e : tensor<2xf32>
}
func.func @unknown(%x: f32) -> f32 {
  %r = "some.op"(%x) : (f32) -> f32
  return %r : f32
}"""

SQUARE = """
func.func @square(%x: tensor<3xf32>) -> tensor<3xf32> {
  %r = arith.mulf %x, %x : tensor<3xf32>
  return %r : tensor<3xf32>
}"""
STANDARDIZE = """
func.func @standardize(%x: TYPE, %mean: TYPE, %variance: TYPE) -> (TYPE, TYPE) {
  %centred = arith.subf %x, %mean : TYPE
  %factor = math.rsqrt %variance : TYPE
  %y = arith.mulf %centred, %factor : TYPE
  return %y, %x : TYPE, TYPE
}""".replace("TYPE", "tensor<32xf32>")
NARROWED = """
func.func @narrowed(%x: tensor<3xf32>) -> tensor<3xf32> {
  %narrow = arith.truncf %x FLAGS : tensor<3xf32> to tensor<3xbf16>
  %r = arith.extf %narrow : tensor<3xbf16> to tensor<3xf32>
  return %r : tensor<3xf32>
}"""
LAYER = """
  %m{n} = linalg.matmul ins(%x{n}, %w : tensor<8x8xf32>, tensor<8x8xf32>)
                        outs(%zero : tensor<8x8xf32>) -> tensor<8x8xf32>
  %x{next} = math.tanh %m{n} : tensor<8x8xf32>"""
LAYER_COUNT = 12


def rounded(value: float, code: str) -> float:
    return float(struct.unpack(code, struct.pack(code, value))[0])


def sum_in_f32(terms: Sequence[float]) -> float:
    total = 0.0
    for term in terms:
        total = rounded(total + rounded(term, "f"), "f")
    return total


def product(a: Matrix, b: Matrix, c: Matrix) -> list[float]:
    columns = list(zip(*b, strict=True))
    return [
        math.fsum([old, *(x * y for x, y in zip(row, column, strict=True))])
        for row, olds in zip(a, c, strict=True)
        for column, old in zip(columns, olds, strict=True)
    ]


class Commands(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "several.mlir").write_text(SEVERAL)

    def tileproof(self, status: int, line: str, *more: str) -> str:
        command = [os.environ["TILEPROOF"], *line.split(), *more]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout if "--json" in command else done.stdout + done.stderr

    def report(self, status: int, line: str, *more: str) -> Any:
        return json.loads(self.tileproof(status, line, *more, "--json"))

    def save(self, name: str, kind: str, shape: tuple[int, ...], values: Sequence[float]) -> None:
        header = repr({"descr": "<" + kind, "fortran_order": False, "shape": shape}).encode()
        data = struct.pack(
            f"<H{len(header)}s{len(values)}{CODES[kind]}", len(header), header, *values
        )
        (self.folder / name).write_bytes(b"\x93NUMPY\1\0" + data)

    def load(self, name: str) -> Matrix:
        data = (self.folder / name).read_bytes()
        start = 10 + int.from_bytes(data[8:10], "little")
        header = ast.literal_eval(data[10:start].decode())
        code, width = CODES[header["descr"][1:]], header["shape"][-1]
        return [list(row) for row in struct.iter_unpack(f"<{width}{code}", data[start:])]

    def matmul(self, operands: str, result: str) -> None:
        (self.folder / "m.mlir").write_text(MATMUL.replace("IN", operands).replace("OUT", result))

    def random_problem(self, kind: str, m: int, n: int, k: int) -> list[float]:
        generator = random.Random(1)
        for name, shape in (("a.npy", (m, k)), ("b.npy", (k, n)), ("c.npy", (m, n))):
            self.save(name, kind, shape, [generator.gauss(0, 1) for _ in range(math.prod(shape))])
        return product(self.load("a.npy"), self.load("b.npy"), self.load("c.npy"))

    INPUTS = "m.mlir --input a.npy --input b.npy --input c.npy"

    def test_run_prints_small_results_and_undefined_behaviour(self) -> None:
        self.matmul("f32", "f32")
        self.save("a.npy", "f4", (1, 2), [1, 2])
        self.save("b.npy", "f4", (2, 2), [3, 4, 5, math.inf])
        self.save("c.npy", "f4", (1, 2), [0.5, 0])
        self.assertIn("f32 [1, 2]\n  13.5 inf\n", self.tileproof(0, f"run {self.INPUTS}"))
        self.assertEqual(
            self.report(0, f"run {self.INPUTS}")["results"][0]["values"], [13.5, "inf"]
        )
        self.assertIn("1 results", self.tileproof(2, f"run {self.INPUTS} --output x --output y"))
        self.assertIn("cannot write", self.tileproof(2, f"run {self.INPUTS} --output no/x"))
        self.save("c.npy", "f4", (1, 3), [0, 0, 0])
        self.assertIn("m.mlir:3:8: undefined behaviour", self.tileproof(1, f"run {self.INPUTS}"))
        self.assertEqual(self.report(1, f"run {self.INPUTS}")["undefined_behaviour"]["line"], 3)
        self.assertIn(
            "undefined behaviour", self.tileproof(2, f"check {self.INPUTS} --actual c.npy")
        )
        self.save("c.npy", "f8", (1, 2), [0, 0])
        self.assertIn("holds f64, not f32", self.tileproof(2, f"run {self.INPUTS}"))

    def test_functions_are_chosen_by_name(self) -> None:
        self.save("x.npy", "u1", (2,), [255, 1])
        self.assertIn("give --function", self.tileproof(2, "run several.mlir"))
        self.assertIn("no function called", self.tileproof(2, "run several.mlir --function g"))
        self.tileproof(0, "run several.mlir --function @same --input x.npy --output y.npy")
        self.assertEqual(self.load("y.npy"), [[-1, 1]])
        self.assertIn("2 undefined", self.tileproof(0, "run several.mlir --function nothing"))
        self.assertIn(
            "some.op", self.tileproof(4, "inputs several.mlir --function unknown --out d")
        )
        self.save("z.npy", "f4", (2,), [0, 0])
        line = "check several.mlir --function nothing --actual z.npy"
        self.assertIn("no element to compare", self.tileproof(2, line))

    def test_check_bounds_small_and_large_products(self) -> None:
        self.matmul("f32", "f32")
        for m, n, k in ((3, 4, 50), (90, 100, 160)):
            right = self.random_problem("f4", m, n, k)
            self.save("r.npy", "f4", (m, n), right)
            self.assertIn("within", self.tileproof(0, f"check {self.INPUTS} --actual r.npy"))
            self.tileproof(0, f"run {self.INPUTS} --output ran.npy")
            ran = [value for row in self.load("ran.npy") for value in row]
            self.assertLess(max(abs(x - y) for x, y in zip(ran, right, strict=True)), 1e-5)
            right[n + 2] += 0.01
            right[2 * n + 3] = math.nan
            self.save("r.npy", "f4", (m, n), right)
            found = self.report(1, f"check {self.INPUTS} --actual r.npy")["results"][0]
            self.assertEqual((found["wrong"], found["first_wrong"]), (2, [1, 2]))
        self.assertIn("the shape is", self.tileproof(1, f"check {self.INPUTS} --actual a.npy"))
        self.assertIn("give --actual", self.tileproof(2, f"check {self.INPUTS}"))
        self.tileproof(2, f"check {self.INPUTS} --actual r.npy --actual r.npy")

    def test_check_expects_narrow_sums_to_be_kept_in_f32(self) -> None:
        self.matmul("f16", "f16")
        right = self.random_problem("f2", 4, 5, 1500)
        line = f"check {self.INPUTS} --actual r.npy"
        self.save("r.npy", "f2", (4, 5), right)
        self.assertLessEqual(self.report(0, line)["results"][0]["worst_ulps"], 0.5)
        self.save("r.npy", "f2", (4, 5), [1.2 * value for value in right])
        self.assertRegex(self.tileproof(3, line), r"less accurate(.|\n)*which is 20(\.\d)?%")
        self.assertEqual(self.report(3, line)["results"][0]["inaccurate"], 20)
        self.save("a.npy", "f2", (4, 1500), [60000] * 6000)
        self.tileproof(3, line)

    def test_check_measures_the_loss_on_the_data_at_hand(self) -> None:
        self.matmul("f32", "f32")
        k, tenth = 16384, rounded(0.1, "f")
        self.save("a.npy", "f4", (1, k), [tenth] * k)
        self.save("b.npy", "f4", (k, 1), [1] * k)
        self.save("c.npy", "f4", (1, 1), [0])
        self.save("r.npy", "f4", (1, 1), [sum_in_f32([tenth] * k)])
        line = f"check {self.INPUTS} --actual r.npy"
        self.assertGreater(self.report(0, line)["results"][0]["worst_error"], 0.1)
        generator = random.Random(1)
        self.save("a.npy", "f4", (1, k), [generator.uniform(0, 0.2) for _ in range(k)])
        terms = self.load("a.npy")[0]
        self.save("r.npy", "f4", (1, 1), [sum_in_f32(terms[::-1])])
        self.tileproof(0, line)
        self.save("r.npy", "f4", (1, 1), [math.fsum(terms) - 0.1])
        self.tileproof(3, line)

    def test_check_allows_flushing_of_subnormal_numbers_only(self) -> None:
        (self.folder / "s.mlir").write_text(SQUARE)
        self.save("x.npy", "f4", (3,), [2**-70, 2**-60, 3])
        for squares, status in (([2**-140, 2**-120], 0), ([0, 2**-120], 0), ([0, 0], 1)):
            self.save("r.npy", "f4", (3,), [*squares, 9])
            self.tileproof(status, "check s.mlir --input x.npy --actual r.npy")
        self.matmul("f32", "f32")
        for name, value in (("a", 2**-130), ("b", 2**100), ("c", 0), ("r", 0)):
            self.save(f"{name}.npy", "f4", (1, 1), [value])
        self.tileproof(0, f"check {self.INPUTS} --actual r.npy")

    def test_check_allows_a_factor_to_be_distributed_and_no_more(self) -> None:
        (self.folder / "s.mlir").write_text(STANDARDIZE)
        xs, r = [100 + i / 1024 for i in range(32)], rounded(3**-0.5, "f")
        for name, values in (("x", xs), ("mean", [100] * 32), ("variance", [3] * 32)):
            self.save(f"{name}.npy", "f4", (32,), values)
        line = "check s.mlir --input x.npy --input mean.npy --input variance.npy --actual y.npy"
        fused = [x * r - rounded(100 * r, "f") for x in xs]
        self.assertNotEqual(fused[0], 0)
        for shift, status in ((0, 0), (2e-4, 1)):
            self.save("y.npy", "f4", (32,), [y + shift for y in fused])
            self.tileproof(status, f"{line} --actual x.npy")
        self.save("y.npy", "f4", (32,), fused)
        self.save("copy.npy", "f4", (32,), [x + 2**-17 for x in xs])
        self.tileproof(1, f"{line} --actual copy.npy")

    def test_check_lets_a_rounding_be_skipped_only_under_contract(self) -> None:
        self.save("x.npy", "f4", (3,), [1.001, 2.003, 3.005])
        for flags, status in (("", 1), ("fastmath<contract>", 0)):
            (self.folder / "n.mlir").write_text(NARROWED.replace("FLAGS", flags))
            self.tileproof(status, "check n.mlir --input x.npy --actual x.npy")

    def test_check_judges_a_deep_function_by_its_noise(self) -> None:
        t = "tensor<8x8xf32>"
        layers = "".join(LAYER.format(n=n, next=n + 1) for n in range(LAYER_COUNT))
        (self.folder / "d.mlir").write_text(
            f"func.func @deep(%x0: {t}, %w: {t}) -> {t} {{\n"
            f"  %zero = arith.constant dense<0.0> : {t}{layers}\n"
            f"  return %x{LAYER_COUNT} : {t}\n}}"
        )
        self.tileproof(0, "inputs d.mlir --out d")
        x, w = self.load("d/input0.npy"), self.load("d/input1.npy")
        for _ in range(LAYER_COUNT):
            flat = [rounded(math.tanh(rounded(v, "f")), "f") for v in product(x, w, [[0] * 8] * 8)]
            x = [flat[i : i + 8] for i in range(0, 64, 8)]
        line = "check d.mlir --input d/input0.npy --input d/input1.npy --actual r.npy"
        self.save("r.npy", "f4", (8, 8), flat)
        self.tileproof(0, line)
        flat[9] += 0.001
        self.save("r.npy", "f4", (8, 8), flat)
        self.assertEqual(self.report(1, line)["results"][0]["first_wrong"], [1, 1])

    def test_arrays_are_read_as_people_save_them(self) -> None:
        self.matmul("bf16", "bf16")
        one, two, three, seven = 0x3F80, 0x4000, 0x4040, 0x40E0
        self.save("a.npy", "u2", (1, 1), [two])
        self.save("b.npy", "u2", (1, 1), [three])
        with zipfile.ZipFile(self.folder / "ab.npz", "w", zipfile.ZIP_DEFLATED) as archive:
            for name in ("a.npy", "b.npy"):
                archive.write(self.folder / name, name)
        tensors = {
            name: {"dtype": dtype, "shape": [1, 1], "data_offsets": [2 * i, 2 * i + 2]}
            for i, (name, dtype) in enumerate((("c", "BF16"), ("r:0", "BF16"), ("half", "F16")))
        }
        header = json.dumps({"__metadata__": {}, **tensors}).encode()
        data = struct.pack(f"<Q{len(header)}s3H", len(header), header, one, seven, 0)
        (self.folder / "t.safetensors").write_bytes(data)
        (self.folder / "short.safetensors").write_bytes(data[:-3])
        (self.folder / "short.npz").write_bytes((self.folder / "ab.npz").read_bytes()[:-9])
        line = "check m.mlir --input ab.npz:a --input ab.npz:b --input t.safetensors:c --actual"
        self.assertIn("exactly right", self.tileproof(0, line, "t.safetensors:r:0"))
        self.assertIn("is 1, not 7", self.tileproof(1, line, "t.safetensors:c"))
        for path, words in (
            ("ab.npz", "several arrays (a, b)"),
            ("ab.npz:z", "no array called z"),
            ("a.npy:a", "has no names"),
            ("t.safetensors:half", "holds f16, not bf16"),
            ("short.safetensors:r:0", "cut short"),
            ("short.npz:a", "damaged"),
        ):
            self.assertIn(words, self.tileproof(2, line, path))

    def test_inputs_show_operands_that_are_narrowed(self) -> None:
        self.matmul("f32", "f32")
        self.tileproof(0, "inputs m.mlir --out d --sizes 6,300,?,5")
        for position in range(3):
            operands = [self.load(f"d/mantissa{position}/input{i}.npy") for i in range(3)]
            expected = [v for row in self.load(f"d/mantissa{position}/expected0.npy") for v in row]
            self.assertEqual(product(*operands), expected)
            operands[position] = [[rounded(v, "e") for v in row] for row in operands[position]]
            self.assertNotEqual(product(*operands), expected)

    def test_inputs_are_exact(self) -> None:
        cases = (("f32", "f32", ""), ("f16", "f16", "2,5000,?,3"), ("i8", "i32", "90x160x?x100"))
        for operands, result, sizes in cases:
            self.matmul(operands, result)
            made = self.report(0, "inputs m.mlir --out d/e", *(["--sizes", sizes] if sizes else []))
            self.assertTrue(made["exact"])
            expected = [value for row in self.load("d/e/expected0.npy") for value in row]
            self.assertEqual(expected, product(*(self.load(f"d/e/input{i}.npy") for i in range(3))))
            self.assertGreater(len(set(expected)), 3)
            line = "check m.mlir " + " ".join(f"--input d/e/input{i}.npy" for i in range(3))
            self.assertIn("exactly right", self.tileproof(0, line + " --actual d/e/expected0.npy"))
        self.assertIn("found no sizes", self.tileproof(2, "inputs m.mlir --out d --sizes 1,2,3"))
        self.assertIn("6 dynamic", self.tileproof(2, "inputs m.mlir --out d --sizes 1,1,1,1,1,1,1"))
        self.assertIn("--sizes wants", self.tileproof(2, "inputs m.mlir --out d --sizes 1,"))
        self.assertIn("give --out", self.tileproof(2, "inputs m.mlir"))
        self.assertIn("cannot create", self.tileproof(2, "inputs m.mlir --out m.mlir/d"))

    def test_inputs_come_with_a_bound_where_rounding_cannot_be_avoided(self) -> None:
        self.assertIn(
            "not exact", self.tileproof(0, "inputs several.mlir --function softmax --out d")
        )
        files = (self.load(f"d/{kind}0.npy") for kind in ("input", "expected", "bound"))
        for scores, weights, bounds in zip(*files, strict=True):
            for score, weight, bound in zip(scores, weights, bounds, strict=True):
                self.assertLessEqual(
                    abs(weight - math.exp(score) / sum(map(math.exp, scores))), bound
                )
                self.assertLess(bound, 1e-5)

    def test_every_abi_passes_a_naive_kernel(self) -> None:
        library = os.environ["BLAS_LIBRARY"]
        abis = """cblas_sgemm cblas_dgemm cblas_dgemm64_ sgemm_ dgemm_64_ cblas_sgemm_batch
            cblas_sgemm_batch_strided dnnl_sgemm dnnl_gemm_u8s8s32 dnnl_gemm_s8s8s32""".split()
        self.assertLessEqual(set(abis), set(self.tileproof(0, "test --list").split()))
        for abi in abis:
            found = self.report(0, f"test --abi {abi} --effort 1 --all-spellings --lib", library)
            self.assertGreater(found["kernels"][0]["cases"], 100)
        chatty = self.report(
            0, "test --abi cblas_sgemm --symbol chatty_sgemm --effort 1 --lib", library
        )
        self.assertEqual(chatty["verdict"], "passed")

    def test_faults_are_status_1_and_replay(self) -> None:
        (self.folder / "here.so").symlink_to(os.environ["BLAS_LIBRARY"])
        line = "test --lib here.so --abi cblas_sgemm --max-findings 1"
        crash = self.report(1, f"{line} --symbol crashing_sgemm")["kernels"][0]
        self.assertEqual((crash["finding"], crash["replay"]), ("crash", "v1,m=1,n=1,k=5"))
        self.tileproof(1, f"{line} --symbol crashing_sgemm --replay", crash["replay"])
        self.assertIn("1 cases", self.tileproof(0, f"{line} --replay", crash["replay"]))
        self.tileproof(1, f"{line} --symbol unconjugated_sgemm --all-spellings")
        self.assertIn("NaN", self.tileproof(1, f"{line} --symbol nan_blind_sgemm"))
        self.tileproof(0, f"{line} --symbol nan_blind_sgemm --effort 2 --assume finite")
        for mistake in (
            "--symbol absent",
            "--assume nothing",
            "--effort 0",
            "--kernel k",
            "--abi x",
        ):
            self.assertIn("error", self.report(2, f"{line} {mistake}"))
        self.assertIn("absent.so", self.tileproof(2, "test --lib absent.so --abi cblas_sgemm"))
        self.tileproof(2, "test --abi cblas_sgemm")

    def test_a_baseline_waives_a_known_fault_and_no_other(self) -> None:
        (self.folder / "here.so").symlink_to(os.environ["BLAS_LIBRARY"])
        line = "test --lib here.so --abi cblas_sgemm --symbol twice_faulty_sgemm --effort 2"
        self.assertIn("cannot read", self.tileproof(2, f"{line} --baseline b.json"))
        self.assertIn(
            "beta is taken", self.tileproof(0, f"{line} --baseline b.json --update-baseline")
        )
        self.assertIn("waived", self.tileproof(0, f"{line} --baseline b.json"))
        with mock.patch.dict(os.environ, SECOND_FAULT="1"):
            both = self.tileproof(1, line)
            new = self.report(1, f"{line} --baseline b.json")["kernels"][0]
        self.assertIn("beta is taken to be 1", both)
        self.assertIn("K tail dropped", both)
        self.assertIn("K to reach 9", new["cause"])
        self.assertTrue(new["faults"][0]["waived"])
        (self.folder / "b.json").write_text('{"kernel_baseline": 1, "kernels": {"k": [{}]}}')
        self.assertIn("no baseline", self.tileproof(2, f"{line} --baseline b.json"))

    def test_plugins(self) -> None:
        zoo = os.environ["ZOO_LIBRARY"]
        line = "test --abi plugin --effort 1 --kernel"
        self.assertIn("vnni-mm4d: passed", self.tileproof(0, f"{line} vnni-mm4d --lib", zoo))
        self.assertIn("NaN does not", self.tileproof(1, f"{line} nan-becomes-zero --lib", zoo))
        self.assertIn("no kernel called", self.tileproof(2, f"{line} absent --lib", zoo))
        self.assertIn(
            "tileproof_plugin", self.tileproof(2, f"{line} k --lib", os.environ["BLAS_LIBRARY"])
        )


if __name__ == "__main__":
    unittest.main()
