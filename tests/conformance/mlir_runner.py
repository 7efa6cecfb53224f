"""What MLIR's own lowering and JIT runner compute for a batch of cases."""

from collections.abc import Iterator, Sequence
from math import prod

import numpy as np
from comparison import output_of
from function import DTYPES, Array, Function, Value, bits_of, is_float, join, tensor

RUNNERS = {19: "mlir-cpu-runner-19", 22: "mlir-runner-22"}
LIBRARIES = [f"/usr/lib/llvm-22/lib/libmlir_{n}.so" for n in ("c_runner_utils", "apfloat_wrappers")]

# Packs and softmax have no lowering pass; only the transform dialect decomposes them.
SCHEDULE = """
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %pack = transform.structured.match ops{["DIALECT.pack"]} in %root
        : (!transform.any_op) -> !transform.op<"DIALECT.pack">
    transform.structured.lower_pack %pack : (!transform.op<"DIALECT.pack">) ->
        (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">,
         !transform.op<"linalg.transpose">)
    %unpack = transform.structured.match ops{["DIALECT.unpack"]} in %root
        : (!transform.any_op) -> !transform.op<"DIALECT.unpack">
    transform.structured.lower_unpack %unpack : (!transform.op<"DIALECT.unpack">) ->
        (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">,
         !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    %softmax = transform.structured.match ops{["linalg.softmax"]} in %root
        : (!transform.any_op) -> !transform.any_op
    transform.structured.decompose_interface %softmax : (!transform.any_op) -> !transform.any_op
    %functions = transform.structured.match ops{["func.func"]} in %root
        : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %functions {
      transform.apply_patterns.tensor.decompose_concat
      transform.apply_patterns.vector.lower_scan
      transform.apply_patterns.vector.lower_contraction lowering_strategy = "outerproduct"
    } : !transform.any_op
    transform.yield
  }
}
"""
# With copy-before-write, MLIR 22 crashes or hangs on some runs.
BUFFERIZE = (
    "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops"
    " function-boundary-type-conversion=identity-layout-map}"
)
PASSES = """transform-interpreter test-transform-dialect-erase-schedule
    convert-elementwise-to-linalg func.func(lower-vector-mask) BUFFERIZE convert-linalg-to-loops
    func.func(expand-realloc) bufferization-lower-deallocations convert-bufferization-to-memref
    scf-forall-to-for func.func(lower-vector-multi-reduction) convert-vector-to-scf
    expand-strided-metadata affine-expand-index-ops lower-affine convert-vector-to-llvm
    convert-math-to-funcs convert-scf-to-cf convert-math-to-llvm convert-math-to-libm
    convert-to-llvm reconcile-unrealized-casts""".split()


def pipeline(release: int, emulates_floats: bool) -> str:
    passes = [BUFFERIZE if name == "BUFFERIZE" else name for name in PASSES]
    if emulates_floats:
        passes.insert(passes.index("convert-math-to-funcs"), "convert-arith-to-apfloat")
    return f"--pass-pipeline=builtin.module({','.join(passes)})"


def literal(data: Array, element: str) -> str:
    if data.ndim > 0:
        return f"[{join([literal(np.asarray(row), element) for row in data])}]"
    return hex(bits_of(data)) if is_float(element) else str(data).lower()


def printer(rank: int, element: str) -> str:
    """Prints the sizes, then the bits of each element: one signed integer a line."""
    type_, dims = tensor(["?"] * rank, element), range(rank)
    integer = f"i{np.dtype(DTYPES[element]).itemsize * 8}" if is_float(element) else element
    lines = ["%zero = arith.constant 0 : index", "%one = arith.constant 1 : index"]
    for d in dims:
        lines += [f"%d{d} = arith.constant {d} : index"]
        lines += [f"%n{d} = tensor.dim %t, %d{d} : {type_}", f"vector.print %n{d} : index"]
    lines += [f"scf.for %i{d} = %zero to %n{d} step %one {{" for d in dims]
    lines += [f"%x = tensor.extract %t[{join([f'%i{d}' for d in dims])}] : {type_}"]
    cast = "index_cast %x : index to i64" if element == "index" else ""
    lines += [f"%bits = arith.{cast or f'bitcast %x : {element} to {integer}'}"]
    lines += [f"vector.print %bits : {'i64' if cast else integer}", "}" * rank, "return"]
    return f"func.func @print_{rank}_{element}(%t: {type_}) {{\n" + "\n".join(lines) + "\n}\n"


def caller(function: Function) -> str:
    lines = []
    for value, data in function.arguments:
        text = literal(data, value.element)
        if value.type == value.element:
            suffix = "" if value.type == "i1" else f" : {value.type}"
            lines.append(f"{value} = arith.constant {text}{suffix}")
            continue
        static = tensor(data.shape, value.element)
        lines.append(f"{value}_s = arith.constant dense<{text if data.size else ''}> : {static}")
        lines.append(f"{value} = tensor.cast {value}_s : {static} to {value.type}")
    arguments = join([value for value, _ in function.arguments])
    call = f"func.call @{function.name}({arguments}) : {function.signature()}"
    lines.append(f"%r:{len(function.results)} = {call}")
    for i, result in enumerate(function.results):
        rank = len(result.shape)
        type_ = tensor(["?"] * rank, result.element)
        lines.append(f"%t{i} = tensor.cast %r#{i} : {result.type} to {type_}")
        lines.append(f"func.call @print_{rank}_{result.element}(%t{i}) : ({type_}) -> ()")
    return f"func.func @call_{function.name}() {{\n" + "\n".join(lines) + "\nreturn\n}\n"


def read_result(numbers: Iterator[int], result: Value) -> Array:
    shape = [next(numbers) for _ in result.shape]
    bits = np.array([next(numbers) % 2**64 for _ in range(prod(shape))], np.uint64).reshape(shape)
    dtype = np.dtype(DTYPES[result.element])
    return np.asarray(bits.astype(f"u{dtype.itemsize}").view(dtype))


def run(functions: Sequence[Function], release: int, emulates_floats: bool) -> list[list[Array]]:
    printers = {(len(result.shape), result.element) for f in functions for result in f.results}
    text = "".join(printer(*key) for key in sorted(printers))
    text += "".join(function.reference_text() + caller(function) for function in functions)
    calls = "".join(f"func.call @call_{function.name}() : () -> ()\n" for function in functions)
    text += f"func.func @main() {{\n{calls}return\n}}\n"
    text += SCHEDULE.replace("DIALECT", "linalg" if release == 22 else "tensor")
    passes = pipeline(release, emulates_floats)
    lowered = output_of([f"mlir-opt-{release}", "--mlir-disable-threading", passes], text)
    options = ["-O0", "--entry-point-result=void", "--shared-libs=" + ",".join(LIBRARIES)]
    numbers = map(int, output_of([RUNNERS[release], *options], lowered).split())
    return [[read_result(numbers, result) for result in f.results] for f in functions]
