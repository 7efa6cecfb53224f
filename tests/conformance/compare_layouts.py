"""Compares `tileproof layout` with the packs that IREE materializes, on every row of the tables."""

import itertools
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass

Pack = dict[str, list[int | None]]

LISTS = ("inner_dims_pos", "inner_tiles", "outer_dims_perm")

# For each target, the features and types that select each row, and some that select none.
ROWS = {
    "x86_64": [
        ("+avx512f,+avx512bf16", "bf16,bf16,f32 bf16,bf16,bf16 f16,f16,f32"),
        ("+avx512f", "f32,f32,f32 bf16,bf16,f32 f64,f64,f64 i8,i8,i32"),
        ("+avx", "f16,f16,f16 f8E5M2,f8E5M2,f32"),
        ("", "f32,f32,f32 i8,i8,i32 i16,i16,i32"),
        ("+avx512vnni", "i8,i8,i32 i16,i16,i32 i16,ui4,i32 ui8,i8,i32 f32,f32,f32"),
        ("+avx512bw", "i8,i8,i32 i16,i16,i32"),
        ("+avx2", "i8,i8,i32 i16,i16,i32 i16,ui4,i32 f32,f32,f32"),
    ],
    "aarch64": [
        ("+bf16", "bf16,bf16,f32 bf16,bf16,bf16"),
        ("", "f32,f32,f32 f16,f16,f16 bf16,bf16,f32 i8,i8,i32 i8,i4,i32"),
        ("+sve", "f32,f32,f32"),
        ("+dotprod,+i8mm", "i8,i8,i32 i8,i4,i32"),
        ("+dotprod", "i8,i8,i32 i8,i4,i32"),
    ],
    "riscv32": [("", "f32,f32,f32"), ("ukernels", "f32,f32,f32 i8,i8,i32")],
    "riscv64": [
        ("", "f32,f32,f32"),
        ("+v", "f32,f32,f32 i8,i8,i32 f16,f16,f16 bf16,bf16,f32"),
        ("+v,+zvl256b,+zvl512b", "f32,f32,f32"),
        ("+v,+zvfh", "f16,f16,f16 f16,f16,f32"),
        ("+v,+zvfhmin", "f16,f16,f16 f16,f16,f32"),
        ("+v,+zvfbfwma", "bf16,bf16,f32"),
        *((f"+v,+xsmtvdot,+zvl{bits}b", "i8,i8,i32") for bits in (256, 512, 1024, 4096)),
    ],
    "vmvx": [("", "f32,f32,f32"), ("ukernels", "f32,f32,f32 i8,i8,i32")],
}

NARROW_SIZES = (1, 2, 3, 5, 12)
SHAPES = [
    *(("mk,kn->mn", {"m": size, "n": 500}) for size in NARROW_SIZES),
    *(("mk,kn->mn", {"n": size, "k": 9}) for size in NARROW_SIZES),
    ("mk,kn->mn", {}),
    ("mk,kn->mn", {"m": 1, "n": 1}),
    ("km,nk->nm", {"m": 900, "n": 800}),
    ("bmk,bkn->bmn", {"b": 2}),
    ("kbm,nkb->mnb", {"b": 2, "m": 64, "n": 2}),
    ("k,kn->n", {"n": 100}),
    ("bmk,bk->bm", {"b": 3, "m": 15}),
    ("amk,kn->amn", {"a": 2}),
]


@dataclass(frozen=True)
class Case:
    target: str
    features: str
    types: str
    einsum: str
    sizes: dict[str, int]

    def operands(self) -> list[str]:
        return re.split(",|->", self.einsum)

    def size_texts(self, letters: str) -> list[str]:
        return [str(self.sizes.get(letter, "?")) for letter in letters]

    def loops(self) -> str:
        return "".join(sorted(set("".join(self.operands()))))

    def encoding(self, operand: int) -> str:
        dims = ", ".join(self.loops())
        maps = ", ".join(f"affine_map<({dims}) -> ({', '.join(o)})>" for o in self.operands())
        return (
            f"#iree_encoding.encoding<operand_index = {operand}, op_type = matmul, "
            f"element_types = [{self.types}], user_indexing_maps = [{maps}], "
            f"iteration_sizes = [{', '.join(self.size_texts(self.loops()))}]>"
        )

    def iree_target(self) -> str:
        has_ukernels = self.features == "ukernels"
        config = 'ukernels = "all"' if has_ukernels else f'cpu_features = "{self.features}"'
        if self.target == "vmvx":
            resolver = "iree.encoding.resolver = #iree_cpu.vmvx_encoding_resolver<>"
            return f'#hal.executable.target<"vmvx", "vmvx-bytecode-fb", {{{config}, {resolver}}}>'
        resolver = "iree.encoding.resolver = #iree_cpu.cpu_encoding_resolver<>"
        triple = f'target_triple = "{self.target}-unknown-linux-gnu"'
        return f'#hal.executable.target<"llvm-cpu", "t", {{{triple}, {config}, {resolver}}}>'

    def function(self, name: str, operand: int) -> str:
        element = self.types.split(",")[operand].removeprefix("u")
        shape = "x".join([*self.size_texts(self.operands()[operand]), element])
        plain, encoded = f"tensor<{shape}>", f"tensor<{shape}, {self.encoding(operand)}>"
        dynamic = ", ".join(["%d"] * self.size_texts(self.loops()).count("?"))
        dims = f"encoding_dims{{{dynamic}}}" if dynamic else ""
        return (
            f"func.func @{name}(%x: {plain}, %d: index) -> {encoded}\n"
            f"    attributes {{hal.executable.target = {self.iree_target()}}} {{\n"
            f"  %0 = iree_encoding.set_encoding %x {dims} : {plain} -> {encoded}\n"
            f"  return %0 : {encoded}\n}}\n"
        )


def pack_in(function: str) -> Pack:
    """The lists of the function's linalg.pack, all empty if IREE dropped the encoding."""
    pack: Pack = {}
    for name in LISTS:
        found = re.search(rf"{name} = \[(.*?)\]", function)
        items = found[1].split(", ") if found and found[1] else []
        pack[name] = [None if item.startswith("%") else int(item) for item in items]
    return pack


def iree_packs(cases: list[Case]) -> list[list[Pack]]:
    source = "".join(
        case.function(f"f{i}_{operand}", operand)
        for i, case in enumerate(cases)
        for operand in range(3)
    )
    pipeline = "builtin.module(func.func(iree-codegen-materialize-device-encoding))"
    output = subprocess.run(
        ["iree-opt", "-", f"--pass-pipeline={pipeline}", "--mlir-disable-threading"],
        input=source,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    packs = [pack_in(function) for function in output.split("func.func @")[1:]]
    return [packs[i : i + 3] for i in range(0, len(packs), 3)]


def our_layout(case: Case, *options: str) -> tuple[list[Pack], str]:
    """The packs, and the packed function."""
    tool = os.path.join(os.environ["TILEPROOF_BUILD"], "tileproof")
    features = "--ukernels" if case.features == "ukernels" else f"--features={case.features}"
    command = [tool, "layout", "--json", "--emit-mlir", "--target", case.target, features]
    layout = json.loads(subprocess.check_output([*command, *options, case.encoding(0)]))
    return layout["operands"], layout["mlir"]


def later_candidates(case: Case) -> list[str]:
    """IREE 3.14 has two narrower tiles in each xsmtvdot row than the revision that we follow."""
    for bits, atom in ((256, 4), (1024, 8), (4096, 16)):
        if case.features.endswith(f"+xsmtvdot,+zvl{bits}b"):
            return [f"--candidate={rows * atom},{4 * atom},{2 * atom}" for rows in (3, 2, 1)]
    return []


def main() -> int:
    cases = [
        Case(target, features, types, einsum, sizes)
        for target, rows in ROWS.items()
        for features, all_types in rows
        for types, (einsum, sizes) in itertools.product(all_types.split(), SHAPES)
    ]
    functions = set()
    tiled = explained = differences = 0
    for case, theirs in zip(cases, iree_packs(cases), strict=True):
        ours, function = our_layout(case)
        functions.add(function)
        tiled += bool(theirs[0]["inner_tiles"])
        if ours == theirs:
            continue
        if our_layout(case, *later_candidates(case))[0] == theirs:
            explained += 1
        else:
            differences += 1
            print(f"DIFFER {case}\n  IREE {theirs}\n  ours {ours}")
    print(f"{len(cases)} layouts, {tiled} of them tiled by IREE")
    print(f"{explained} differ by the later xsmtvdot tiles alone, {differences} otherwise")
    subprocess.run(
        ["mlir-opt-22", "--split-input-file", "-o", os.devnull],
        input="// -----\n".join(sorted(functions)),
        text=True,
        check=True,
    )
    print(f"mlir-opt accepts all {len(functions)} distinct packed functions")
    return 1 if differences or not tiled else 0


if __name__ == "__main__":
    sys.exit(main())
