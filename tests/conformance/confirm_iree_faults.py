"""Confirms each wrong pair of corpus/pairs/iree-miscompiles, or those named, by running it.

The pair's command must still turn `before` into a function that tileproof refutes. If the pair has
an inputs.json, both sides then run on MLIR's runner, and must differ. Otherwise IREE compiles and
runs it, on inputs at which NumPy says what `before` gives, and must give something else.
"""

import json
import os
import re
import shlex
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import run

import execution
import iree_runner
import numpy as np
from comparison import BUILD, TILEPROOF, output_of
from iree_fault_cases import CASES, Case

PAIRS = Path(__file__).resolve().parents[2] / "corpus/pairs/iree-miscompiles"
Finding = tuple[bool, str]  # Whether the fault showed, and what was seen.

DECOMPOSITIONS = """iree-linalg-ext-decompose-attention iree-codegen-strip-compilation-info
    iree-linalg-ext-decompose-im2col{unroll=false}
    iree-vector-ext-lower-transfer-gather-scatter-to-vector"""
FOR_A_TARGET = [
    r", #gpu\.address_space<\w+>",
    r"translation_info = #.*?\]>",
    r"mapping = \[#.*?\], ",
    r"hal\.executable\.target = #hal\.executable\.target<.*?}>",
]
# Poison may be any value, such as one that is no index of anything. The first of 4 threads runs.
STAND_INS = {
    "ub.poison : i64": f"{2**44} : i64",
    "gpu.thread_id x": "0 : index",
    "gpu.block_dim x": "4 : index",
}
# Only LLVM's optimizer makes use of a promise.
RUNNER_OPTIONS = {"moved-offset-keeps-nsw": ["-O2"]}


def contrast(runner: str, got: str, expected: str) -> str:
    """A few words of each, from the first that differs."""
    start = os.path.commonprefix([got, expected]).count(" ")
    got, expected = (" ".join(text.split()[start:][:6]) for text in (got, expected))
    return f"{runner} gives {got} for {expected or 'nothing'}"


def in_upstream_ops(text: str) -> str:
    passes = ",".join(DECOMPOSITIONS.split())
    passes = f"iree-transform-dialect-drop-schedule,func.func({passes})"
    if re.search(r"iree_linalg_ext\.(map_|scan|gather)|iree_codegen\.\w+_buffer", text):
        passes += ",one-shot-bufferize{bufferize-function-boundaries}"
        passes += ",func.func(iree-linalg-ext-to-loops)"
    if re.search(r"vector\.scan|transfer_gather", text):
        passes += ",func.func(iree-llvmcpu-virtual-vector-lowering,iree-llvmgpu-vector-lowering)"
    for op, value in STAND_INS.items():
        text = text.replace(op, f"arith.constant {value}")
    options = ["--mlir-print-op-generic", "--mlir-print-local-scope"]
    text = output_of(["iree-opt", f"--pass-pipeline=builtin.module({passes})", *options], text)
    return re.sub("|".join(FOR_A_TARGET), "", text)


def on_mlir(pair: Path, before: str, after: str) -> Finding:
    inputs = json.loads((pair / "inputs.json").read_text())
    shown, options = execution.buffer_arguments(before), RUNNER_OPTIONS.get(pair.name, [])
    expected, got = (
        execution.execute("iree-opt", in_upstream_ops(side), inputs, [], shown, options)
        for side in (before, after)
    )
    return got != expected and not expected.startswith("failure"), contrast("MLIR", got, expected)


def on_iree(case: Case, before: Path, after: str, folder: Path) -> Finding:
    inputs, expected = case.values()
    module, result = folder / "after.vmfb", folder / "result.npy"
    paths = [folder / f"input{i}.npy" for i in range(len(inputs))]
    for path, data in zip(paths, inputs, strict=True):
        np.save(path, data)
    if case.means_before:
        given = [word for path in paths for word in ("--input", path)]
        output_of([TILEPROOF, "run", before, *given, "--output", result])
        if not np.allclose(np.load(result), expected, rtol=1e-6, atol=0, equal_nan=True):
            return False, "it does not mean to tileproof what it does to NumPy"
    program = case.program(before.read_text(), after)
    if "transform.named_sequence" in program:
        program = output_of(["iree-opt", "--iree-transform-dialect-drop-schedule"], program)
    iree_runner.compile_text(program, *case.flags, "-o", str(module))
    values: list[Path | int] = [
        path if data.ndim else int(data) for path, data in zip(paths, inputs, strict=True)
    ]
    iree_runner.run(module, "f", values, [result])
    got = np.load(result)
    is_right = got.shape == expected.shape and np.allclose(got, expected, atol=1e-3, equal_nan=True)
    return not is_right, contrast("IREE", *(" ".join(map(str, a.ravel())) for a in (got, expected)))


def confirm(name: str) -> Finding:
    pair, folder = PAIRS / name, BUILD / "conformance/iree-miscompiles" / name
    folder.mkdir(parents=True, exist_ok=True)
    about = dict(line.split(": ", 1) for line in (pair / "about.txt").read_text().splitlines())
    before, after = pair / "before.mlir", pair / "after.mlir"
    # What iree-compile gets wrong, it does again on the way to the runtime.
    if about["compiler"].startswith("iree-opt"):
        after = folder / "after.mlir"
        options = [word for word in shlex.split(about["command"]) if word.startswith("-")]
        after.write_text(output_of(["iree-opt", *options, before]))
    if run([TILEPROOF, "verify", before, after], capture_output=True, check=False).returncode != 1:
        return False, "it is no longer refuted"
    if (pair / "inputs.json").exists():
        return on_mlir(pair, before.read_text(), after.read_text())
    if name not in CASES:
        return False, "it has neither an inputs.json nor a case"
    return on_iree(CASES[name], before, after.read_text(), folder)


def skip_launchers() -> None:
    """pip's commands are Python scripts, which cost more than the programs that they start."""
    programs = Path(sysconfig.get_path("platlib"), "iree").glob("**/_*_libs")
    os.environ["PATH"] = os.pathsep.join([*map(str, programs), os.environ["PATH"]])


def main() -> None:
    skip_launchers()
    wrong = (pair.name for pair in PAIRS.iterdir() if not pair.name.startswith("right-"))
    names = sys.argv[1:] or sorted(wrong)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        findings = list(pool.map(confirm, names))
    for name, (is_confirmed, seen) in zip(names, findings, strict=True):
        print(f"{'confirmed' if is_confirmed else 'NOT CONFIRMED'} {name}: {seen}")
    sys.exit(not all(is_confirmed for is_confirmed, _ in findings))


if __name__ == "__main__":
    main()
