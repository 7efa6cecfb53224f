"""Compares `tileproof run` with qemu, on each AArch64 instruction that tileproof knows.

One MLIR function runs them all on the same registers. LLVM compiles that very text.
"""

from collections.abc import Iterator

import numpy as np
from comparison import NEON_OPS, TILEPROOF, Comparison, ops_in, output_of, supported_ops

BYTES = "vector<16xi8>"
# The three integer registers, and then three whose floats are finite in every format.
REGISTERS, FLOATS = 6, 3
ARRANGEMENTS = ["8b", "16b", "4h", "8h", "2s", "4s", "2d"]
LONG = [("8h", "8b", "16b"), ("4s", "4h", "8h"), ("2d", "2s", "4s")]
MAIN = """#include <stdio.h>
void run(unsigned char *, unsigned char *);
int main(int, char **paths) {
  static unsigned char in[%d], out[%d];
  if (fread(in, sizeof in, 1, fopen(paths[1], "rb")) != 1) return 1;
  run(in, out);
  return fwrite(out, sizeof out, 1, fopen(paths[2], "wb")) != 1;
}"""


def last_lane(arrangement: str) -> str:
    width = arrangement[-1]
    return f"{width}[{16 // 2 ** 'bhsd'.index(width) - 1}]"


def instructions() -> Iterator[str]:
    """Each as "mnemonic destination sources", by their arrangements."""
    for a in ARRANGEMENTS:
        names = "add sub addp zip1 zip2 uzp1 uzp2 trn1 trn2"
        products = "mul mla mls" * (a != "2d") + " fmul fmla fmls" * (a[-1] != "b")
        names += f" {products}" + " fadd fsub" * (a[-1] != "b")
        yield from (f"{name} {a} {a} {a}" for name in names.split())
        yield from (f"{name} {a} {a} {last_lane(a)}" for name in products.split() if a[-1] != "b")
        yield f"dup {a} {last_lane(a)}"
    yield from ("mov 8b 8b", "mov 16b 16b")
    yield from (f"{name} {w}[1] {w}[0]" for name in ("ins", "mov") for w in "bhsd")
    for sign in "su":
        for wide, low, whole in LONG:
            for half, a in (("", low), ("2", whole)):
                yield f"{sign}xtl{half} {wide} {a}"
                for name in ("mull", "mlal", "mlsl"):
                    yield f"{sign}{name}{half} {wide} {a} {a}"
                    if a[-1] != "b":
                        yield f"{sign}{name}{half} {wide} {a} {last_lane(a)}"
            yield from (f"{sign}{name} {wide} {whole}" for name in ("addlp", "adalp"))
        yield from (f"{sign}addlp 4h 8b", f"{sign}adalp 2s 4h")
    for signs in ("s", "u", "us"):
        yield f"{signs}mmla 4s 16b 16b"
        for to, a in (("2s", "8b"), ("4s", "16b")):
            yield from (f"{signs}dot {to} {a} {a}", f"{signs}dot {to} {a} 4b[2]")


def assembly(instruction: str) -> str:
    """The last source goes by way of v7: a 16-bit lane can be picked only from v0 to v15."""
    name, *arrangements = instruction.split()
    operands = ", ".join(f"{r}.{a}" for r, a in zip(("$0", "$1", "v7"), arrangements, strict=False))
    first = FLOATS * name.startswith("f")
    return (
        f'%r = llvm.inline_asm "mov v7.16b, $2.16b // copy\\0A{name} {operands}",'
        f' "=w,w,w,0,~{{v7}}" %x{first}, %x{first + 1}, %x{first + 2}'
        f" : ({BYTES}, {BYTES}, {BYTES}) -> {BYTES}"
    )


def recast(value: str, old: str, new: str) -> str:
    return f'llvm.inline_asm "", "=w,0" {value} : ({old}) -> {new}'


def other_ops() -> Iterator[str]:
    words = "vector<4xi32>"
    sums = f"%sums = {recast('%x2', BYTES, words)}\n"
    back = f"\n%r = {recast('%wide', words, BYTES)}"
    yield f"{sums}%wide = arm_neon.intr.sdot %sums, %x0, %x1 : {BYTES}, {BYTES} to {words}{back}"
    for name in ("smmla", "ummla", "usmmla"):
        yield f"{sums}%wide = arm_neon.intr.{name} %sums, %x0, %x1 : {BYTES} to {words}{back}"
    square, half = "vector<4x4xi8>", "vector<4xi16>"
    rows = "".join(f"%m{i} = vector.shape_cast %x{i} : {BYTES} to {square}\n" for i in range(2))
    dot = f"arm_neon.2d.sdot %sums, %m0, %m1 : {square}, {square} to {words}"
    yield f"{sums}{rows}%wide = {dot}{back}"
    halves = "".join(
        f"%s{i} = vector.shuffle %x{i}, %x{i} {list(range(8))} : {BYTES}, {BYTES}\n"
        f"%h{i} = {recast(f'%s{i}', 'vector<8xi8>', half)}\n"
        for i in range(2)
    )
    yield f"{halves}%wide = arm_neon.intr.smull %h0, %h1 : {half} to {words}{back}"
    pair = f"!llvm.struct<({BYTES}, {words})>"
    yield (
        '%both = llvm.inline_asm "add $0.16b, $2.16b, $3.16b; sub $1.4s, $2.4s, $0.4s",'
        f' "=&w,=w,w,w" %x0, %x1 : ({BYTES}, {BYTES}) -> {pair}\n'
        f"%wide = llvm.extractvalue %both[1] : {pair}{back}"
    )


def program(cases: list[str]) -> str:
    given, results = f"memref<{REGISTERS}x16xi8>", f"memref<{len(cases)}x16xi8>"
    lines = [f"func.func @run(%in: {given}, %out: {results}) {{"]
    lines += [f"%c{i} = arith.constant {i} : index" for i in range(len(cases))]
    lines += [f"%x{i} = vector.load %in[%c{i}, %c0] : {given}, {BYTES}" for i in range(REGISTERS)]
    for i, case in enumerate(cases):
        store = f"vector.store %r, %out[%c{i}, %c0] : {results}, {BYTES}"
        lines += ["scf.execute_region {", case, store, "scf.yield }"]
    return "\n".join([*lines, "return }\n"])


def main() -> None:
    comparison = Comparison("neon")
    folder = comparison.folder
    folder.mkdir(parents=True, exist_ok=True)
    cases = [*map(assembly, instructions()), *other_ops()]
    text = program(cases)
    (folder / "written.mlir").write_text(text)
    (folder / "generic.mlir").write_text(
        output_of(["mlir-opt-22", "--mlir-print-op-generic"], text)
    )
    lowering = """--arm-neon-2d-to-intr --convert-scf-to-cf --convert-vector-to-llvm
        --convert-func-to-llvm=use-bare-ptr-memref-call-conv --convert-to-llvm
        --reconcile-unrealized-casts"""
    lowered = output_of(["mlir-opt-22", *lowering.split()], text)
    target = ["-mtriple=aarch64-linux-gnu", "-mattr=+dotprod,+i8mm,+fullfp16", "-filetype=obj"]
    llvm = output_of(["mlir-translate-22", "--mlir-to-llvmir"], lowered)
    output_of(["llc-22", *target, "-o", folder / "run.o"], llvm)
    link = ["aarch64-linux-gnu-gcc", "-static", f"{folder}/run.o", "-xc", "-", f"-o{folder}/run"]
    output_of(link, MAIN % (16 * REGISTERS, 16 * len(cases)))

    rng = np.random.default_rng(1)
    np.save(folder / "zeros.npy", np.zeros((len(cases), 16), np.int8))
    for form in ("written", "generic"):
        registers = rng.integers(0, 256, (REGISTERS, 16), np.uint8)
        registers[FLOATS:] = registers[FLOATS:] & 0x87 | 0x38
        registers.tofile(folder / "in.bin")
        np.save(folder / "in.npy", registers.view(np.int8))
        output_of(["qemu-aarch64", "-cpu", "max", *(folder / n for n in ("run", "in.bin", "out"))])
        files = [f"--input={folder}/in.npy", f"--input={folder}/zeros.npy"]
        output_of([TILEPROOF, "run", folder / f"{form}.mlir", *files, f"--output={folder}/got.npy"])
        expected = np.fromfile(folder / "out", np.int8).reshape(-1, 16)
        for case, got, wanted in zip(cases, np.load(folder / "got.npy"), expected, strict=True):
            comparison.runs += 1
            if np.any(got != wanted):
                comparison.failures.append(f"{case}\n  gives {got} instead of {wanted}")
    comparison.cases, comparison.ops_met = len(cases), ops_in(text)
    comparison.finish({op for op in supported_ops() if op.startswith(NEON_OPS)})


if __name__ == "__main__":
    main()
