"""Runs a stored function on MLIR's runner, with inputs as in its inputs.json."""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

# These keep zeros out of new memory.
SPOIL = ["MALLOC_PERTURB_=165", "GLIBC_TUNABLES=glibc.malloc.tcache_count=0"]
RUNNER = ["env", *SPOIL, "mlir-runner-22", "-entry-point-result=void"]
RUNTIME = "-shared-libs=/usr/lib/llvm-22/lib/libmlir_c_runner_utils.so"
TYPE = r"(?:tensor|vector|memref)<(?:[^<>]|<[^<>]*>)*>|\w+"

# No pass here is one that a finding blames: in particular, nothing is canonicalized.
LOWERING = """--transform-interpreter --test-transform-dialect-erase-schedule
    --convert-elementwise-to-linalg --lower-vector-mask --lower-vector-multi-reduction
    --empty-tensor-to-alloc-tensor
    --one-shot-bufferize=bufferize-function-boundaries+allow-return-allocs-from-loops
    --scf-forall-to-for --convert-linalg-to-loops --convert-vector-to-scf=full-unroll
    --expand-strided-metadata --convert-bufferization-to-memref --lower-affine --convert-scf-to-cf
    --arith-expand --convert-vector-to-llvm
    --convert-math-to-llvm --convert-math-to-libm --convert-to-llvm
    --reconcile-unrealized-casts""".split()
LOWERING = [word.replace("+", " ") for word in LOWERING]
SCHEDULE = """module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %s = transform.structured.match ops{["linalg.softmax"]} in %root : (ANY) -> ANY
    transform.structured.decompose_interface %s : (ANY) -> ANY
    %p = transform.structured.match ops{["linalg.pack"]} in %root : (ANY) -> OP"linalg.pack">
    transform.foreach %p : OP"linalg.pack"> {
    ^bb0(%one: OP"linalg.pack">):
      transform.structured.lower_pack %one {lowerPadLikeWithInsertSlice = false}
        : (OP"linalg.pack">) -> (OP"tensor.pad">, OP"tensor.expand_shape">, OP"linalg.transpose">)
    }
    %u = transform.structured.match ops{["linalg.unpack"]} in %root : (ANY) -> OP"linalg.unpack">
    transform.foreach %u : OP"linalg.unpack"> {
    ^bb0(%one: OP"linalg.unpack">):
      transform.structured.lower_unpack %one {lowerUnpadLikeWithExtractSlice = false}
        : (OP"linalg.unpack">) -> (OP"tensor.empty">, OP"linalg.transpose">,
                                   OP"tensor.collapse_shape">, OP"tensor.extract_slice">)
    }
    transform.yield
  }
}
""".replace("ANY", "!transform.any_op").replace('OP"', '!transform.op<"')


def run(command: list[str], text: str, folder: Path | None = None) -> str:
    return subprocess.run(
        command,
        input=text,
        cwd=folder,
        capture_output=True,
        text=True,
        check=True,
        timeout=60,
    ).stdout


def split_type(spelling: str) -> tuple[list[str], str]:
    *sizes, element = re.split(r"(?<=[\d?])x", re.sub(r"^\w+<|,.*|>$", "", spelling))
    return sizes, element


def literal(value: Any, element: str) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(literal(item, element) for item in value) + "]"
    return f"{value:.17e}" if "f" in element else str(int(value))


def define_input(name: str, spelling: str, value: Any) -> str:
    sizes, element = split_type(spelling)
    if spelling.startswith("vector"):
        return f"{name} = arith.constant dense<{literal(value, element)}> : {spelling}\n"
    if "<" not in spelling:
        return f"{name} = arith.constant {literal(value, element)} : {element}\n"
    level = value
    for dim, size in enumerate(sizes):
        sizes[dim] = str(len(level)) if size == "?" else size
        level = level[0] if level else []
    exact = f"tensor<{'x'.join([*sizes, element])}>"
    elements = "" if "0" in sizes else literal(value, element)
    if spelling.startswith("memref"):
        dense = exact.replace("tensor", "memref")
        return (
            f"{name}.c = arith.constant dense<{elements}> : {exact}\n"
            f"{name}.m = memref.alloc() : {dense}\n"
            f"bufferization.materialize_in_destination {name}.c in writable {name}.m"
            f" : ({exact}, {dense}) -> ()\n"
            f"{name} = memref.cast {name}.m : {dense} to {spelling}\n"
        )
    return (
        f"{name}.c = arith.constant dense<{elements}> : {exact}\n"
        f"{name}.m = bufferization.alloc_tensor() copy({name}.c) : {exact}\n"
        f"{name} = tensor.cast {name}.m : {exact} to {spelling}\n"
    )


def print_result(name: str, spelling: str) -> str:
    sizes, element = split_type(spelling)
    kind, load = ("memref", "load") if spelling.startswith("memref") else ("tensor", "extract")
    text, loops = "", ""
    if spelling.startswith("vector") or "<" not in spelling:
        return f"vector.print {name} : {spelling}\n"
    for dim in range(len(sizes)):
        text += f"{name}.k{dim} = arith.constant {dim} : index\n"
        text += f"{name}.n{dim} = {kind}.dim {name}, {name}.k{dim} : {spelling}\n"
        text += f"vector.print {name}.n{dim} : index\n"
        loops += f"scf.for {name}.i{dim} = %zero to {name}.n{dim} step %one {{\n"
    indices = ", ".join(f"{name}.i{dim}" for dim in range(len(sizes)))
    text += f"{loops}{name}.e = {kind}.{load} {name}[{indices}] : {spelling}\n"
    if element in ("f16", "bf16"):
        text += f"{name}.w = arith.extf {name}.e : {element} to f32\nvector.print {name}.w : f32\n"
    else:
        text += f"vector.print {name}.e : {element}\n"
    return text + "}\n" * len(sizes)


# The runner needs bufferization, so the reference must stay clear of its known faults.
TENSOR_WRITE = r"(?m)^ *(%\w+) = (vector\.transfer_write %\S+) (%[\w#]+)(\[.*,) (tensor<[^>]*>)$"
TENSOR_YIELD = r"(?m)^ *scf\.yield (%.*) : (.*tensor<.*)$"


def write_to_buffer(write: re.Match[str]) -> str:
    """Bufferization may take a write of one row for a write of the whole tensor."""
    result, head, destination, rest, tensor = write.groups()
    copy, memref = f"%copy{write.start()}", tensor.replace("tensor", "memref")
    return (
        f"{copy} = bufferization.alloc_tensor() copy({destination}) : {tensor}\n"
        f"{copy}.m = bufferization.to_buffer {copy} : {tensor} to {memref}\n"
        f"{head} {copy}.m{rest} {memref}\n"
        f"{result} = bufferization.to_tensor {copy}.m restrict writable : {memref} to {tensor}"
    )


def yield_copies(op: re.Match[str]) -> str:
    """Bufferization may take two results of a loop for two buffers where they are one."""
    text, names = "", op[1].split(", ")
    for at, spelling in enumerate(re.findall(TYPE, op[2])):
        if spelling.startswith("tensor"):
            copy = f"%yielded{op.start()}.{at}"
            text += f"{copy} = bufferization.alloc_tensor() copy({names[at]}) : {spelling}\n"
            names[at] = copy
    return f"{text}scf.yield {', '.join(names)} : {op[2]}"


def lower(
    compiler: str, program: str, inputs: list[Any], checks: list[str], shown: set[int]
) -> str:
    """`shown` are the arguments to print after the results."""
    if "matmul_transpose" in program:  # Only then, because this pass also folds.
        program = run([compiler, "--linalg-generalize-named-ops"], program)
    program = re.sub(r"tensor\.(pack|unpack) ", r"linalg.\1 ", program)
    program = run(["mlir-opt-22", "--mlir-print-local-scope"], program).strip()
    program = re.sub(TENSOR_YIELD, yield_copies, re.sub(TENSOR_WRITE, write_to_buffer, program))
    signature = re.search(r"func\.func @(\w+)\((.*?)\)(?: -> (.*))? \{", program)
    assert signature
    arguments = re.findall(rf"%\w+: ({TYPE})", signature[2])
    results = re.findall(TYPE, signature[3] or "")
    names = [f"%in{at}" for at in range(len(arguments))]
    outputs = [f"%out{at}" for at in range(len(results))]
    filled = list(zip(names, arguments, strict=True))[len(inputs) :]  # Results, as out-parameters.
    main = (
        "func.func @main() {\n%zero = arith.constant 0 : index\n%one = arith.constant 1 : index\n"
        + "".join(map(define_input, names, arguments, inputs))
        + "".join(f"{name} = memref.alloc() : {spelling}\n" for name, spelling in filled)
        + (f"{', '.join(outputs)} = " if outputs else "")
        + f"call @{signature[1]}({', '.join(names)}) : "
        + f"({', '.join(arguments)}) -> ({', '.join(results)})\n"
        + "".join(map(print_result, outputs, results))
        + "".join(print_result(*parameter) for parameter in filled)
        + "".join(print_result(names[at], arguments[at]) for at in sorted(shown))
        + "return\n}\n"
    )
    whole = program.removesuffix("}") + main + SCHEDULE + "}"
    return run(["mlir-opt-22", *checks, *LOWERING], whole)


def execute(
    compiler: str,
    program: str,
    inputs: list[Any],
    checks: list[str],
    shown: set[int],
    options: Sequence[str] = (),
) -> str:
    """What the function prints on MLIR 22's runner, or how it fails on the way."""
    try:
        return " ".join(
            run(
                [*RUNNER, RUNTIME, *options], lower(compiler, program, inputs, checks, shown)
            ).split()
        )
    except subprocess.CalledProcessError as error:
        if "out-of-bounds" in error.stderr:
            return "failure in the verifier: out of bounds"
        if error.returncode > 0:
            raise
        return "failure in a run-time check" if checks else f"failure by signal {-error.returncode}"


def buffer_arguments(program: str) -> set[int]:
    declared = re.findall(
        rf"%[\w.]+: ({TYPE})", program[program.index("func.func @") :].split("{")[0]
    )
    return {at for at, spelling in enumerate(declared) if spelling.startswith("memref")}
