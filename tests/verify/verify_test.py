"""The verify command as a user runs it."""

import json
import shlex
import struct
import subprocess
import unittest
from pathlib import Path

from harness import TILEPROOF, CommandTest, adding, widening

PAIRS = Path(__file__).parents[2] / "corpus" / "pairs"
UNKNOWN = """func.func @odd(%x: f32) -> f32 {
  %r = acme.twist %x : f32
  return %r : f32
}
"""
ENCODED = """#e = #iree_encoding.encoding<operand_index = 0, op_type = matmul,
  element_types = [f32, f32, f32], iteration_sizes = [32, 32, 4],
  user_indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>,
                        affine_map<(m, n, k) -> (m, n)>]>
func.func @f(%x: tensor<32x4xf32, #e>) -> tensor<32x4xf32, #e> attributes {
  hal.executable.target = #hal.executable.target<"llvm-cpu", "elf",
    {target_triple = "x86_64-unknown-linux", cpu_features = "FEATURES"}>} {
  return %x : tensor<32x4xf32, #e>
}
"""
TANH = """func.func @tanh(%x: f32) -> f32 {
  %r = math.tanh %x : f32
  return %r : f32
}
"""
MIRRORED_TANH = TANH.replace(
    "%r = math.tanh %x", "%n = arith.negf %x : f32\n  %t = math.tanh %n : f32\n  %r = arith.negf %t"
)


def pair(name: str) -> tuple[Path, Path]:
    return PAIRS / name / "before.mlir", PAIRS / name / "after.mlir"


class VerifyTest(CommandTest):
    def files(self, before: str, after: str) -> tuple[Path, Path]:
        return self.write("before.mlir", before), self.write("after.mlir", after)

    def test_a_refutation_shows_both_formulas(self) -> None:
        shown = self.tileproof(1, "verify", *pair("miscompiles/specialize-matmul-drops-transpose"))
        self.assertIn("after.mlir:3:10: refuted: @f returns a different value", shown.stdout)
        self.assertRegex(shown.stdout, r"inputs  %lhs\[., .\] = 1, %rhs\[., .\] = 1, all else 0")
        self.assertRegex(shown.stdout, r"before .* sum over k < 3 of %lhs\[., k\] \* %rhs\[., k\]")
        self.assertRegex(shown.stdout, r"after .* sum over k < 3 of %lhs\[., k\] \* %rhs\[k, .\]")

    def test_a_function_that_is_never_defined_is_shown_its_cause(self) -> None:
        """Many sizes fit the slice; none also fits the reshape, unless the slice is empty."""
        text = """func.func @f(%x: tensor<?xf32>, %n: index) -> tensor<?x2xf32> {
  %part = tensor.extract_slice %x[100] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  %rows = affine.apply affine_map<(n) -> (ROWS)>(%n)
  %r = tensor.expand_shape %part [[0, 1]] output_shape [%rows, 2]
      : tensor<?xf32> into tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}
"""
        for rows, words in [("n + 1", "for every input:"), ("n", "are empty; otherwise")]:
            function = text.replace("ROWS", rows)
            shown = self.tileproof(2, "verify", *self.files(function, function))
            self.assertRegex(
                shown.stderr, rf"before.mlir:4:8: .* {words} a size of \d+ is expanded"
            )

    def test_says_whether_tiles_are_those_of_the_layout(self) -> None:
        """IREE's tile for an f32 matmul is 16x16x1 with AVX-512, and 8x8x1 with AVX2."""
        packed = "tensor<2x4x16x1xf32>"
        after = f"func.func @f(%x: {packed}) -> {packed} {{\n  return %x : {packed}\n}}\n"
        for features, summary, words in [
            ("+avx512f", "same", "has [16, 1], as `tileproof layout` chooses"),
            ("+avx,+avx2", "different", "has [16, 1]; `tileproof layout` chooses [8, 1]"),
        ]:
            files = self.files(ENCODED.replace("FEATURES", features), after)
            self.assertIn(words, self.tileproof(0, "verify", *files).stdout)
            self.assertEqual(self.json(0, "verify", *files)["functions"][0]["tiles"], summary)

    def test_follows_a_function_that_is_renamed_in_its_executable(self) -> None:
        def executable(name: str, function: str) -> str:
            return f"flow.executable private @{name} {{\nbuiltin.module {{\n{function}}}\n}}\n"

        before = executable("a", adding("first")) + executable("b", TANH)
        wrong = adding("first_4xi32").replace("addi", "subi")
        after = executable("b", TANH.replace("@tanh", "@tanh_f32")) + executable("a", wrong)
        functions = self.json(1, "verify", *self.files(before, after))["functions"]
        self.assertEqual([f["verdict"] for f in functions], ["refuted", "proved"])

    def test_an_overwrite_names_the_store_and_the_load(self) -> None:
        for name, store, load in [
            ("eliminate-empty-writes-buffer-early", "linalg.fill", "memref.load"),
            ("bufferize-loop-yields-one-twice", "memref.store", "return"),
        ]:
            before, after = pair(f"buffers-faulty/{name}")
            lines = list(enumerate(after.read_text().splitlines(), 1))
            first, second = (max(n for n, line in lines if op in line) for op in (store, load))
            shown = self.tileproof(1, "verify", before, after).stdout
            self.assertIn(f"line {first} overwrites what line {second} needs to read", shown)

    def test_sizes_are_the_smallest_that_fail(self) -> None:
        whole = """func.func @f(%x: tensor<?xi8>) -> tensor<?xi8> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xi8>
  %m = affine.min affine_map<(n) -> (n)>(%n)
  %r = tensor.extract_slice %x[0] [%m] [1] : tensor<?xi8> to tensor<?xi8>
  return %r : tensor<?xi8>
}"""
        found = self.json(1, "verify", *self.files(whole, whole.replace("-> (n)", "-> (n, 900)")))
        example = found["functions"][0]["counterexample"]
        self.assertEqual(example["fault"], "shape")
        self.assertEqual(example["inputs"], [{"name": "%x", "shape": [901]}])
        self.assertEqual((example["before"], example["after"]), ("[901]", "[900]"))

    def test_a_proof_lists_only_what_it_assumes(self) -> None:
        exact = self.json(0, "verify", *pair("layout/vnni-mm4d-i8"))["functions"][0]
        self.assertEqual(exact["assumptions"], [])
        padded = self.json(0, "verify", *pair("layout/mmt4d-matmul-f32-dynamic"))["functions"][0]
        self.assertIn("in any order", " ".join(padded["assumptions"]))
        self.assertIn("sign of a zero", " ".join(padded["assumptions"]))

    def test_statuses_take_precedence_in_order(self) -> None:
        before, after = adding() + TANH, adding() + MIRRORED_TANH
        self.tileproof(3, "verify", *self.files(before, after))
        self.tileproof(0, "verify", "--accept", "tested", *self.files(before, after))
        before, after = before + UNKNOWN, after + UNKNOWN
        self.assertIn("acme.twist", self.tileproof(4, "verify", *self.files(before, after)).stdout)
        self.tileproof(3, "verify", "--accept", "unsupported", *self.files(before, after))
        missing = self.tileproof(2, "verify", *self.files(before + adding("gone"), after))
        self.assertIn("@gone", missing.stderr)
        files = self.files(
            before + adding("gone") + widening(), after + widening().replace("extsi", "extui")
        )
        counts = self.json(1, "verify", *files)["counts"]
        self.assertEqual((counts.pop("undecided"), set(counts.values())), (0, {1}))
        self.tileproof(0, "verify", "--function", "@add", *files)

    def test_comparing_nothing_is_bad_input(self) -> None:
        self.tileproof(2, "verify", *self.files("", adding()))
        self.tileproof(2, "verify", *self.files(adding().replace("@", "private @"), ""))
        self.tileproof(2, "verify", "--function", "other", *self.files(adding(), adding()))
        self.tileproof(2, "verify", "-", "-")

    def test_signatures_must_agree(self) -> None:
        for after, cause in (
            (adding().replace("4x", "5x"), "argument 0 of @add is i32[4] before and i32[5] after"),
            (widening("add"), "2 arguments"),
        ):
            self.assertIn(cause, self.tileproof(4, "verify", *self.files(adding(), after)).stdout)

    def test_a_time_out_is_no_pass(self) -> None:
        shown = self.tileproof(5, "verify", "--timeout", "1e-9", *pair("large/vnni-mm4d-i8"))
        self.assertIn("time-out", shown.stdout)
        late = ("verify", "--timeout", "1e-9", *pair("large/vnni-mm4d-i8"))
        self.tileproof(5, *late, "--accept", "tested,unsupported")
        self.tileproof(0, *late, "--accept", "undecided")

    def test_standard_input_with_a_mark_and_crlf(self) -> None:
        before, after = pair("layout/vnni-mm4d-i8")
        text = b"\xef\xbb\xbf" + after.read_bytes().replace(b"\n", b"\r\n")
        subprocess.run([TILEPROOF, "verify", before, "-"], input=text, check=True)

    def test_saved_inputs_replay(self) -> None:
        before = widening() + widening('"a b/c"')
        files = self.files(before, before.replace("extsi", "extui"))
        found = self.json(1, "verify", "--save", "new/it's", *files)
        for function in found["functions"]:
            folder = self.folder / function["saved"]["folder"]
            record = json.loads((folder / "counterexample.json").read_text())
            self.assertEqual((record["format"], record["inputs"]), (1, ["input0.npy"]))
            inputs = struct.unpack("4b", (folder / "input0.npy").read_bytes()[-4:])
            self.assertEqual(sorted(inputs), [-1, 0, 0, 0])
            replayed = self.json(0, *shlex.split(record["replay"])[1:])
            self.assertEqual(replayed["results"][0]["values"], [x % 256 for x in inputs])

    def test_an_input_too_large_to_build_is_not_saved(self) -> None:
        signed = """func.func @f(%x: tensor<?xi8>) -> i64 {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xi8>
  %low = arith.index_cast %n : index to i32
  %r = arith.extsi %low : i32 to i64
  return %r : i64
}"""
        files = self.files(signed, signed.replace("extsi", "extui"))
        folder = files[0].parent / "saved"
        shown = self.tileproof(1, "verify", "--save", folder, *files).stdout
        self.assertIn("is not saved", shown)
        self.assertEqual([path.name for path in folder.iterdir()], ["counterexample.json"])

    def test_obligations_are_whole_scripts(self) -> None:
        files = pair("loops/forall-matmul-f32-dynamic-mlir22")
        found = self.json(0, "verify", "--dump-smt", "smt", *files)
        scripts = list((self.folder / "smt").iterdir())
        self.assertEqual(len(scripts), found["functions"][0]["obligations"])
        self.assertIn("(check-sat)", scripts[0].read_text())

    def test_a_folder_that_cannot_be_made_is_an_error(self) -> None:
        blocker = self.write("file", "kept")
        files = pair("loops/forall-matmul-f32-dynamic-mlir22")
        self.tileproof(2, "verify", "--dump-smt", "file/smt", *files)
        self.tileproof(2, "verify", "--save", "file", *pair("layout-faulty/k-one-residue"))
        self.assertEqual(blocker.read_text(), "kept")


if __name__ == "__main__":
    unittest.main()
