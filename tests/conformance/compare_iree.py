"""Compares `tileproof run` with IREE's compiler and runtime, on every op that is IREE's.

Each case is read as it is written here, and as IREE prints it at several stages.
"""

import re

import iree_cases
import iree_runner
import iree_transform_cases
import numpy as np
from comparison import IREE_DIALECTS, Comparison, output_of, suite_from_options, supported_ops

# Compiled as it is, online_attention may leave the accumulator and sum that it is given unscaled.
# exp_reduction and optional_narrow are not compiled at all.
DECOMPOSE = (
    "--pass-pipeline=builtin.module(func.func(iree-linalg-ext-decompose-attention,"
    "iree-linalg-ext-decompose-aggregated-ops{filter-ops=iree_linalg_ext.exp_reduction}),"
    "iree-global-opt-cleanup-numeric-narrowing)"
)
EARLY_TILING = ["--iree-global-opt-data-tiling", "--compile-to=global-optimization"]
STAGES = {
    "packed": EARLY_TILING,
    "encoded": [*EARLY_TILING, "--iree-global-opt-enable-early-materialization=false"],
    "fenced": ["--iree-execution-model=async-external", "--compile-to=abi"],
    "dispatched": ["--compile-to=dispatch-creation"],
    "outlined": ["--compile-to=flow"],
}
# Ops that IREE does not execute as they stand: they live inside its code generation, have older
# names, or only mark a value. The pairs in corpus/pairs/iree-* hold them to IREE's own rewrites.
NOT_EXECUTED = re.compile(
    r"(hal\.interface|iree_codegen|iree_gpu|iree_vector_ext|stream|flow\.dispatch)\..*"
    r"|iree_linalg_ext\.(custom_op|im2col|map_.*)|iree_tensor_ext\.bitcast"
    r"|flow\.tensor\.(barrier|dynamic_constant|encode|transfer)"
    r"|util\.(align|assume\.int|global\.store|initializer\.return)"
    r"|builtin\.unrealized_conversion_cast|vector\.vscale"
)


def main() -> None:
    suite, only = suite_from_options(__doc__)
    iree_cases.add_all(suite)
    iree_transform_cases.add_all(suite)
    functions = [function for function in suite.functions if re.search(only, function.name)]
    comparison = Comparison("iree")
    comparison.folder.mkdir(parents=True, exist_ok=True)
    module = comparison.folder / "cases.vmfb"
    text = "".join(function.text() for function in functions)
    reference = "".join(function.reference_text() for function in functions)
    iree_runner.compile_text(output_of(["iree-opt", DECOMPOSE], reference), "-o", str(module))

    forms = {"written": text}
    forms |= {stage: iree_runner.compile_text(reference, *flags) for stage, flags in STAGES.items()}
    for form, source in list(forms.items()):
        forms[f"{form}-generic"] = output_of(["iree-opt", "--mlir-print-op-generic"], source)
    for function in functions:
        inputs = comparison.save_inputs(function)
        outputs = [inputs[0].with_name(f"expected{i}.npy") for i in range(len(function.results))]
        iree_runner.run(module, function.name, inputs, outputs)
        comparison.check(function, forms, [np.load(path) for path in outputs])
    ops = {op for op in supported_ops() if op.startswith(IREE_DIALECTS)}
    ops = {op for op in ops if not NOT_EXECUTED.fullmatch(op)}
    comparison.finish(set() if only else ops)


if __name__ == "__main__":
    main()
