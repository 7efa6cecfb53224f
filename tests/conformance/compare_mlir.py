"""Compares `tileproof run` with MLIR's own lowering and runner, on every op that is not IREE's.

Each case is read as it is written here, and as MLIR 16, 19 and 22 print it where they accept it.
"""

import re
from collections import defaultdict
from pathlib import Path

import buffer_cases
import control_cases
import linalg_cases
import mlir_runner
import newer_cases
import scalar_cases
import tensor_cases
import vector_cases
from comparison import (
    IREE_DIALECTS,
    NEON_OPS,
    Comparison,
    ops_in,
    reprinted,
    suite_from_options,
    supported_ops,
)
from function import Function

PRINTERS = {
    f"{form}-{release}": (f"mlir-opt-{release}", *flags)
    for release in (22, 19, 16)
    for form, flags in {"custom": [], "generic": ["--mlir-print-op-generic"]}.items()
}


def main() -> None:
    suite, only = suite_from_options(__doc__)
    for cases in (scalar_cases, tensor_cases, linalg_cases, control_cases, vector_cases):
        cases.add_all(suite)
    buffer_cases.add_all(suite)
    newer_cases.add_all(suite)
    comparison = Comparison("mlir")
    batches: dict[tuple[int, bool], list[Function]] = defaultdict(list)
    for function in suite.functions:
        if re.search(only, function.name):
            batches[function.release, bool(re.search(r"f[468]E", function.text()))].append(function)
    for (release, has_fp8), functions in batches.items():
        printed = {form: reprinted(functions, *command) for form, command in PRINTERS.items()}
        for i, expected in enumerate(mlir_runner.run(functions, release, emulates_floats=has_fp8)):
            forms = {"written": functions[i].text()} | {form: printed[form][i] for form in printed}
            comparison.check(functions[i], forms, expected)
    for gated in Path(__file__).parent.glob("tosa*.mlir"):  # By ci/conformance.d/tosa-ops.
        comparison.ops_met |= {op for op in ops_in(gated.read_text()) if op.startswith("tosa.")}
    ops = {op for op in supported_ops() if not op.startswith(IREE_DIALECTS + NEON_OPS)}
    comparison.finish(set() if only else ops)


if __name__ == "__main__":
    main()
