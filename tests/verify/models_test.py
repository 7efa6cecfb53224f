"""verify and run on deep functions: a small transformer with one layer changed."""

import json
import math
import random
import shlex
import struct
import unittest
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

from harness import CommandTest

LAYERS, CHANGED, TOKENS, WIDTH, WORDS = 10, 6, 8, 32, 50
TYPES = {
    "$X": f"tensor<{TOKENS}x{WIDTH}xf32>",
    "$T": f"tensor<{WIDTH}x{TOKENS}xf32>",
    "$S": f"tensor<{TOKENS}x{TOKENS}xf32>",
    "$W": f"tensor<{WIDTH}x{WIDTH}xf32>",
    "$R": f"tensor<{TOKENS}xf32>",
    "$I": f"tensor<{TOKENS}xi64>",
    "$E": f"tensor<{WORDS}x{WIDTH}xf32>",
}
START = """func.func @model(%ids: $I, %mask: $S, %table: $E, WEIGHTS) -> $X {
  %zx = arith.constant dense<0.0> : $X
  %zs = arith.constant dense<0.0> : $S
  %zr = arith.constant dense<0.0> : $R
  %lowest = arith.constant dense<0xFF800000> : $R
  %scale = arith.constant dense<0.125> : $S
  %wrong = arith.constant dense<0.25> : $S
  %log2e = arith.constant dense<1.44269502> : $S
  %et = tensor.empty() : $T
  %h0 = tensor.generate {
  ^bb0(%i: index, %j: index):
    %id = tensor.extract %ids[%i] : $I
    %row = arith.index_cast %id : i64 to index
    %e = tensor.extract %table[%row, %j] : $E
    tensor.yield %e : f32
  } : $X
"""
LAYER = """  %a@ = linalg.matmul ins(%h@, %q@ : $X, $W) outs(%zx : $X) -> $X
  %t@ = linalg.transpose ins(%h@ : $X) outs(%et : $T) permutation = [1, 0]
  %s@ = linalg.matmul ins(%a@, %t@ : $X, $T) outs(%zs : $S) -> $S
  %k@ = arith.mulf %s@, %scale : $S loc("<attention>.py":@:0)
  %m@ = arith.addf %k@, %mask : $S
  %x@ = linalg.reduce { arith.maximumf } ins(%m@ : $S) outs(%lowest : $R) dimensions = [1]
  %xb@ = linalg.broadcast ins(%x@ : $R) outs(%zs : $S) dimensions = [1]
  %d@ = arith.subf %m@, %xb@ : $S
  %e@ = math.exp %d@ : $S
  %u@ = linalg.reduce { arith.addf } ins(%e@ : $S) outs(%zr : $R) dimensions = [1]
  %ub@ = linalg.broadcast ins(%u@ : $R) outs(%zs : $S) dimensions = [1]
  %p@ = arith.divf %e@, %ub@ : $S
  %o@ = linalg.matmul ins(%p@, %h@ : $S, $X) outs(%h@ : $X) -> $X
  %NEXT = math.tanh %o@ : $X
"""
WRONG_SCALE = {"%s@, %scale": "%s@, %wrong"}
COMMUTED = {"%k@, %mask": "%mask, %k@"}
# Right over the reals, but a row that the lowest number masks overflows.
BASE_TWO = {
    "%m@ = arith.addf %k@, %mask : $S": "%n@ = arith.addf %k@, %mask : $S\n"
    "  %m@ = arith.mulf %n@, %log2e : $S",
    "math.exp ": "math.exp2 ",
}
# Right, but by a law that the prover does not have.
MIRRORED = {
    "%NEXT = math.tanh %o@ : $X": """%n@ = arith.negf %o@ : $X
  %r@ = math.tanh %n@ : $X
  %NEXT = arith.negf %r@ : $X"""
}


def model(change: dict[str, str]) -> str:
    text = START.replace("WEIGHTS", ", ".join(f"%q{i}: $W" for i in range(LAYERS)))
    for i in range(LAYERS):
        layer = LAYER
        for old, new in change.items() if i == CHANGED else ():
            layer = layer.replace(old, new)
        text += layer.replace("@", str(i)).replace("NEXT", f"h{i + 1}")
    text += f"  return %h{LAYERS} : $X\n}}\n"
    for name, spelled in TYPES.items():
        text = text.replace(name, spelled)
    return text


def line_of(text: str, name: str) -> int:
    return next(i for i, line in enumerate(text.splitlines(), 1) if line.startswith(f"  {name} ="))


Matrix = list[list[float]]


def product(left: Matrix, right: Matrix) -> Matrix:
    return [
        [
            sum(a * b for a, b in zip(row, column, strict=True))
            for column in zip(*right, strict=True)
        ]
        for row in left
    ]


def plain_model(ids: list[int], mask: Matrix, table: Matrix, weights: list[Matrix]) -> Matrix:
    hidden = [table[word] for word in ids]
    for weight in weights:
        scores = product(
            product(hidden, weight), [list(column) for column in zip(*hidden, strict=True)]
        )
        shares = [
            [math.exp(s / 8 + m) for s, m in zip(*rows, strict=True)]
            for rows in zip(scores, mask, strict=True)
        ]
        mixed = product([[share / sum(row) for share in row] for row in shares], hidden)
        hidden = [
            [math.tanh(a + b) for a, b in zip(*rows, strict=True)]
            for rows in zip(hidden, mixed, strict=True)
        ]
    return hidden


class Page(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.tags: list[tuple[str, dict[str, str | None]]] = []
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.append((tag, dict(attrs)))


class ModelsTest(CommandTest):
    def verify(self, status: int, change: dict[str, str], *options: str | Path) -> Any:
        files = self.write("before.mlir", model({})), self.write("after.mlir", model(change))
        return self.json(status, "verify", *options, *files)["functions"][0]

    def array(self, name: str, kind: str, shape: tuple[int, ...], values: list[Any]) -> Path:
        descriptor = {"f": "<f4", "q": "<i8"}[kind]
        header = f"{{'descr': '{descriptor}', 'fortran_order': False, 'shape': {shape}}}\n"
        start = b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode()
        (self.folder / name).write_bytes(start + struct.pack(f"<{len(values)}{kind}", *values))
        return self.folder / name

    def test_a_respelled_layer_is_proved(self) -> None:
        found = self.verify(0, COMMUTED)
        self.assertEqual(found["proved_ops"], found["ops"])

    def test_a_fault_is_named_on_both_sides(self) -> None:
        found = self.verify(1, WRONG_SCALE)
        line = line_of(model({}), f"%k{CHANGED}")
        self.assertEqual(found["line"], line)
        for side, factor in (("before", "0.125"), ("after", "0.25")):
            place = found["first_difference"][side]
            self.assertEqual(place["line"], line)
            self.assertEqual(place["message"], f"%s{CHANGED}[k, l] * {factor}")
            self.assertEqual(place["frontend_location"], f'"<attention>.py":{CHANGED}:0')

    def test_the_saved_layer_fails_alone_and_the_inputs_replay(self) -> None:
        found = self.verify(1, WRONG_SCALE, "--save", "saved")
        self.tileproof(1, *shlex.split(found["saved"]["layer"])[1:])
        layer = (self.folder / "saved/layer/after.mlir").read_text()
        self.assertLess(layer.count("\n"), 30)
        self.assertIn("%wrong", layer)
        example = found["counterexample"]
        replayed = self.json(0, *shlex.split(found["saved"]["replay"])[1:])["results"][0]
        row, column = example["element"]
        self.assertEqual(replayed["values"][row * WIDTH + column], float(example["after"]))

    def test_a_mask_that_overflows_one_layer_refutes_the_whole(self) -> None:
        found = self.verify(1, BASE_TWO)
        self.assertEqual(found["counterexample"]["after"], "nan")
        self.assertEqual(found["line"], line_of(model(BASE_TWO), f"%d{CHANGED}"))

    def test_a_range_that_rules_the_mask_out_leaves_a_caution(self) -> None:
        found = self.verify(0, BASE_TWO, "--range", "mask=-10000:0")
        self.assertIn("caution", found["details"])
        self.assertIn("inputs lie in the ranges given", found["assumptions"])

    def test_without_a_proof_it_says_how_far_it_came(self) -> None:
        found = self.verify(3, MIRRORED, "--timeout", "200")
        self.assertEqual((found["reached"], found["result_elements"]), (TOKENS * WIDTH,) * 2)
        self.assertRegex(found["details"], rf"proved  \d+ of {found['ops']} ops; stuck at line")
        self.assertLess(found["proved_ops"], found["ops"])

    def test_samples_are_what_is_tried(self) -> None:
        ids = self.array("ids.npy", "q", (TOKENS,), list(range(40, 40 + TOKENS)))
        self.verify(1, WRONG_SCALE, "--input", f"ids={ids}", "--save", "saved")
        saved = (self.folder / "saved/input0.npy").read_bytes()
        self.assertEqual(saved[-8 * TOKENS :], ids.read_bytes()[-8 * TOKENS :])

    def test_hints_that_do_not_fit_are_bad_input(self) -> None:
        short = self.array("short.npy", "q", (3,), [0, 1, 2])
        for words, cause in (
            (("--input", short), "but its input is i64 [3]"),
            (("--size", "ids=9"), "the sizes given for it are [9]"),
            (("--range", "idz=0:1"), "no argument idz"),
            (("--range", "ids=0.2:0.7"), "no i64 lies in the range"),
        ):
            self.assertIn(cause, self.verify(2, COMMUTED, *words)["message"])

    def test_the_page_stands_alone_and_marks_the_fault(self) -> None:
        self.verify(1, WRONG_SCALE, "--html", "page.html")
        text = (self.folder / "page.html").read_text()
        tags = Page(text).tags
        self.assertFalse({"script", "link", "img", "attention"} & {tag for tag, _ in tags})
        rows = [attrs["class"] for tag, attrs in tags if tag == "div" and "id" in attrs]
        self.assertEqual(rows.count("differs"), 1)
        self.assertGreater(rows.count("proved"), len(rows) / 2)
        self.assertRegex(text, rf"differs *</b>line \d+ *%k{CHANGED} arith.mulf")

    def test_run_agrees_with_plain_python(self) -> None:
        draw = random.Random(1)

        def matrix(rows: int, columns: int) -> Matrix:
            return [[draw.randint(-32, 32) / 64 for _ in range(columns)] for _ in range(rows)]

        ids = [draw.randrange(WORDS) for _ in range(TOKENS)]
        matrices = [matrix(TOKENS, TOKENS), matrix(WORDS, WIDTH)]
        matrices += [matrix(WIDTH, WIDTH) for _ in range(LAYERS)]
        words: list[str | Path] = ["--input", self.array("ids.npy", "q", (TOKENS,), ids)]
        for i, rows in enumerate(matrices):
            flat = [value for row in rows for value in row]
            words += ["--input", self.array(f"{i}.npy", "f", (len(rows), len(rows[0])), flat)]
        shown = self.tileproof(0, "run", "--json", self.write("model.mlir", model({})), *words)
        expected = plain_model(ids, matrices[0], matrices[1], matrices[2:])
        values = json.loads(shown.stdout)["results"][0]["values"]
        for value, wanted in zip(values, (value for row in expected for value in row), strict=True):
            self.assertAlmostEqual(value, wanted, delta=1e-4)


if __name__ == "__main__":
    unittest.main()
