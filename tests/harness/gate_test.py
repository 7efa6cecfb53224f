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
            "2 files, seed 1: 1 proved, 0 tested, 0 refuted, 0 unsupported, 1 unchanged\n",
        )
        self.assertFalse((self.folder / "findings").exists())

    def test_names_and_saves_the_first_pass_at_fault(self) -> None:
        self.write("a.mlir", widening() + "// -----\n" + adding())
        command = ["gate", ".", "--", *MOCK, "--commute", "--subtract", "--keep"]
        self.assertIn("first pass at fault: subtract", self.tileproof(1, *command).stdout)
        good, bad = self.json(1, *command)["results"]  # The saved pair is not taken for a test.
        self.assertEqual(good["outcome"], "unchanged")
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

    def test_a_pass_that_declines_is_no_fault(self) -> None:
        self.write("a.mlir", adding())
        report = self.json(2, "gate", "a.mlir", "--", *MOCK, "--say='func.func' op has no range")
        self.assertEqual(outcomes(report), {"@add": "rejected"})
        self.write("a.mlir", "// expected-warning @+1 {{no}}\n" + adding() + "// -----\n")
        self.write("b.mlir", adding())
        report = self.json(2, "gate", ".", "--", *MOCK, "--silence")
        self.assertEqual(report["results"][0]["outcome"], "skipped")
        self.assertEqual(report["results"][-1]["outcome"], "rejected")

    def test_a_changed_signature_is_no_fault(self) -> None:
        self.write("a.mlir", adding())
        report = self.json(4, "gate", "a.mlir", "--", *MOCK, "--narrow")
        self.assertEqual(outcomes(report), {"@add": "unsupported"})

    def test_asks_for_generic_form_where_it_cannot_read(self) -> None:
        self.write("a.mlir", "\n" + adding())
        report = self.json(0, "gate", "a.mlir", "--", *MOCK, "--commute", "--respell")
        self.assertEqual(outcomes(report), {"@add": "proved"})
        self.write("a.mlir", "\n" + widening() + adding())
        bad, _ = self.json(1, "gate", "a.mlir", "--", *MOCK, "--unsign", "--respell")["results"]
        self.assertEqual((bad["outcome"], bad["line"], bad["pass"]), ("refuted", 2, "unsign"))
        self.assert_refuted_pair(bad["saved"])

    def test_checks_or_counts_every_function(self) -> None:
        nested = f"flow.executable private @e {{\nbuiltin.module {{\n{adding('inner')}}}\n}}\n"
        self.write("a.mlir", nested + adding("foreign").replace("func.func", "llvm.func"))
        report = self.json(1, "gate", "a.mlir", "--", *MOCK, "--subtract")
        self.assertEqual(outcomes(report), {"@inner": "refuted", "@foreign": "unsupported"})

    def test_judges_a_private_function_through_its_callers(self) -> None:
        caller = """func.func @main(%x: tensor<4xi32>) -> tensor<4xi32> {
  %y = arith.constant dense<NUMBER> : tensor<4xi32>
  %r = call @add(%x, %y) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}
"""
        private = adding().replace("@add", "private @add")
        for number, status, outcome in [("0", 0, "proved"), ("1", 1, "refuted")]:
            self.write("a.mlir", private + caller.replace("NUMBER", number))
            report = self.json(status, "gate", "a.mlir", "--", *MOCK, "--subtract")
            self.assertEqual(outcomes(report), {"@add": "skipped", "@main": outcome})
            self.write("b.mlir", (self.folder / "a.mlir").read_text().replace("addi", "subi"))
            self.assertEqual(self.json(status, "verify", "a.mlir", "b.mlir")["verdict"], outcome)
        self.write("a.mlir", private)
        self.tileproof(1, "gate", "a.mlir", "--", *MOCK, "--subtract")

    def test_a_comment_skips_one_function(self) -> None:
        self.write("a.mlir", "// tileproof: skip known to be wrong\n" + adding() + adding("next"))
        report = self.json(1, "gate", "a.mlir", "--", *MOCK, "--subtract")
        self.assertEqual(outcomes(report), {"@add": "skipped", "@next": "refuted"})
        self.assertEqual(report["skipped"], [{"reason": "known to be wrong", "count": 1}])
        self.write("a.mlir", "// tileproof: skip\n" + adding())
        self.assertIn("skip REASON", self.tileproof(2, "gate", "a.mlir", "--", *MOCK).stdout)

    def test_a_comment_states_a_precondition(self) -> None:
        for condition, status in [("%x >= 0", 0), ("%x + 1 >= 0", 1), ("dim(%y, 0) > 1", 2)]:
            self.write("a.mlir", f"// tileproof: assume {condition}\n" + widening())
            self.tileproof(status, "gate", "a.mlir", "--accept", "tested", "--", *MOCK, "--unsign")

    def test_a_precondition_may_name_the_inputs_of_a_dispatch(self) -> None:
        text = """#layout = #hal.pipeline.layout<constants = 1, bindings = [
  #hal.pipeline.binding<storage_buffer>]>
func.func @f() -> i32 {
  %n = hal.interface.constant.load layout(#layout) ordinal(0) : i32
  %in = hal.interface.binding.subspan layout(#layout) binding(0) : memref<i8>
  %x = memref.load %in[] : memref<i8>
  %wide = arith.extsi %x : i8 to i32
  %r = arith.muli %wide, %n : i32
  return %r : i32
}
"""
        for condition, status in [
            ("%binding(0) >= 0", 0),
            ("%constant(0) == 0", 0),
            ("%constant(0) == 1", 1),
            ("%binding(1) >= 0", 2),
        ]:
            self.write("a.mlir", f"// tileproof: assume {condition}\n{text}")
            self.tileproof(status, "gate", "a.mlir", "--accept", "tested", "--", *MOCK, "--unsign")

    def test_a_comment_lowers_the_precision(self) -> None:
        self.write("a.mlir", "// tileproof-file: precision i8\n" + widening() + adding())
        report = self.json(1, "gate", "a.mlir", "--", *MOCK, "--unsign", "--subtract")
        self.assertEqual(outcomes(report), {"@widen": "proved", "@add": "refuted"})
        self.write("a.mlir", "// tileproof: precision i4, i32\n" + widening())
        (result,) = self.json(1, "gate", "a.mlir", "--", *MOCK, "--unsign")["results"]
        self.assertIn("taken at i32", result["message"])

    def test_zeroes_empty_tensors_only_when_asked(self) -> None:
        text = """func.func @sum(%x: tensor<4xi32>) -> tensor<4xi32> {
  %y = tensor.empty() : tensor<4xi32>
  %r = arith.addi %x, %y : tensor<4xi32>
  %s = arith.addi %r, %r : tensor<4xi32>
  return %s : tensor<4xi32>
}
"""
        self.write("a.mlir", text)
        self.tileproof(2, "gate", "a.mlir", "--", *MOCK, "--commute")
        (result,) = self.json(0, "gate", "a.mlir", "--zero-empty", "--", *MOCK, "--commute")[
            "results"
        ]
        self.assertIn("with empty tensors taken as zeros", result["message"])
        self.write("a.mlir", "// tileproof: zero-empty\n" + text)
        (result,) = self.json(2, "gate", "a.mlir", "--", *MOCK, "--subtract")["results"]
        self.assertEqual(result["outcome"], "bad-input")
        self.assertIn("returns a different value", result["details"])

    def test_follows_run_lines(self) -> None:
        header = """// DEFINE: %{pass} = --keep
// REDEFINE: %{pass} = --commute
// RUN: my-opt %s %{pass} -split-input-file \\
// RUN:   -verify-diagnostics -o %t 2>&1 | FileCheck %s --check-prefix="A|B"
// RUN: my-opt < %s -split-input-file --keep | my-opt '--subtract' > %t && cat %t
// RUN: not my-opt %s --garble
// RUN: my-opt %s --library=%configured
// RUN: %other %s
// RUN: my-translate %s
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
                "chunk [--library=%configured]": "unsupported",
                "chunk [%other]": "unsupported",
                "chunk [my-translate]": "skipped",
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
        self.write("later.json", '{"format": 3}')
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
        stored = json.loads((self.folder / "known.json").read_text())
        self.assertEqual((stored["format"], list(stored["files"])), (2, ["a.mlir", "b.mlir"]))
        self.assertEqual(stored["files"]["a.mlir"]["@widen"]["outcome"], "refuted")
        self.assertEqual(stored["files"]["b.mlir"], {"@add": "unchanged"})

    def record(self, *words: str) -> None:
        (self.folder / "ci").mkdir(exist_ok=True)
        self.tileproof(0, "gate", "t", "--baseline", "ci/known.json", "--update-baseline", *words)

    def test_one_failure_does_not_hide_another(self) -> None:
        self.write("t/a.mlir", adding())
        self.record("--", *MOCK, "--subtract")
        self.assertEqual(self.gate(0, "--subtract"), {"@add": "known"})
        self.assertEqual(self.gate(1, "--commute", "--subtract"), {"@add": "new"})

        # Other code that is wrong in the same way is the same failure.
        unused = "%unused = arith.constant 1 : i32\n  return"
        self.write("t/a.mlir", adding().replace("return", unused))
        self.assertEqual(self.gate(0, "--subtract"), {"@add": "known"})

        self.record("--", *MOCK, "--crash-on=addi")
        self.assertEqual(self.gate(0, "--keep", "--crash-on=addi"), {"@add": "known"})
        self.record("--", *MOCK, "--say=no range at line 3")
        self.assertEqual(self.gate(0, "--say=no range at line 14"), {"@add": "known"})
        self.assertEqual(self.gate(2, "--say=no target"), {"@add": "new"})

    def test_migrates_format_1(self) -> None:
        self.write("t/a.mlir", adding())
        self.write("ci/known.json", '{"format": 1, "files": {"../t/a.mlir": {"@add": "refuted"}}}')
        done = self.tileproof(
            0, "gate", "t", "--baseline", "ci/known.json", "--", *MOCK, "--subtract"
        )
        self.assertIn("--update-baseline records that", done.stderr)
        self.record("--", *MOCK, "--subtract")
        self.assertEqual(self.gate(1, "--commute", "--subtract"), {"@add": "new"})

    def test_survives_edits_of_run_lines(self) -> None:
        def standings(status: int, *runs: str) -> list[str]:
            self.write("t/a.mlir", "".join(f"// RUN: my-opt %s {r}\n" for r in runs) + adding())
            words = ["--lit", "t", "--baseline", "ci/known.json", "--", *MOCK]
            return [r["baseline"] for r in self.json(status, "gate", *words)["results"]]

        self.write(
            "t/a.mlir", "// RUN: my-opt %s --commute\n// RUN: my-opt %s --subtract\n" + adding()
        )
        self.record("--lit", "--", *MOCK)
        self.assertEqual(standings(0, "--subtract --keep", "--keep --commute"), ["known", "known"])
        self.assertEqual(
            standings(0, "--keep", "--commute", "--keep --subtract")[1:], ["known"] * 2
        )
        self.assertEqual(standings(1, "--commute --hide", "--subtract"), ["lost-proof", "known"])


class StandIn(CommandTest):
    def test_is_the_compiler_unless_a_function_fails(self) -> None:
        self.write("a.mlir", adding())
        done = self.tileproof(0, "stand-in", "--log", "log", "--", *MOCK, "a.mlir", "--commute")
        self.assertEqual((done.stdout, done.stderr), (adding().replace("%x, %y :", "%y, %x :"), ""))
        done = self.tileproof(1, "stand-in", "--log", "log", "--", *MOCK, "--subtract", "a.mlir")
        self.assertEqual(done.stdout, adding().replace("addi", "subi"))
        self.assertIn("a.mlir:1: refuted: @add [--subtract]", done.stderr)
        reports = [json.loads(line) for line in (self.folder / "log").read_text().splitlines()]
        self.assertEqual([r["results"][0]["outcome"] for r in reports], ["proved", "refuted"])

        done = self.tileproof(1, "stand-in", "--", *MOCK, "a.mlir", "--reject=addi")
        self.assertEqual(done.stderr, "a.mlir:2:1: error: cannot compile this\n")
        self.tileproof(-9, "stand-in", "--", *MOCK, "a.mlir", "--crash-on=addi")

    def test_checks_what_is_piped_in(self) -> None:
        done = self.tileproof(1, "stand-in", "--", *MOCK, "--subtract", piped=adding())
        self.assertEqual(done.stdout, adding().replace("addi", "subi"))
        self.assertIn("refuted: @add", done.stderr)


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
        self.assertEqual(
            (bad["pass"], good["outcome"], good["passes"]), ("subtract", "unchanged", 3)
        )
        self.assert_refuted_pair(bad["saved"])

    def test_a_lone_function_keeps_its_weights_and_callees(self) -> None:
        main = """func.func @main(%x: tensor<4xi32>) -> tensor<4xi32> {
  %w = arith.constant dense_resource<w> : tensor<4xi32>
  %r = call @add(%x, %w) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}
"""
        add = adding().replace("@add", "private @add")
        weights = '{-# dialect_resources: {builtin: {w: "0x04000000' + "01000000" * 4 + '"}} #-}\n'
        self.write("a.mlir", add + main + weights)
        dumps = [
            ("swap", main.replace("@add(%x, %w)", "@add(%w, %x)")),
            ("break", add.replace("addi", "subi")),
            ("last", main),
        ]
        heading = "// -----// IR Dump After SomePass: {}{{a=1 b=2}} //----- //\n"
        self.write("log", "".join(heading.format(name) + text for name, text in dumps))
        _, result = self.json(1, "verify", "--dump", "log", "a.mlir", "--save", "out")["results"]
        self.assertEqual((result["pass"], result["steps"]["proved"]), ("break", 1))
        self.assert_refuted_pair(result["saved"])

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
