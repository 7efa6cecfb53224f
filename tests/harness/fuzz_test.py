"""`tileproof fuzz` and `tileproof reduce`, against the mock compiler."""

import json
import shutil
import signal
import subprocess
import time
import unittest
from typing import Any

from harness import MOCK, TILEPROOF, CommandTest, adding, widening


class Fuzz(CommandTest):
    def fuzz(self, status: int, options: str, *passes: str) -> Any:
        return self.json(status, "fuzz", *options.split(), "--", *MOCK, *passes)

    def progress(self) -> int:
        files = (self.folder / "findings").glob("progress/*.json")
        return sum(json.loads(file.read_text())["functions"] for file in files)

    def test_finds_nothing_in_a_right_compiler_and_resumes(self) -> None:
        report = self.fuzz(0, "--count 12 --verify-all", "--keep")
        self.assertEqual((report["functions"], report["findings"]), (12, []))
        self.assertEqual(report["counts"]["proved"] + report["counts"]["tested"], 12)
        done = self.tileproof(0, "fuzz", "--count", "3", "--", *MOCK, "--keep")
        self.assertIn("resumed after 12: 3 unchanged, 0 proved", done.stdout)
        self.assertEqual(self.fuzz(0, "--count 1 --shard 2/2", "--keep")["resumed_at"], 0)

    def test_shrinks_and_saves_a_miscompile(self) -> None:
        finding = self.fuzz(1, "--count 32", "--keep", "--subtract")["findings"][0]
        self.assertEqual(finding["pass"], "subtract")
        self.assert_refuted_pair(finding["folder"])
        before = (self.folder / finding["folder"] / "before.mlir").read_text()
        self.assertLessEqual(before.count("\n"), 10)
        self.assertIn(before, (self.folder / finding["folder"] / "report.md").read_text())
        self.assertIn("--subtract before.mlir | tileproof", self.about(finding["folder"])["replay"])

        # A copy is part of the campaign that it is copied into, and of no other command's.
        shutil.copytree(self.folder / "findings", self.folder / "merged")
        self.assertTrue(
            self.fuzz(1, "--count 1 --seed 2 --out merged", "--keep", "--subtract")["findings"]
        )
        self.assertEqual(self.fuzz(0, "--count 1 --out merged", "--keep")["findings"], [])

    def test_saves_the_schedule_of_a_miscompile(self) -> None:
        finding = self.fuzz(1, "--count 48 --schedules")["findings"][0]
        self.assertIn(
            "tile_using_for", (self.folder / finding["folder"] / "schedule.mlir").read_text()
        )
        self.assertIn(
            "schedule.mlir --transform-interpreter",
            self.about(finding["folder"])["command"],
        )
        self.assertEqual(
            self.json(1, "reduce", finding["folder"], "--", *MOCK)["outcome"], "refuted"
        )

    def test_a_failing_function_costs_the_others_nothing(self) -> None:
        failures = set()
        for option, outcome in [
            ("reject", "rejected"),
            ("crash-on", "crash"),
            ("break-on", "invalid-output"),
        ]:
            report = self.fuzz(0, "--count 8 --keep-unproved", f"--{option}=xi32")
            counts = report["counts"]
            self.assertEqual(counts["unchanged"] + counts[outcome], 8)
            self.assertEqual(
                {found["outcome"] for found in report["findings"]},
                {outcome} - {"rejected"},
            )
            failures.add(counts[outcome])
        self.assertEqual(len(failures), 1)
        self.assertIn(failures.pop(), range(1, 8))
        self.assertTrue(list(self.folder.glob("findings/unproved/rejected-*/input.mlir")))

    def test_loses_nothing_to_a_signal(self) -> None:
        for number in (signal.SIGKILL, signal.SIGTERM):
            before = self.progress()
            command = [TILEPROOF, "fuzz", "--", *MOCK, "--keep"]
            environment = {**self.environment, "TMPDIR": str(self.folder)}
            with subprocess.Popen(
                command, cwd=self.folder, env=environment, stdout=subprocess.DEVNULL
            ) as running:
                while self.progress() == before and running.poll() is None:
                    time.sleep(0.01)
                running.send_signal(number)
            self.assertEqual(running.returncode, -number)
        done = self.progress()
        self.assertEqual(self.fuzz(0, "--count 1", "--keep")["resumed_at"], done)

    def test_refuses_bad_requests(self) -> None:
        self.write("file", "")
        self.assertIn("name the compiler", self.tileproof(2, "fuzz").stderr)
        self.assertIn("unknown option --typo", self.fuzz(2, "", "--typo")["error"]["message"])
        self.assertIn("cannot make", self.fuzz(2, "--out file")["error"]["message"])
        self.assertEqual(self.fuzz(2, "--count 2", "--reject=tensor<")["counts"]["rejected"], 2)
        (progress,) = self.folder.glob("findings/progress/*.json")
        progress.write_text('{"format": 2}')
        self.assertIn("later tileproof", self.fuzz(2, "", "--reject=tensor<")["error"]["message"])


MODEL = """// A model.
#map = affine_map<(d0, d1) -> (d0, d1)>
#unused = affine_map<(d0) -> (d0)>
func.func @model(%x: tensor<64x48xi8>, %bias: tensor<64x48xi32>,
                 %spare: f32) -> tensor<48x64xi32> {
  %twice = arith.addi %x, %x : tensor<64x48xi8>
  %wide = linalg.generic {indexing_maps = [#map, #map],
                          iterator_types = ["parallel", "parallel"]}
      ins(%twice : tensor<64x48xi8>) outs(%bias : tensor<64x48xi32>) {
  ^bb0(%in: i8, %out: i32):
    %0 = arith.extsi %in : i8 to i32
    %1 = arith.addi %0, %out : i32
    linalg.yield %1 : i32
  } -> tensor<64x48xi32>
  %empty = tensor.empty() : tensor<48x64xi32>
  %r = linalg.transpose ins(%wide : tensor<64x48xi32>) outs(%empty : tensor<48x64xi32>)
      permutation = [1, 0]
  return %r : tensor<48x64xi32>
}
"""


class Reduce(CommandTest):
    def test_leaves_only_what_the_miscompile_needs(self) -> None:
        self.write("big.mlir", "".join(adding(f"f{number}") for number in range(20)) + MODEL)
        report = self.json(
            1,
            "reduce",
            "big.mlir",
            "--out",
            "small",
            "--",
            *MOCK,
            "--commute",
            "--unsign",
        )
        self.assertEqual(report["pass"], "unsign")
        for needless in ("@f", "addi", "transpose", "#unused", "%spare", "48", "//"):
            self.assertNotIn(needless, report["program"])
        self.assertNotIn("--commute", report["compiler"])
        self.assertEqual((self.folder / "small/before.mlir").read_text(), report["program"])
        self.assert_refuted_pair("small")

    def test_shrinks_a_crash(self) -> None:
        self.write("big.mlir", adding() + "// -----\n" + widening())
        done = self.tileproof(1, "reduce", "big.mlir", "--", *MOCK, "--crash-on=extsi")
        self.assertTrue(done.stdout.startswith("// crash: "))
        self.assertTrue(done.stdout.endswith("\n" + widening().replace("<4x", "<2x")))
        self.assertNotIn("@add", done.stdout)

    def test_damages_nothing(self) -> None:
        source = self.write("case/before.mlir", widening())
        self.assertIn(
            "no failure to reduce",
            self.tileproof(2, "reduce", "case", "--", *MOCK).stderr,
        )
        done = self.tileproof(2, "reduce", "case", "--out", "case", "--", *MOCK, "--unsign")
        self.assertIn("not empty", done.stderr)
        self.assertEqual(source.read_text(), widening())


if __name__ == "__main__":
    unittest.main()
