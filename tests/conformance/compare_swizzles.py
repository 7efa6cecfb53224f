"""Holds the tiles of matrix instructions to those that IREE materializes, for GPUs and CPUs.

For each target, types and sizes, IREE rewrites a matmul on encoded tensors, and a set_encoding of
each operand. tileproof must prove them all, though it takes no layout from IREE's transposes.
It must also prove the lowering of x86's instructions to LLVM's intrinsics.
"""

import json
import subprocess
import sys
from collections.abc import Iterator

import numpy as np
from comparison import BUILD, TILEPROOF, output_of
from function import affine_map, join

FOLDER = BUILD / "conformance" / "swizzles"
SCALE = "f8E8M0FNU"
GPUS = {
    "gfx90a": ["bf16 bf16 f32", "f64 f64 f64", "i8 i8 i32"],
    "gfx942": ["f32 f32 f32", "f16 f16 f32", "i8 i8 i32"],
    "gfx950": [
        "f16 f16 f32",
        "i8 i8 i32",
        "f8E4M3FN f8E4M3FN f32",
        f"f4E2M1FN f4E2M1FN {SCALE} {SCALE} f32",
        f"f8E5M2 f8E5M2 {SCALE} {SCALE} f32",
    ],
    "gfx1100": ["f16 f16 f32", "i8 i8 i32"],
    "gfx1201": ["f16 f16 f32", "f8E5M2 f8E5M2 f32"],
}
CPUS = {
    "+avx2,+fma": ["f32 f32 f32", "i4 i4 i32", "f6E3M2FN f6E3M2FN f32"],
    "+avx512f,+avx512bf16,+avx512vnni": [
        "f32 f32 f32",
        "f64 f64 f64",
        "bf16 bf16 f32",
        "i8 i8 i32",
        "i16 i16 i32",
    ],
}
X86 = {
    "AVX2_FMA_8x1x1_F32_F32": "f32 f32 f32",
    "AVX512_1x8x1_F64_F64": "f64 f64 f64",
    "AVX512_1x16x1_F32_F16_CASTF32": "f16 f16 f32",
    "AVX512FP16_32x1x1_F16_F16": "f16 f16 f16",
    "AVX512BF16_1x16x2_F32_BF16": "bf16 bf16 f32",
    "AVX512_16x1x2_I32_I16": "i16 i16 i32",
    "AVX512VNNI_1x16x2_I32_I8_CASTI16": "i8 i8 i32",
    "AVX512VNNI_1x16x4_I32_UI8_I8": "i8 i8 i32",
    "AVX512VNNI_16x1x4_I32_I8_UI8": "i8 i8 i32",
}
# Its lowering has too many shuffles for a proof, so both sides are run.
SHUFFLED = "AVX512VNNI_16x16x2_I32_I8_CASTI16"
SIZES = [("?", "?", "?"), ("255", "513", "70"), ("3", "?", "?"), ("4096", "5", "?")]


def product(types: list[str]) -> str:
    """The body of the matmul, on %a0 to %a4."""
    left, right, out = types[0], types[1], types[-1]
    is_float = not out.startswith("i")
    lines = []
    for i, own in enumerate((left, right)):
        if len(types) == 5:
            lines.append(f"%w{i} = arith.scaling_extf %a{i}, %a{i + 2} : {own}, {SCALE} to {out}")
        elif own != out:
            lines.append(f"%w{i} = arith.ext{'f' if is_float else 'si'} %a{i} : {own} to {out}")
    kind, name = "f" if is_float else "i", "w" if lines else "a"
    lines.append(f"%p = arith.mul{kind} %{name}0, %{name}1 : {out}")
    lines.append(f"%s = arith.add{kind} %a{len(types) - 1}, %p : {out}")
    return "\n".join([*lines, f"linalg.yield %s : {out}"])


def functions(name: str, types: list[str], sizes: tuple[str, ...], target: str) -> Iterator[str]:
    is_scaled = len(types) == 5
    loops, uses = ("mnkb", "mkb nkb mk nk mn") if is_scaled else ("mnk", "mk kn mn")
    size = dict(zip(loops, [*sizes, "32"], strict=False))
    maps = join([affine_map(loops, join(use)) for use in uses.split()])
    common = (
        f"op_type = {'scaled_' * is_scaled}matmul, element_types = [{join(types)}],"
        f" user_indexing_maps = [{maps}], iteration_sizes = [{join(list(size.values()))}]"
    )
    open_sizes = [f"%{d}" for d in loops if size[d] == "?"]
    dims = f"encoding_dims{{{join(open_sizes)}}}" if open_sizes else ""
    encoded = []
    for i, use in enumerate(uses.split()):
        shape = f"{''.join(f'{size[d]}x' for d in use)}{types[i]}"
        encoded.append(f"tensor<{shape}, #iree_encoding.encoding<operand_index = {i}, {common}>>")
        arguments = join([f"%x: tensor<{shape}>", *(f"{d}: index" for d in open_sizes)])
        yield f"""func.func @set_{i}_{name}({arguments}) -> {encoded[i]} {target} {{
          %r = iree_encoding.set_encoding %x {dims} : tensor<{shape}> -> {encoded[i]}
          return %r : {encoded[i]} }}"""
    *inputs, out = encoded
    iterators = join(['"parallel"' if d in "mn" else '"reduction"' for d in loops])
    yield f"""func.func @matmul_{name}({join([f"%x{i}: {t}" for i, t in enumerate(encoded)])})
        -> {out} {target} {{
      %r = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{iterators}]}}
          ins({join([f"%x{i}" for i in range(len(inputs))])} : {join(inputs)})
          outs(%x{len(inputs)} : {out}) {{
      ^bb0({join([f"%a{i}: {t}" for i, t in enumerate(types)])}):
        {product(types)}
      }} -> {out}
      return %r : {out} }}"""


def instruction(name: str, types: str) -> str:
    """One inner_tiled op, with the instruction twice along each axis."""
    m, n, k = next(part for part in name.split("_") if part[0].isdigit()).split("x")
    sums = "4x4x4x4" if m == n == "16" else f"{m}x{n}"
    shapes = (f"{m}x{k}", f"{n}x{k}", sums)
    a, b, c = (f"vector<2x2x{s}x{t}>" for s, t in zip(shapes, types.split(), strict=True))
    return f"""func.func @{name}(%a: {a}, %b: {b}, %c: {c}) -> {c} {{
      %r = iree_codegen.inner_tiled ins(%a, %b) outs(%c)
        <indexing_maps = [{join([affine_map("", "")] * 3)}], iterator_types = [],
        kind = #iree_cpu.data_tiled_mma_layout<intrinsic = MMA_X86_{name},
          intrinsics_m = 2, intrinsics_n = 2, intrinsics_k = 2>,
        semantics = #iree_cpu.mma_semantics<>> : {a}, {b} into {c}
      return %r : {c} }}"""


def failures(title: str, texts: list[str], flags: list[str], tiled: int) -> list[str]:
    """`tiled` is the number of inner_tiled ops that the pass must leave."""
    before, after = (FOLDER / f"{title}-{side}.mlir" for side in ("before", "after"))
    before.write_text("\n".join(texts))
    after.write_text(output_of(["iree-opt", *flags, before]))
    command = [str(TILEPROOF), "verify", "--json", str(before), str(after)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    results = json.loads(done.stdout)["functions"]
    print(f"{title}: {len(results)} functions")
    found = [f"{after}: {r['message']}" for r in results if r["verdict"] != "proved"]
    if len(results) != len(texts) or after.read_text().count("iree_codegen.inner_tiled") != tiled:
        found.append(f"{after}: some functions were not rewritten, or not compared")
    return found


def materialize(title: str, all_types: list[str], target: str, flags: list[str]) -> list[str]:
    texts = [
        text
        for types in all_types
        for number, sizes in enumerate(SIZES)
        for text in functions(f"{types.replace(' ', '_')}_{number}", types.split(), sizes, target)
    ]
    return failures(title, texts, flags, len(all_types) * len(SIZES))


def differences_in_a_run(flags: list[str]) -> list[str]:
    rng = np.random.default_rng(1)
    for i, shape in enumerate([(16, 2), (16, 2), (4, 4, 4, 4)]):
        values = rng.integers(-128, 128, (2, 2, *shape), np.int32 if i == 2 else np.int8)
        np.save(FOLDER / f"input{i}.npy", values)
    text = instruction(SHUFFLED, "i8 i8 i32")
    results = []
    for side in (text, output_of(["iree-opt", *flags], text)):
        (FOLDER / "run.mlir").write_text(side)
        inputs = [f"--input={FOLDER}/input{i}.npy" for i in range(3)]
        output_of([TILEPROOF, "run", FOLDER / "run.mlir", *inputs, f"--output={FOLDER}/got.npy"])
        results.append(np.load(FOLDER / "got.npy"))
    agrees = "inner_tiled" not in side and np.array_equal(*results)
    return [] if agrees else [f"{SHUFFLED} differs from its lowering"]


def main() -> int:
    FOLDER.mkdir(parents=True, exist_ok=True)
    on_functions = "--pass-pipeline=builtin.module(func.func(%s))"
    pipeline = on_functions % "iree-codegen-materialize-device-encoding%s"
    found = []
    for gpu, types in GPUS.items():
        resolver = "{test-gpu-encoding-resolver=gpu_data_tiling}"
        found += materialize(gpu, types, "", [pipeline % resolver, f"--iree-gpu-test-target={gpu}"])
    for features, types in CPUS.items():
        target = f"""attributes {{hal.executable.target = #hal.executable.target<"llvm-cpu", "xyz",
          {{target_triple = "x86_64-xyz-xyz", cpu_features = "{features}",
          enable_inner_tiled = true,
          iree.encoding.resolver = #iree_cpu.cpu_encoding_resolver<>}}>}}"""
        found += materialize(features.split(",")[0][1:], types, target, [pipeline % ""])
    lowering = [on_functions % "iree-llvmcpu-virtual-vector-lowering"]
    found += failures("x86", [instruction(*item) for item in X86.items()], lowering, 0)
    found += differences_in_a_run(lowering)
    print(*found, f"swizzles: {len(found)} failures", sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
