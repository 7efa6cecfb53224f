"""Running cases through `tileproof run`, and holding the results against a reference's."""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from function import DTYPES, Array, Function, Suite, is_float

BUILD = Path(os.environ.get("TILEPROOF_BUILD", "build")).resolve()
TILEPROOF = BUILD / "tileproof"
IREE_DIALECTS = (
    "amdgpu.",
    "flow.",
    "hal.",
    "iree_",
    "stream.",
    "util.",
    "arith.scaling_",
    "builtin.unrealized",
    "vector.vscale",
)
NEON_OPS = ("arm_neon.", "llvm.extractvalue")
UNEXECUTED = Path(__file__).with_name("unexecuted.txt")
SPLIT = "// -----\n"


def suite_from_options(description: str | None) -> tuple[Suite, str]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", metavar="REGEX", help="run the cases so named")
    options = parser.parse_args()
    return Suite(options.seed), options.only


def output_of(command: Sequence[str | Path], text: str = "") -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed with status {done.returncode}:\n{done.stderr[:4000]}")
    return done.stdout


def reprinted(functions: Sequence[Function], *command: str) -> list[str]:
    """Each function as a tool prints it, or "" where that tool rejects it."""
    text = SPLIT.join(function.text() for function in functions)
    done = subprocess.run(
        [*command, "--split-input-file"], input=text, capture_output=True, text=True, check=False
    )
    chunks = [chunk.strip() for chunk in done.stdout.split(SPLIT)]
    if len(chunks) != len(functions):
        sys.exit(f"{command[0]} printed {len(chunks)} of {len(functions)}:\n{done.stderr[-4000:]}")
    return chunks


def supported_ops() -> set[str]:
    return set(output_of([TILEPROOF, "ops"]).split())


def unexecuted_ops() -> set[str]:
    """From lines such as "op, op: reason". One without a reason excuses nothing."""
    rows = re.findall(r"(?m)^([\w., ]+): +\S", UNEXECUTED.read_text())
    return {op.strip() for row in rows for op in row.split(",")}


def ops_in(text: str) -> set[str]:
    return set(re.findall(r"\b[a-z_]+(?:\.\w+)+", re.sub("//.*", "", text)))


def difference(function: Function, element: str, got: Array, expected: Array) -> str:
    if got.shape != expected.shape:
        return f"has shape {got.shape} instead of {expected.shape}"
    agrees = got == expected
    if is_float(element):
        unit = float(np.spacing(np.ones(1, DTYPES[element]))[0])
        slack = (function.relative_tolerance * unit, function.absolute_tolerance * unit)
        got, expected = got.astype(np.float64), expected.astype(np.float64)
        agrees = np.isclose(got, expected, *slack, equal_nan=True)
        if function.signed_zeros:
            agrees &= np.isnan(got) | (np.signbit(got) == np.signbit(expected))
    if np.all(agrees):
        return ""
    at = tuple(int(i) for i in np.argwhere(np.atleast_1d(~agrees))[0])[: got.ndim]
    return f"is {got[at]} instead of {expected[at]} at {list(at)}"


class Comparison:
    """Keeps the files of each case in a folder under the build, to rerun a failure by hand."""

    def __init__(self, title: str) -> None:
        self.folder = BUILD / "conformance" / title
        self.failures: list[str] = []
        self.ops_met: set[str] = set()
        self.cases = self.runs = 0

    def save_inputs(self, function: Function) -> list[Path]:
        folder = self.folder / function.name
        folder.mkdir(parents=True, exist_ok=True)
        paths = [folder / f"input{i}.npy" for i in range(len(function.arguments))]
        for path, (_, data) in zip(paths, function.arguments, strict=True):
            np.save(path, data)
        return paths

    def check(self, function: Function, forms: dict[str, str], expected: Sequence[Array]) -> None:
        """`forms` are texts of the function by name; empty and repeated ones are skipped."""
        self.cases += 1
        inputs = self.save_inputs(function)
        tried = {""}
        for form, text in forms.items():
            if text in tried:
                continue
            tried.add(text)
            source = self.folder / function.name / f"{form}.mlir"
            source.write_text(text)
            self.runs += 1
            self.ops_met |= ops_in(text)
            problem = next(filter(None, self.problems(function, source, inputs, expected)), "")
            if problem:
                self.failures.append(f"{source}: {problem}")
                break

    @staticmethod
    def problems(
        function: Function, source: Path, inputs: Sequence[Path], expected: Sequence[Array]
    ) -> Iterable[str]:
        count = len(expected) + function.written_globals
        outputs = [source.with_name(f"output{i}.npy") for i in range(count)]
        command = [str(TILEPROOF), "run", str(source), "--function", function.name]
        command += [word for path in inputs for word in ("--input", str(path))]
        command += [word for path in outputs for word in ("--output", str(path))]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            yield f"status {done.returncode}: {done.stderr}{done.stdout}".strip()
        for i, (result, path) in enumerate(zip(function.results, outputs, strict=False)):
            got = np.load(path).view(DTYPES[result.element])
            problem = difference(function, result.element, got, expected[i])
            yield problem and f"result {i} {problem}"

    def finish(self, ops_to_cover: set[str]) -> None:
        """Each of these ops must have been met, or else have a reason in UNEXECUTED."""
        excused = unexecuted_ops()
        missed = ops_to_cover - self.ops_met - excused
        self.failures += [
            f"{op} has no case, and no reason in {UNEXECUTED}" for op in sorted(missed)
        ]
        stale = (excused & ops_to_cover & self.ops_met) | (excused - supported_ops())
        self.failures += [f"{op} needs no line in {UNEXECUTED}" for op in sorted(stale)]
        for failure in self.failures:
            print(failure)
        print(
            f"{self.cases} functions, {self.runs} runs, {len(ops_to_cover)} ops"
            f" ({len(ops_to_cover & excused)} not executed): {len(self.failures)} failures"
        )
        sys.exit(1 if self.failures or not self.runs else 0)
