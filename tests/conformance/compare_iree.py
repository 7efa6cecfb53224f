"""Compares `tileproof run` with IREE's compiler and runtime, on every op that is IREE's.

Each case is read as it is written here, and as IREE prints it at several stages.
"""

import re
from collections.abc import Callable, Sequence

import dispatch_cases
import iree_cases
import iree_runner
import iree_transform_cases
import numpy as np
from comparison import (
    IREE_DIALECTS,
    Comparison,
    output_of,
    reprinted,
    suite_from_options,
    supported_ops,
)
from function import Function

# Compiled as it is, online_attention may leave the accumulator and sum that it is given unscaled.
# exp_reduction and optional_narrow are not compiled at all.
DECOMPOSE = (
    "--pass-pipeline=builtin.module(func.func(iree-linalg-ext-decompose-attention,"
    "iree-linalg-ext-decompose-aggregated-ops{filter-ops=iree_linalg_ext.exp_reduction}),"
    "iree-global-opt-cleanup-numeric-narrowing)"
)
GENERIC = "--mlir-print-op-generic"
EARLY_TILING = ["--iree-global-opt-data-tiling", "--compile-to=global-optimization"]
STAGES = {
    "packed": EARLY_TILING,
    "encoded": [*EARLY_TILING, "--iree-global-opt-enable-early-materialization=false"],
    "fenced": ["--iree-execution-model=async-external", "--compile-to=abi"],
    "dispatched": ["--compile-to=dispatch-creation"],
    "outlined": ["--compile-to=flow"],
}


def compare(
    comparison: Comparison,
    functions: Sequence[Function],
    lowering: str,
    forms_of: Callable[[int], dict[str, str]],
) -> None:
    """The functions are compiled as one module, after the passes of `lowering`."""
    module = comparison.folder / "cases.vmfb"
    reference = "".join(function.reference_text() for function in functions)
    iree_runner.compile_text(output_of(["iree-opt", lowering], reference), "-o", str(module))
    for position, function in enumerate(functions):
        inputs = comparison.save_inputs(function)
        outputs = [inputs[0].with_name(f"expected{i}.npy") for i in range(len(function.results))]
        if isinstance(function, dispatch_cases.Dispatch):
            inputs = inputs[-len(function.bindings) :]
        iree_runner.run(module, function.name, inputs, outputs)
        comparison.check(function, forms_of(position), [np.load(path) for path in outputs])


def compare_programs(comparison: Comparison, functions: Sequence[Function]) -> None:
    reference = "".join(function.reference_text() for function in functions)
    forms = {"written": "".join(function.text() for function in functions)}
    forms |= {stage: iree_runner.compile_text(reference, *flags) for stage, flags in STAGES.items()}
    for form, source in list(forms.items()):
        forms[f"{form}-generic"] = output_of(["iree-opt", GENERIC], source)
    compare(comparison, functions, DECOMPOSE, lambda _: forms)


def compare_dispatches(comparison: Comparison, functions: Sequence[Function]) -> None:
    """These are past the stages already."""
    custom, generic = (reprinted(functions, "iree-opt", *flags) for flags in ([], [GENERIC]))

    def forms_of(i: int) -> dict[str, str]:
        return {"written": functions[i].text(), "custom": custom[i], "generic": generic[i]}

    compare(comparison, functions, dispatch_cases.LOWERING, forms_of)


def main() -> None:
    suite, only = suite_from_options(__doc__)
    comparison = Comparison("iree")
    comparison.folder.mkdir(parents=True, exist_ok=True)
    for compare_batch, modules in (
        (compare_programs, [iree_cases, iree_transform_cases]),
        (compare_dispatches, [dispatch_cases]),
    ):
        first = len(suite.functions)
        for cases in modules:
            cases.add_all(suite)
        if functions := [f for f in suite.functions[first:] if re.search(only, f.name)]:
            compare_batch(comparison, functions)
    ops = {op for op in supported_ops() if op.startswith(IREE_DIALECTS)}
    comparison.finish(set() if only else ops)


if __name__ == "__main__":
    main()
