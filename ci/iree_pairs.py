#!/usr/bin/env python3
"""Regenerates corpus/pairs/iree: writes each input, and what a released IREE makes of it."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "3.14.0"


@dataclass(frozen=True)
class Pair:
    name: str
    before: str
    command: str
    fault: str = ""
    schedule: str = ""
    release: str = RELEASE


LOCAL = "--iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu"
X86 = "--iree-llvmcpu-target-triple=x86_64-unknown-linux-gnu --iree-llvmcpu-target-cpu="
TARGETS = {
    "avx2": X86 + "haswell",
    "avx512": X86 + "znver4",
    "arm64": "--iree-llvmcpu-target-triple=aarch64-unknown-linux-gnu"
    " --iree-llvmcpu-target-cpu=generic --iree-llvmcpu-target-cpu-features=+bf16,+dotprod,+i8mm",
}
ACCUMULATORS = {"f32": "f32", "bf16": "f32", "i8": "i32"}
# The op, then the shapes of its operands: with static sizes that leave partial tiles, and dynamic.
CONTRACTIONS = {
    "matmul": ("matmul", "37x21 21x45 37x45", "?x? ?x? ?x?"),
    "batch-matmul": ("batch_matmul", "3x19x13 3x13x22 3x19x22", "?x?x? ?x?x? ?x?x?"),
    "matvec": ("matvec", "41x27 27 41", "?x? ? ?"),
    "narrow-n": ("matmul", "50x23 23x3 50x3", "?x? ?x3 ?x3"),
}
CONSTANT_WEIGHTS = """\
func.func @main(%a: tensor<5x2xf32>, %unused: tensor<?xi32>) -> tensor<5x3xf32> {
  %b = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %c = arith.constant dense<0.0> : tensor<5x3xf32>
  %r = linalg.matmul ins(%a, %b : tensor<5x2xf32>, tensor<2x3xf32>)
      outs(%c : tensor<5x3xf32>) -> tensor<5x3xf32>
  return %r : tensor<5x3xf32>
}
"""
LARGEST_OF_MATVEC = """\
func.func @main(%a: tensor<?x?xf32>, %b: tensor<?xf32>, %c: tensor<?xf32>) -> tensor<f32> {
  %r = linalg.matvec ins(%a, %b : tensor<?x?xf32>, tensor<?xf32>)
      outs(%c : tensor<?xf32>) -> tensor<?xf32>
  %floor = arith.constant dense<-100.0> : tensor<f32>
  %largest = linalg.reduce { arith.maximumf } ins(%r : tensor<?xf32>)
      outs(%floor : tensor<f32>) dimensions = [0]
  return %largest : tensor<f32>
}
"""


def contraction(op: str, shapes: str, element: str) -> str:
    elements = (element, element, ACCUMULATORS[element])
    a, b, c = (f"tensor<{s}x{e}>" for s, e in zip(shapes.split(), elements, strict=True))
    return f"""func.func @main(%a: {a}, %b: {b}, %c: {c}) -> {c} {{
  %r = linalg.{op} ins(%a, %b : {a}, {b})
      outs(%c : {c}) -> {c}
  return %r : {c}
}}
"""


def compile_command(target: str, flags: str) -> str:
    return f"iree-compile before.mlir {LOCAL} {TARGETS[target]} {flags}"


def data_tiling_pairs() -> Iterator[Pair]:
    tile = "--iree-global-opt-data-tiling --compile-to=global-optimization"
    axes = (enumerate(CONTRACTIONS.items()), enumerate(ACCUMULATORS), enumerate(TARGETS))
    for (i, (name, (op, *shapes))), (j, element), (k, target) in product(*axes):
        before = contraction(op, shapes[(i + j + k) % 2], element)
        yield Pair(f"{name}-{element}-{target}", before, compile_command(target, tile))
    one_row = contraction("matmul", "1x? ?x? 1x?", "f32")
    yield Pair("matmul-one-row", one_row, compile_command("avx512", tile))
    yield Pair("matmul-constant-weights", CONSTANT_WEIGHTS, compile_command("avx2", tile))
    yield Pair(
        "matvec-keeps-padding",
        LARGEST_OF_MATVEC,
        compile_command("avx2", tile),
        fault="the unpack of a dynamic vector becomes a collapse_shape, which keeps the padding",
    )
    encode = compile_command("avx512", tile + " --iree-global-opt-enable-early-materialization=0")
    for i, (name, (op, *shapes)) in enumerate(CONTRACTIONS.items()):
        element = list(ACCUMULATORS)[i % 3]
        before = contraction(op, shapes[(i + 1) % 2], element)
        yield Pair(f"{name}-{element}-encoded", before, encode)
    regions = (
        "iree-dispatch-creation-form-dispatch-regions,"
        "iree-dispatch-creation-annotate-data-tiling-hints,iree-dispatch-creation-set-encoding"
    )
    yield Pair(
        "matmul-f32-dispatch-region",
        contraction("matmul", "?x? ?x? ?x?", "f32"),
        compile_command("avx2", "--compile-to=global-optimization")
        + f" | iree-opt --pass-pipeline='builtin.module(util.func({regions}))'",
    )


def attention(element: str = "f32", mask: str = "", cap: bool = False, config: str = "") -> str:
    q, k, v, o = (f"tensor<{shape}x{element}>" for shape in ("2x5x6", "2x8x6", "2x8x3", "2x5x3"))
    operands = [("q", q, "b, m, d"), ("k", k, "b, j, d"), ("v", v, "b, j, n")]
    operands.append(("scale", "f32" if element.startswith("f8") else element, ""))
    if mask:
        operands.append(("mask", f"tensor<2x5x8x{mask}>", "b, m, j"))
    maps = [(name, dims) for name, _, dims in operands] + [("o", "b, m, n")]
    attributes = f"indexing_maps = [{', '.join('#' + name for name, _ in maps)}]"
    if config:
        attributes += f", decomposition_config = {{{config}}}"
    region = "%capped = math.tanh %score : f32\n    " if cap else ""
    aliases = "".join(f"#{n} = affine_map<(b, m, d, j, n) -> ({dims})>\n" for n, dims in maps)
    names = ", ".join("%" + name for name, _, _ in operands)
    return f"""{aliases}
func.func @main({", ".join(f"%{name}: {type_}" for name, type_, _ in operands)}) -> {o} {{
  %o = tensor.empty() : {o}
  %r = iree_linalg_ext.attention <{attributes}>
      ins({names} : {", ".join(type_ for _, type_, _ in operands)})
      outs(%o : {o}) {{
  ^bb0(%score: f32):
    {region}iree_linalg_ext.yield {"%capped" if cap else "%score"} : f32
  }} -> {o}
  return %r : {o}
}}
"""


def schedule(transform: str, result_count: int) -> str:
    handle = "!transform.any_op"
    return f"""module attributes {{transform.with_named_sequence}} {{
  transform.named_sequence @__transform_main(%root: {handle} {{transform.readonly}}) {{
    %op = transform.structured.match ops{{["iree_linalg_ext.online_attention"]}} in %root
        : ({handle}) -> {handle}
    %tiled:{result_count} = transform.structured.{transform}
        : ({handle}) -> ({", ".join([handle] * result_count)})
    transform.yield
  }}
}}
"""


def opt_command(*passes: str) -> str:
    return f"iree-opt before.mlir --pass-pipeline='builtin.module({','.join(passes)},cse)'"


def attention_pairs() -> Iterator[Pair]:
    online = "func.func(iree-linalg-ext-convert-attention-to-online-attention)"
    decompose = "func.func(iree-linalg-ext-decompose-attention{{use-exp2={}}})".format
    direct = opt_command(
        "func.func(iree-linalg-ext-decompose-aggregated-ops{filter-ops=iree_linalg_ext.attention})"
    )
    scheduled = opt_command(
        online, "iree-transform-dialect-interpreter{library-file-name=schedule.mlir},canonicalize"
    )
    yield Pair("attention-online", attention("f16", mask="f16"), opt_command(online))
    yield Pair(
        "attention-global-optimization",
        attention("f16"),
        compile_command("avx2", "--compile-to=global-optimization"),
    )
    for name, before in {
        "f32": attention(),
        "f16": attention("f16"),
        "fp8": attention("f8E4M3FN"),
        "bool-mask": attention(mask="i1"),
        "float-mask": attention(mask="f32"),
        "soft-cap": attention(cap=True),
    }.items():
        yield Pair(f"attention-decomposed-{name}", before, opt_command(online, decompose("true")))
    yield Pair("attention-decomposed-base-e", attention(), opt_command(online, decompose("false")))
    yield Pair("attention-direct", attention(), direct)
    yield Pair(
        "attention-direct-divides-sum-by-weights",
        attention(),
        direct,
        fault="the weights are sum / P instead of P / sum",
        release="3.13.0",
    )
    rows = schedule("tile_using_forall %op tile_sizes [1, 2]", 2)
    yield Pair("attention-tiled-rows", attention(), scheduled, schedule=rows)
    keys = schedule("tile_using_for %op tile_sizes [0, 0, 0, 2]", 2)
    yield Pair("attention-tiled-keys", attention(), scheduled, schedule=keys)
    split = schedule("tile_reduction_using_for %op by tile_sizes = [0, 0, 0, 4, 0]", 8)
    yield Pair("attention-split-keys", attention(), scheduled, schedule=split)
    yield Pair(
        "attention-split-keys-merges-in-base-2",
        attention(config="use_exp2 = false"),
        scheduled,
        fault="partial results in base e are merged with exp2",
        schedule=split,
    )


def tools_of(release: str) -> Path:
    """Installs a release under build/, and returns the folder of its programs."""
    folder = ROOT / "build" / f"iree-{release}"
    if not folder.exists():
        package = f"iree-base-compiler=={release}"
        print(f"installing {package} in {folder}")
        install = ["pip", "install", "-q", "--no-deps", "--target", str(folder), package]
        subprocess.run([sys.executable, "-m", *install], check=True)
    return folder / "iree" / "compiler" / "_mlir_libs"


def write(pair: Pair, folder: Path) -> None:
    folder.mkdir(parents=True)
    (folder / "before.mlir").write_text(pair.before)
    if pair.schedule:
        (folder / "schedule.mlir").write_text(pair.schedule)
    text = ""
    for stage in pair.command.split(" | "):
        program, *arguments = shlex.split(stage)
        command = [os.fspath(tools_of(pair.release) / program), *arguments]
        text = subprocess.check_output(command, cwd=folder, input=text, text=True)
    (folder / "after.mlir").write_text(text.rstrip() + "\n")
    about = f"expect: differ\nfault: {pair.fault}\n" if pair.fault else "expect: equal\n"
    about += f"origin: IREE {pair.release}\ncommand: {pair.command}\n"
    (folder / "about.txt").write_text(about)


def main() -> None:
    corpus = ROOT / "corpus" / "pairs" / "iree"
    shutil.rmtree(corpus, ignore_errors=True)
    for pair in (*data_tiling_pairs(), *attention_pairs()):
        write(pair, corpus / pair.name)


if __name__ == "__main__":
    main()
