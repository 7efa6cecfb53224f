"""Compares code for GPU threads with a simulation that runs each thread by itself.

The random programs only add and move integers. So a simulated value is a row of coefficients, one
for each input element, and two programs are equal exactly if their rows are."""

import argparse
import json
import os
import random
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Generator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from comparison import TILEPROOF
from numpy.typing import NDArray

WIDTH, HEIGHT, LANES, SIZE = 2, 4, 4, 16
THREADS = WIDTH * HEIGHT
PLAIN = f"memref<{SIZE}xi32>"
TYPES = {"in": PLAIN, "out": PLAIN, "own": PLAIN}
TYPES["shared"] = f"memref<{SIZE}xi32, #gpu.address_space<workgroup>>"
CLUSTERS = [(2, 1), (2, 2), (4, 1)]
ACROSS_LANES = ["xor", "up", "down", "idx", "reduce", "scan", "exclusive", "broadcast"]
Row = NDArray[np.int64]


@dataclass(frozen=True)
class Step:
    """Changes the thread's one value. Its index is factor * place + trip + amount."""

    kind: str
    memory: str = "in"
    place: str = "t"
    factor: int = 1
    amount: int = 0
    body: tuple["Step", ...] = ()


def random_steps(rng: random.Random, depth: int, together: bool) -> tuple[Step, ...]:
    """Ops across lanes and barriers come only where all threads are `together`."""
    steps: list[Step] = []
    for _ in range(rng.randint(1, 4 - depth)):
        kinds = ["load", "store"] * 4 + ["if", "for"] * (2 - depth) + ACROSS_LANES * together
        kind = rng.choice(kinds)
        place = rng.choice(["t"] * 8 + ["x", "y", "lane", "subgroup"])
        memory = rng.choice(["out", "own", "shared"] + ["in"] * (kind == "load"))
        step = Step(kind, memory, place, rng.choice([1, 1, 2, 3, 15]), rng.randrange(4))
        if kind in ("if", "for"):
            step = replace(step, body=random_steps(rng, depth + 1, together and kind == "for"))
        fence = [Step("barrier")] * (together and kind in ("store", "if", "for"))
        steps += [*fence, step, *fence]
    return tuple(steps)


def mutated(rng: random.Random, steps: tuple[Step, ...]) -> tuple[Step, ...]:
    at = rng.randrange(len(steps))
    step, head, tail = steps[at], steps[:at], steps[at + 1 :]
    if step.body and rng.random() < 0.7:
        return (*head, replace(step, body=mutated(rng, step.body)), *tail)
    if step.kind == "barrier" or rng.random() < 0.3:
        return (*head, *tail[:1], step, *tail[1:]) if rng.random() < 0.3 else head + tail
    return (*head, replace(step, amount=(step.amount + 1) % 4), *tail)


class Printer:
    def __init__(self) -> None:
        self.lines: list[str] = []

    def op(self, text: str, suffix: str = "") -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name}{suffix} = {text}")
        return name

    def across_lanes(self, step: Step, value: str) -> str:
        size, stride = CLUSTERS[step.amount % len(CLUSTERS)]
        cluster = f"cluster(size = {size}, stride = {stride})"
        amount = self.op(f"arith.constant {step.amount} : i32")
        if step.kind == "reduce":
            return self.op(f"gpu.subgroup_reduce add {value} {cluster} : (i32) -> i32")
        if step.kind == "broadcast":
            return self.op(f"gpu.subgroup_broadcast {value}, specific_lane {amount} : i32")
        if step.kind in ("scan", "exclusive"):
            head = f"inclusive ({value})"
            if step.kind == "exclusive":
                head = f"({value}, identity = %zero : i32)"
            body = "^bb0(%l: i32, %r: i32):\n%s = arith.addi %l, %r : i32\niree_gpu.yield %s : i32"
            return self.op(f"iree_gpu.subgroup_scan {head} {cluster} {{{body}}} : i32", ":2") + "#0"
        pair = self.op(f"gpu.shuffle {step.kind} {value}, {amount}, %width : i32", ":2")
        if step.kind in ("xor", "idx"):
            return f"{pair}#0"
        return self.op(f"arith.select {pair}#1, {pair}#0, %zero : i32")

    def steps(self, steps: tuple[Step, ...], value: str, trip: str) -> str:
        for step in steps:
            formula = f"({step.factor} * p + i + {step.amount}) mod {SIZE}"
            at = self.op(f"affine.apply affine_map<(p, i) -> ({formula})>(%{step.place}, {trip})")
            element = f"%{step.memory}[{at}] : {TYPES[step.memory]}"
            if step.kind == "barrier":
                self.lines.append("gpu.barrier")
            elif step.kind == "store":
                self.lines.append(f"memref.store {value}, {element}")
            elif step.kind == "if":
                condition = self.op(f"arith.cmpi ult, {at}, %c5 : index")
                self.lines.append(f"scf.if {condition} {{")
                self.steps(step.body, value, trip)
                self.lines.append("}")
            elif step.kind == "for":
                carried = f"iter_args({at}.v = {value}) -> i32"
                value = self.op(f"scf.for {at}.i = %c0 to %c3 step %c1 {carried} {{")
                last = self.steps(step.body, f"{at}.v", f"{at}.i")
                self.lines += [f"scf.yield {last} : i32", "}"]
            else:
                is_load = step.kind == "load"
                other = (
                    self.op(f"memref.load {element}") if is_load else self.across_lanes(step, value)
                )
                value = self.op(f"arith.addi {value}, {other} : i32")
        return value


def text_of(name: str, steps: tuple[Step, ...]) -> str:
    printer = Printer()
    printer.steps(steps, "%first", "%c0")
    sizes = f"workgroup_size = [{WIDTH}, {HEIGHT}, 1] subgroup_size = {LANES}"
    info = f"#iree_codegen.translation_info<pipeline = #iree_codegen.no_pipeline {sizes}>"
    lines = [
        f"func.func @{name}(%in: {PLAIN}, %out: {PLAIN})",
        f"attributes {{translation_info = {info}}} {{",
        *(f"%c{number} = arith.constant {number} : index" for number in (0, 1, 3, 5)),
        f"%zero = arith.constant 0 : i32\n%width = arith.constant {LANES} : i32",
        "%x = gpu.thread_id x\n%y = gpu.thread_id y\n%columns = gpu.block_dim x",
        "%lane = gpu.lane_id\n%subgroup = gpu.subgroup_id : index",
        "%row = arith.muli %y, %columns : index\n%t = arith.addi %row, %x : index",
        f"%own = memref.alloca() : {PLAIN}\nmemref.copy %in, %own : {PLAIN} to {PLAIN}",
        f"%shared = memref.alloc() : {TYPES['shared']}",
        f"memref.copy %in, %shared : {PLAIN} to {TYPES['shared']}\ngpu.barrier",
        f"%first = memref.load %in[%t] : {PLAIN}",
    ]
    return "\n".join([*lines, *printer.lines, "return", "}\n"])


def from_other_lanes(step: Step, lane: int, values: list[Row]) -> Row:
    """`values` are those of one subgroup."""
    size, stride = CLUSTERS[step.amount % len(CLUSTERS)]
    position = lane // stride % size
    cluster = [lane + (other - position) * stride for other in range(size)]
    sources = {
        "xor": [lane ^ step.amount],
        "up": [lane - step.amount],
        "down": [lane + step.amount],
        "idx": [step.amount],
        "broadcast": [step.amount],
        "reduce": cluster,
        "scan": cluster[: position + 1],
        "exclusive": cluster[:position],
    }[step.kind]
    return sum((values[source] for source in sources if 0 <= source < LANES), 0 * values[0])


class Workgroup:
    """Each thread in turn runs until it must wait for the others."""

    def __init__(self) -> None:
        rows = np.eye(2 * SIZE, dtype=np.int64)
        self.memory = {"in": rows[:SIZE], "out": rows[SIZE:], "shared": rows[:SIZE].copy()}
        self.readers: dict[tuple[str, int], set[int]] = defaultdict(set)
        self.writers: dict[tuple[str, int], list[tuple[int, object]]] = defaultdict(list)
        self.races = False

    def note(self, element: tuple[str, int], thread: int, store: object) -> None:
        """`store` tells apart what is stored and by which op, and is None for a load."""
        self.races |= any(t != thread and s != store for t, s in self.writers[element])
        if store is None:
            self.readers[element].add(thread)
        else:
            self.races |= bool(self.readers[element] - {thread})
            self.writers[element].append((thread, store))

    def run(
        self, t: int, own: Row, steps: tuple[Step, ...], value: Row, trip: int
    ) -> Generator[tuple[Step, Row], Row, Row]:
        places = {
            "t": t,
            "x": t % WIDTH,
            "y": t // WIDTH,
            "lane": t % LANES,
            "subgroup": t // LANES,
        }
        for step in steps:
            at = (step.factor * places[step.place] + trip + step.amount) % SIZE
            memory = own if step.memory == "own" else self.memory[step.memory]
            if step.kind in ("load", "store") and step.memory != "own":
                store = (id(step), value.tobytes()) if step.kind == "store" else None
                self.note((step.memory, at), t, store)
            if step.kind == "load":
                value = value + memory[at]
            elif step.kind == "store":
                memory[at] = value
            elif step.kind == "if":
                yield from self.run(t, own, step.body if at < 5 else (), value, trip)
            elif step.kind == "for":
                for inner in range(3):
                    value = yield from self.run(t, own, step.body, value, inner)
            else:
                value = value + (yield step, value)
        return value


def simulate(steps: tuple[Step, ...]) -> Row | None:
    """What %out holds in the end, or None if two threads race."""
    group = Workgroup()
    given = group.memory["in"]
    threads = [group.run(t, given.copy(), steps, given[t], 0) for t in range(THREADS)]
    waiting = [stop for thread in threads if (stop := next(thread, None))]
    while waiting:
        step, values = waiting[0][0], [value for _, value in waiting]
        if step.kind == "barrier":
            group.readers.clear()
            group.writers.clear()
        waiting = []
        for t, thread in enumerate(threads):
            subgroup = values[t - t % LANES :][:LANES]
            is_barrier = step.kind == "barrier"
            answer = 0 * values[t] if is_barrier else from_other_lanes(step, t % LANES, subgroup)
            try:
                waiting.append(thread.send(answer))
            except StopIteration:
                continue
    return None if group.races else group.memory["out"]


def tileproof(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([TILEPROOF, *arguments], capture_output=True, text=True, check=False)


def compare_run(steps: tuple[Step, ...], expected: Row | None, inputs: Row) -> None:
    Path("run.mlir").write_text(text_of("f", steps))
    done = tileproof("run", "run.mlir", "--input=in.npy", "--input=out.npy", "--output=got.npy")
    if expected is None:
        agrees = done.returncode == 1 and "threads race" in done.stdout + done.stderr
    else:
        wanted = (expected @ inputs).astype(np.int32)
        agrees = done.returncode == 0 and np.array_equal(np.load("got.npy"), wanted)
    if not agrees:
        raise SystemExit(f"{text_of('f', steps)}run differs: {done.stdout}{done.stderr}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=25)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    inputs = np.array([rng.randrange(1 << 20) for _ in range(2 * SIZE)])
    np.save("in.npy", inputs[:SIZE].astype(np.int32))
    np.save("out.npy", inputs[SIZE:].astype(np.int32))
    seen: Counter[str] = Counter()
    for _ in range(options.count):
        body, end = random_steps(rng, 0, True), (Step("barrier"), Step("store", "out"))
        programs = [body + end, mutated(rng, body) + end]
        before, after = map(simulate, programs)
        compare_run(programs[0], before, inputs)
        compare_run(programs[1], after, inputs)
        if before is None:
            seen["racing"] += 1
            continue
        for name, steps in zip(("before", "after"), programs, strict=True):
            Path(f"{name}.mlir").write_text(text_of("f", steps))
        done = tileproof("verify", "--json", "--timeout=4", "before.mlir", "after.mlir")
        verdict = json.loads(done.stdout)["verdict"]
        is_equal = after is not None and np.array_equal(before, after)
        seen[f"{'equal' if is_equal else 'different'} and {verdict}"] += 1
        if verdict in ("error", "refuted" if is_equal else "proved"):
            raise SystemExit("".join(text_of("f", steps) for steps in programs) + done.stdout)
    print(", ".join(f"{count} {kind}" for kind, count in sorted(seen.items())))
    if not seen["equal and proved"] or not seen["different and refuted"]:
        raise SystemExit("too few pairs were decided")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
