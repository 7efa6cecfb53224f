"""`tileproof gate` and `tileproof verify --dump`, against the mock compiler."""

import json
import subprocess
import unittest
from typing import Any
from xml.etree import ElementTree

from harness import MOCK, CommandTest, adding, widening


def outcomes(report: Any) -> dict[str, str]:
    return {result["name"]: result["outcome"] for result in report["results"]}


class Gate(CommandTest):
    def test_passes_a_right_compiler(self) -> None:
        self.write("tests/a.mlir", "\ufeff" + adding().replace("\n", "\r\n"))
        self.write("tests/deep/b.mlir", widening())
        self.write("tests/notes.txt", "not a test")
        (self.folder / "tests/deep/loop").symlink_to("..")
        done = self.tileproof(0, "gate", "tests", "--", *MOCK, "{}", "--commute")
        self.assertEqual(
            done.stdout,
            "2 files, seed 1: 2 proved, 0 tested, 0 refuted, 0 unsupported\n",
        )
        self.assertFalse((self.folder / "findings").exists())

    def test_names_and_saves_the_first_pass_at_fault(self) -> None:
        self.write("a.mlir", widening() + "// -----\n" + adding())
        command = ["gate", ".", "--", *MOCK, "--commute", "--subtract", "--keep"]
        self.assertIn("first pass at fault: subtract", self.tileproof(1, *command).stdout)
        good, bad = self.json(1, *command)["results"]  # The saved pair is not taken for a test.
        self.assertEqual(good["outcome"], "proved")
        self.assertEqual((bad["outcome"], bad["line"], bad["pass"]), ("refuted", 6, "subtract"))
        self.assertIn("addi %y, %x", (self.folder / bad["saved"] / "before.mlir").read_text())
        self.assert_refuted_pair(bad["saved"])

    def test_looks_past_states_that_it_cannot_read(self) -> None:
        self.write("a.mlir", widening() + adding())
        report = self.json(1, "gate", "a.mlir", "--", *MOCK, "--unsign", "--lower")
        self.assertEqual(outcomes(report), {"@widen": "refuted", "@add": "unsupported"})
        self.write("a.mlir", adding().replace("arith.addi", "arith.muli") + adding("second"))
        report = self.json(1, "gate", "a.mlir", "--", *MOCK, "--hide", "--reveal", "--subtract")
        self.assertEqual(report["results"][1]["pass"], "subtract")

    def test_ranks_unsupported_ops(self) -> None:
        self.write("a.mlir", adding() + adding("again") + widening())
        report = self.json(4, "gate", "a.mlir", "--", *MOCK, "--hide")
        self.assertEqual(report["unsupported_ops"], [{"op": "secret.add", "count": 2}])
        done = self.tileproof(0, "gate", "a.mlir", "--accept", "unsupported", "--", *MOCK, "--hide")
        self.assertIn("2  secret.add", done.stdout)

    def test_tells_kinds_of_failure_apart(self) -> None:
        self.write("a.mlir", adding())
        for option, outcome, status in [
            ("--crash-on=addi", "crash", 1),
            ("--hang-on=addi", "hang", 1),
            ("--break-on=addi", "invalid-output", 1),
            ("--garble", "invalid-output", 1),
            ("--rename", "invalid-output", 1),
            ("--reject=addi", "rejected", 2),
        ]:
            with self.subTest(option):
                limit = "0.3" if outcome == "hang" else "60"
                words = [
                    "a.mlir",
                    "--compile-timeout",
                    limit,
                    "--",
                    *MOCK,
                    "--keep",
                    option,
                ]
                (result,) = self.json(status, "gate", *words)["results"]
                self.assertEqual(result["outcome"], outcome)
                if status == 1:
                    self.assertEqual(self.about(result["saved"])["outcome"], outcome)
                if outcome == "crash":
                    self.assertEqual(result["pass"], "crash-on")

    def test_knows_verifier_errors_that_name_no_op(self) -> None:
        self.write("a.mlir", adding())
        for error in [  # As MLIR 19 and 22 word them.
            "expected 'tensor<4x2xf32>' for the packed domain value, got 'tensor<2x2xf32>'",
            "the shape of output is not large enough to hold the packed data.",
            "mismatch in inner tile sizes specified and shaped of tiled dimension",
            "packed rank != (unpacked rank + num tiling factors), got 3 != 2",
            "packed rank must equal unpacked rank + tiling factors",
            "invalid inner_dims_pos vector",
            "invalid outer_dims_perm vector",
            "invalid zero tile factor",
            "expected type to be 'tensor<2xf32>' or a rank-reduced version. (size mismatch)",
            "slice along dimension 0 runs out-of-bounds: 9 >= 8",
            "offset 0 is out-of-bounds: 9 >= 8",
            "expected rank to be smaller or equal to the other rank.",
            "expected element type to be 'f32'",
            "expected offsets to be non-negative, but got -1",
            "specified type 'tensor<3xf32>' does not match the inferred type 'tensor<4xf32>'",
        ]:
            with self.subTest(error):
                report = self.json(1, "gate", "a.mlir", "--", *MOCK, f"--say={error}")
                self.assertEqual(report["results"][0]["outcome"], "invalid-output")

    def test_follows_run_lines(self) -> None:
        header = """// DEFINE: %{pass} = --keep
// REDEFINE: %{pass} = --commute
// RUN: my-opt %s %{pass} -split-input-file \\
// RUN:   -verify-diagnostics -o %t 2>&1 | FileCheck %s --check-prefix="A|B"
// RUN: my-opt < %s -split-input-file --keep | my-opt '--subtract' > %t && cat %t
// RUN: not my-opt %s --garble
// RUN: my-opt %s --library=%configured
"""
        failing = "// expected-error @+1 {{no}}\nnonsense\n"
        self.write(
            "t/a.mlir",
            header + adding() + "// -----\n" + failing + "// -----\n" + adding(),
        )
        self.write("t/b.mlir", "// XFAIL: *\n// RUN: my-opt %s --subtract\n" + adding())
        self.write(
            "t/c.mlir",
            "// REQUIRES: asserts\n// RUN: my-opt %s --debug\n" + adding("c"),
        )
        self.write("t/Inputs/data.mlir", "nonsense")
        report = self.json(1, "gate", "--lit", "t", "--", *MOCK)
        first, second = "[--commute -verify-diagnostics]", "[--keep | --subtract]"
        self.assertEqual(
            outcomes(report),
            {
                f"@add {first}": "proved",
                f"chunk {first}": "skipped",
                f"@add {first} #2": "proved",
                f"@add {second}": "refuted",
                f"chunk {second}": "skipped",
                f"@add {second} #2": "refuted",
                "chunk [--garble]": "skipped",
                "chunk [--library=%configured]": "skipped",
                "chunk [--subtract]": "skipped",
                "@c [--debug]": "skipped",
            },
        )
        self.assertEqual(report["results"][3]["pass"], "subtract")

    def test_shards_cover_each_file_once(self) -> None:
        for number in range(3):
            self.write(f"{number}.mlir", adding(f"f{number}"))
        names: list[str] = []
        for part in range(1, 5):
            names += outcomes(self.json(0, "gate", ".", "--shard", f"{part}/4", "--", *MOCK))
        self.assertEqual(names, ["@f0", "@f1", "@f2"])
        self.assertEqual(
            list(outcomes(self.json(0, "gate", ".", "--jobs", "3", "--", *MOCK))), names
        )

    def test_keeps_odd_names_as_text(self) -> None:
        name = 'a <b>&"c",:%\n$(d).mlir'
        self.write(name, adding() + widening())
        done = self.tileproof(
            1, "gate", ".", "--github", "--junit", "j.xml", "--", *MOCK, "--unsign"
        )
        (annotation,) = (line for line in done.stdout.splitlines() if line.startswith("::"))
        self.assertTrue(
            annotation.startswith('::error file=./a <b>&"c"%2C%3A%25%0A$(d).mlir,line=5,')
        )
        (suite,) = ElementTree.parse(self.folder / "j.xml").getroot()
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("2", "1"))
        self.assertEqual([[part.tag for part in case] for case in suite], [[], ["failure"]])
        self.assertEqual(suite[1].get("file"), "./" + name)

    def test_refuses_bad_requests(self) -> None:
        self.write("a.mlir", adding())
        self.write("empty/no-function.mlir", "")
        self.write("binary.mlir", "\0")
        self.write("later.json", '{"format": 2}')
        self.write("broken.json", "{")
        for words, message in [
            (["a.mlir"], "name the compiler"),
            (["missing.mlir", "--", *MOCK], "cannot read missing.mlir"),
            (["binary.mlir", "--", *MOCK], "not text"),
            (["empty", "--", *MOCK], "no function to compare"),
            (["a.mlir", "--", "./no-such-compiler"], "cannot run ./no-such-compiler"),
            (["a.mlir", "--shard", "0/2", "--", *MOCK], "--shard wants"),
            (["a.mlir", "--update-baseline", "--", *MOCK], "wants --baseline"),
            (
                ["a.mlir", "--baseline", "later.json", "--", *MOCK],
                "needs a later tileproof",
            ),
            (["a.mlir", "--baseline", "broken.json", "--", *MOCK], "broken.json:1:1"),
        ]:
            with self.subTest(message):
                done = self.tileproof(2, "gate", *words)
                self.assertIn(message, done.stdout + done.stderr)


class Baseline(CommandTest):
    def gate(self, status: int, *passes: str) -> dict[str, str]:
        words = [str(self.folder / "t"), "--baseline", "ci/known.json", "--", *MOCK, *passes]
        results = self.json(status, "gate", *words)["results"]
        return {result["name"]: result["baseline"] for result in results}

    def test_fails_only_on_what_is_worse(self) -> None:
        self.write("t/a.mlir", "// Moved down a line.\n" + widening() + adding())
        stored = {
            "format": 1,
            "files": {"../t/a.mlir": {"@widen": "refuted", "@add": "proved"}},
        }
        self.write("ci/known.json", json.dumps(stored))
        self.assertEqual(self.gate(0, "--unsign"), {"@widen": "known", "@add": "known"})
        self.assertEqual(self.gate(0, "--keep")["@widen"], "improved")
        self.assertEqual(self.gate(1, "--unsign", "--subtract")["@add"], "new")
        self.assertEqual(self.gate(1, "--hide")["@add"], "lost-proof")
        self.assertEqual(self.gate(1, "--crash-on=extsi")["@widen"], "new")

    def test_an_update_keeps_other_files(self) -> None:
        gone = self.write("gone.mlir", adding())
        self.write("a.mlir", widening())
        self.write("b.mlir", adding())
        update = [
            "--baseline",
            "known.json",
            "--update-baseline",
            "--",
            *MOCK,
            "--unsign",
        ]
        self.tileproof(0, "gate", "a.mlir", gone, *update)
        gone.unlink()
        self.tileproof(0, "gate", "b.mlir", *update)
        self.assertEqual(
            json.loads((self.folder / "known.json").read_text()),
            {
                "format": 1,
                "files": {
                    "a.mlir": {"@widen": "refuted"},
                    "b.mlir": {"@add": "proved"},
                },
            },
        )


class Dump(CommandTest):
    def record(self, *passes: str) -> None:
        source = self.write("a.mlir", adding() + widening())
        command = [*MOCK, str(source), "--mlir-print-ir-after-all", *passes]
        log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        self.write(
            "log",
            "a warning\n" + log.replace("\n}\n", "\n}\na.mlir:1:1: remark: noise\n"),
        )

    def test_names_the_pass(self) -> None:
        self.record("--keep", "--commute", "--subtract", "--keep")
        self.assertIn(
            "first pass at fault: subtract",
            self.tileproof(1, "verify", "--dump", "log").stdout,
        )
        bad, good = self.json(1, "verify", "--dump", "log", "--save", "out")["results"]
        self.assertEqual((bad["pass"], good["outcome"], good["passes"]), ("subtract", "proved", 3))
        self.assert_refuted_pair(bad["saved"])

    def test_checks_the_first_pass_only_with_the_input(self) -> None:
        self.record("--unsign", "--commute")
        self.assertIn(
            "unsign, is not checked",
            self.tileproof(0, "verify", "--dump", "log").stdout,
        )
        self.assertEqual(
            self.json(1, "verify", "--dump", "log", "a.mlir")["results"][1]["pass"],
            "unsign",
        )

    def test_an_unreadable_last_state_is_no_proof(self) -> None:
        self.record("--keep", "--commute", "--hide")
        self.assertEqual(self.json(4, "verify", "--dump", "log")["results"][0]["pass"], "hide")

    def test_refuses_a_log_without_dumps(self) -> None:
        self.write("log", adding())
        self.assertIn(
            "no function in two dumps",
            self.tileproof(2, "verify", "--dump", "log").stderr,
        )


if __name__ == "__main__":
    unittest.main()
