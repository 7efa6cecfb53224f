"""Finds a race on MLIR's runner, which runs parallel loops in order: each of their iterations and
accesses prints itself, and the trace shows whether two iterations meet at one address."""

import re
from dataclasses import dataclass, field

PREPARATION = ["--lower-affine", "--scf-forall-to-parallel", "--mlir-print-local-scope"]
ENTER, ITERATION, LEAVE, READ, WRITE = (str(7_000_000_000 + code) for code in range(5))
ACCESS = re.compile(
    r"(?:memref\.|vector\.)(?P<op>load|store|transfer_read|transfer_write) (?:%\S+, )?"
    r"(?P<base>%[\w#]+)\[(?P<indices>.*?)\](?P<rest>.*?(?P<type>memref<(?:[^<>]|<[^<>]*>)*>).*)"
)


def mark(name: str, code: str) -> str:
    return f"{name} = arith.constant {code} : index\nvector.print {name} : index\n"


def trace_access(name: str, access: re.Match[str]) -> str:
    """Prints its kind, buffer, first position, stride and number of lanes."""
    base, spelling = access["base"], access["type"]
    indices = [index for index in access["indices"].split(", ") if index]
    element = re.split(r"(?<=[\d?])x", re.sub(r"^memref<|,.*|>$", "", spelling))[-1]
    vector = re.search(r"vector<(\d+)x\D", access["rest"])
    along = re.search(r"permutation_map = .*-> \(d(\d+)\)", access["rest"])
    rank = len(indices)
    strides = [f"{name}.layout#{2 + rank + dim}" for dim in range(rank)]
    text = mark(name, WRITE if access["op"] in ("store", "transfer_write") else READ)
    text += (
        f"{name}.layout:{2 + 2 * rank} = memref.extract_strided_metadata {base} : {spelling}"
        f" -> memref<{element}>{', index' * (1 + 2 * rank)}\n"
        f"{name}.buffer = memref.extract_aligned_pointer_as_index {base} : {spelling} -> index\n"
    )
    position = f"{name}.layout#1"
    for dim, (index, stride) in enumerate(zip(indices, strides, strict=True)):
        text += f"{name}.step{dim} = arith.muli {index}, {stride} : index\n"
        text += f"{name}.sum{dim} = arith.addi {position}, {name}.step{dim} : index\n"
        position = f"{name}.sum{dim}"
    stride = strides[int(along[1]) if along else -1] if strides else position
    text += "".join(f"vector.print {v} : index\n" for v in (f"{name}.buffer", position, stride))
    return text + mark(f"{name}.lanes", vector[1] if vector else "1")


def traced(program: str) -> str:
    """`program` has been through PREPARATION."""
    text = ""
    closers: list[str] = []  # The lines that end the open parallel loops.
    for number, line in enumerate(program.splitlines(keepends=True)):
        name = f"%trace{number}"
        access = ACCESS.search(line)
        if "scf.parallel (" in line:
            closers.append(line[: len(line) - len(line.lstrip())] + "}")
            line = mark(name, ENTER) + line + mark(f"{name}.next", ITERATION)
        elif closers and line.startswith(closers[-1]):
            closers.pop()
            line += mark(name, LEAVE)
        elif closers and "memref.alloc" in line:
            return program  # Iterations would reuse its address, and seem to meet there.
        elif closers and access:
            line = trace_access(name, access) + line
        text += line
    return text


@dataclass
class Loop:
    iteration: int = 0
    # The first iteration to touch, and to write, each element.
    touched: dict[tuple[int, int], int] = field(default_factory=dict)
    written: dict[tuple[int, int], int] = field(default_factory=dict)

    def meets_another(self, element: tuple[int, int], writes: bool) -> bool:
        self.touched.setdefault(element, self.iteration)
        if writes:
            self.written.setdefault(element, self.iteration)
        earlier = self.touched if writes else self.written
        return earlier.get(element, self.iteration) != self.iteration


def has_race(trace: list[str]) -> bool:
    loops: list[Loop] = []
    words = iter(trace)
    for word in words:
        if word == ENTER:
            loops.append(Loop())
        elif word == LEAVE:
            loops.pop()
        elif word == ITERATION:
            loops[-1].iteration += 1
        elif word in (READ, WRITE):
            buffer, first, stride, lanes = (int(next(words)) for _ in range(4))
            elements = [(buffer, first + lane * stride) for lane in range(lanes)]
            if any(loop.meets_another(at, word == WRITE) for loop in loops for at in elements):
                return True
    return False
