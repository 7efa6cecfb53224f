"""Takes modules that IREE compiles and runs through `tileproof inputs` and `tileproof check`."""

import re
import subprocess
import sys
from pathlib import Path

import iree_cases
import iree_runner
import numpy as np
from comparison import BUILD, TILEPROOF, output_of, suite_from_options
from function import Function


def status_of_check(source: Path, inputs: list[Path], actual: Path) -> int:
    command = [str(TILEPROOF), "check", str(source), "--actual", str(actual)]
    command += [word for path in inputs for word in ("--input", str(path))]
    return subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode


def problems_of(function: Function, seed: int) -> list[str]:
    folder = BUILD / "conformance" / "iree-module" / function.name
    folder.mkdir(parents=True, exist_ok=True)
    source = folder / "source.mlir"
    source.write_text(function.text())
    output_of([TILEPROOF, "inputs", source, "--out", folder, "--seed", str(seed)])
    inputs = sorted(folder.glob("input*.npy"))
    module, actual, spoiled = (folder / file for file in ("main.vmfb", "actual.npy", "spoiled.npy"))
    iree_runner.compile_text(source.read_text(), "--iree-opt-data-tiling", "-o", str(module))
    iree_runner.run(module, function.name, inputs, [actual])

    result = np.load(actual)
    problems = []
    is_exact = function.absolute_tolerance == 0
    if is_exact and not np.array_equal(result, np.load(folder / "expected0.npy")):
        problems.append("the result is not the expected one")
    if status_of_check(source, inputs, actual) != 0:
        problems.append("`check` does not pass the result")
    result.flat[-1] += 1
    np.save(spoiled, result)
    if status_of_check(source, inputs, spoiled) != 1:
        problems.append("`check` does not fail a result with one wrong element")
    return [f"{folder}: {problem}" for problem in problems]


def main() -> None:
    suite, only = suite_from_options(__doc__)
    iree_cases.add_matmul(suite.case("matmul_f32"), "f32", "f32", dynamic=True)
    iree_cases.add_matmul(suite.case("matmul_i8"), "i8", "i32", dynamic=True)
    iree_cases.add_matmul(suite.case("matmul_weights"), "f32", "f32", dynamic=False)
    iree_cases.add_attention(suite.case("attention"), "bmd bjd bjn bmn")
    functions = [function for function in suite.functions if re.search(only, function.name)]
    problems = [problem for function in functions for problem in problems_of(function, suite.seed)]
    print(*problems, f"{len(functions)} modules: {len(problems)} failures", sep="\n")
    sys.exit(1 if problems or not functions else 0)


if __name__ == "__main__":
    main()
